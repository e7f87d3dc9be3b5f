"""The packages in files that the scan takes no capability from: extras, groups and lock files."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from skillhub.parse.config import as_mapping, as_strings, parse_config
from skillhub.parse.units import Text

_YARN_ENTRY = re.compile(r'(?m)^"?(@?[^@\s"]++)@([^,"\n]*+).*+\n((?:[ \t].*+\n?)++)')
_YARN_FIELD = re.compile(r'(?m)^  (version|resolved|resolution):? "?([^"\n]++)')
_PNPM_OLD_KEY = re.compile(r"((?:@[^/]+/)?[^/@]+)/(\d[^_]*)")


class Entry(NamedTuple):
    ecosystem: str
    # As a package manager would take it on its command line.
    written: str
    # The words that mark its place in the file.
    mark: str


class UnreadableError(Exception):
    pass


def is_lock_file(path: str) -> bool:
    return _reader(path) not in (None, _pyproject, _package_json, _pipfile)


def read_manifest(text: Text) -> list[Entry]:
    reader = _reader(text.document.path)
    source = text.data.decode()
    return list(reader(source)) if reader and source.strip() else []


def _reader(path: str) -> Callable[[str], Iterator[Entry]] | None:
    name = posixpath.basename(path).lower()
    if name.endswith(".py.lock") or re.fullmatch(r"pylock(?:\..+)?\.toml", name):
        return _python_lock
    return _READERS.get(name)


def _parsed(suffix: str, source: str) -> dict[str, Any]:
    if not isinstance(data := parse_config(suffix, source), dict):
        raise UnreadableError(f"it is not valid {suffix[1:].upper()}")
    return data


def _at(data: Any, *keys: str) -> Any:
    for key in keys:
        data = as_mapping(data).get(key)
    return data


def _tables(value: Any) -> list[dict[str, Any]]:
    return [as_mapping(item) for item in (value if isinstance(value, list) else [value]) if item]


def _pyproject(source: str) -> Iterator[Entry]:
    data = _parsed(".toml", source)
    lists = [
        _at(data, "build-system", "requires"),
        *as_mapping(_at(data, "project", "optional-dependencies")).values(),
        *as_mapping(data.get("dependency-groups")).values(),
        _at(data, "tool", "uv", "dev-dependencies"),
    ]
    yield from (Entry("pypi", line, line) for lines in lists for line in as_strings(lines))
    poetry = as_mapping(_at(data, "tool", "poetry"))
    for group in (poetry, *as_mapping(poetry.get("group")).values()):
        for section in ("dependencies", "dev-dependencies"):
            yield from _python_table(_at(group, section))


def _pipfile(source: str) -> Iterator[Entry]:
    data = _parsed(".toml", source)
    for section in ("packages", "dev-packages"):
        yield from _python_table(data.get(section))


def _pipfile_lock(source: str) -> Iterator[Entry]:
    for section, table in _parsed(".json", source).items():
        if section != "_meta":
            yield from (e._replace(mark=f'"{e.mark[1:]}"') for e in _python_table(table))


def _python_table(table: Any) -> Iterator[Entry]:
    """Poetry's and Pipenv's way: each name has a constraint, or tables with one."""
    for name, value in as_mapping(table).items():
        for fields in _tables({"version": value} if isinstance(value, str) else value):
            if name != "python" and "path" not in fields:
                url = fields.get("git") or fields.get("url") or fields.get("file")
                wanted = f" @ {url}" if url else _standard(str(fields.get("version", "*")))
                yield Entry("pypi", name + wanted, f"\n{name}")


def _standard(constraint: str) -> str:
    """Poetry's `1.2`, `^1.2` and `~1.2` in the standard notation."""
    found = re.fullmatch(r"([\^~])\s*(\d{1,9}(?:\.\d{1,9})*)", constraint)
    if not found:
        if constraint[:1].isdigit():
            return f"=={constraint}"
        return constraint if constraint.startswith(tuple("<>=!~")) else ""
    numbers = [int(number) for number in found[2].split(".")]
    last = len(numbers) - 1
    first_nonzero = next((n for n, number in enumerate(numbers) if number), last)
    raised = first_nonzero if found[1] == "^" else min(1, last)
    return f">={found[2]},<{'.'.join(map(str, [*numbers[:raised], numbers[raised] + 1]))}"


def _python_lock(source: str) -> Iterator[Entry]:
    """uv.lock, poetry.lock, pdm.lock and pylock.toml are alike."""
    data = _parsed(".toml", source)
    for package in _tables(data.get("package") or data.get("packages")):
        name, origin = package.get("name"), as_mapping(package.get("source"))
        is_local = {"editable", "virtual", "directory", "path"} & {*origin, *package}
        if not name or is_local or origin.get("type") in ("directory", "file"):
            continue
        url = origin.get("git") or package.get("git") or _at(package, "vcs", "url")
        if origin.get("type") != "legacy":  # That is Poetry's word for another index.
            url = url or origin.get("url") or _at(package, "archive", "url")
        wanted = f" @ {url}" if url else f"=={package.get('version')}"
        yield Entry("pypi", f"{name}{wanted}", f'\nname = "{name}"')


def _package_json(source: str) -> Iterator[Entry]:
    data = _parsed(".json", source)
    for name, wanted in as_mapping(data.get("peerDependencies")).items():
        if not _at(data, "peerDependenciesMeta", name, "optional"):
            yield Entry("npm", f"{name}@{wanted}", f'"{name}"')
    # An override puts a version of its own choosing in place of an indirect dependency.
    pending = [data.get("overrides"), data.get("resolutions"), _at(data, "pnpm", "overrides")]
    while pending:
        for selector, wanted in as_mapping(pending.pop()).items():
            pending.append(wanted)
            wanted = wanted.get(".") if isinstance(wanted, dict) else wanted
            named = re.search(r"((?:@[\w.-]+/)?[\w.-]+)(?:@[^/]*)?$", selector[-300:])
            if named and selector != "." and isinstance(wanted, str) and wanted[:1] not in "$-":
                yield Entry("npm", f"{named[1]}@{wanted}", f'"{selector}"')


def _npm_lock(source: str) -> Iterator[Entry]:
    data = _parsed(".json", source)
    for path, fields in as_mapping(data.get("packages")).items():
        if "node_modules/" in path and not _at(fields, "link"):
            name = _at(fields, "name") or path.rpartition("node_modules/")[2]
            yield _npm_entry(name, as_mapping(fields), f'"{path}"')
    # Version 1 has only this nested form.
    pending = [] if data.get("packages") else [data]
    while pending:
        for name, fields in as_mapping(_at(pending.pop(), "dependencies")).items():
            pending.append(fields)
            yield _npm_entry(name, as_mapping(fields), f'"{name}": {{')


def _npm_entry(name: str, fields: dict[str, Any], mark: str) -> Entry:
    """The address decides what is fetched, whatever name and version stand beside it."""
    resolved = str(fields.get("resolved") or "")
    is_decisive = "/-/" in resolved or resolved.startswith(("git", "file:"))
    return Entry("npm", f"{name}@{resolved if is_decisive else fields.get('version', '')}", mark)


def _yarn_lock(source: str) -> Iterator[Entry]:
    for found in _YARN_ENTRY.finditer(source):
        name, wanted, fields = found[1], found[2], dict(_YARN_FIELD.findall(found[3]))
        mark = found[0].partition("\n")[0]
        if "resolution" in fields:
            if "@patch:" not in fields["resolution"]:
                yield Entry("npm", fields["resolution"].partition("::")[0], mark)
        elif not wanted.startswith(("file:", "link:")):
            yield _npm_entry(name, fields, mark)


def _pnpm_lock(source: str) -> Iterator[Entry]:
    # The file may hold two documents, of which the first is for pnpm itself.
    for document in filter(str.strip, re.split(r"(?m)^---$", source)):
        for key in map(str, as_mapping(_parsed(".yaml", document).get("packages"))):
            written = key.removeprefix("/").partition("(")[0]
            old = _PNPM_OLD_KEY.match(written)
            yield Entry("npm", f"{old[1]}@{old[2]}" if old else written, key)


def _bun_lock(source: str) -> Iterator[Entry]:
    for fields in as_mapping(_parsed(".json", source).get("packages")).values():
        yield from (Entry("npm", written, f'"{written}"') for written in as_strings(fields)[:1])


_READERS: dict[str, Callable[[str], Iterator[Entry]]] = {
    "pyproject.toml": _pyproject,
    "pipfile": _pipfile,
    "pipfile.lock": _pipfile_lock,
    **dict.fromkeys(("uv.lock", "poetry.lock", "pdm.lock"), _python_lock),
    "package.json": _package_json,
    **dict.fromkeys(("package-lock.json", "npm-shrinkwrap.json"), _npm_lock),
    "yarn.lock": _yarn_lock,
    "pnpm-lock.yaml": _pnpm_lock,
    "bun.lock": _bun_lock,
}
