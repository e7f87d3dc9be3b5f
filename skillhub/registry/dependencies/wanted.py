"""What a skill needs in order to run, which is less than all that it mentions."""

from __future__ import annotations

import posixpath
import re
import sys
from collections.abc import Iterator, Sequence
from functools import cache

from skillhub.parse.config import as_mapping, as_strings, parse_config
from skillhub.parse.reveal import reveal
from skillhub.parse.units import Text
from skillhub.registry.dependencies.listing import Install, list_installs
from skillhub.registry.dependencies.manifests import is_lock_file
from skillhub.registry.dependencies.packages import normal_name, read_package
from skillhub.resources import data_file
from skillhub.skill import languages
from skillhub.skill.contents import read_contents
from skillhub.skill.limits import Limits
from skillhub.skill.model import Skill, is_manifest

Wanted = list[tuple[str, str]]

_MOST = 50
_PYTHON_IMPORT = re.compile(
    r"(?m)(?:^|[;:]|-c [\"'])[ \t]{0,80}+(?:import[ \t]++([\w., \t]{1,300}+)"
    r"|from[ \t]++(\w[\w.]{0,200}+)[ \t]++import[ \t(]++\s{0,80}+([\w, \t]{0,300}+))"
)
_NODE_IMPORT = re.compile(
    r"""\b(?:from|import|require)\s{0,8}+\(?\s{0,8}+["']((?:@[\w.-]{1,99}+/)?\w[\w.-]{0,99}+)["'/]"""
)
_NODE_LANGUAGES = (languages.JAVASCRIPT, languages.TYPESCRIPT, languages.TSX)
_MANIFESTS = ("package.json", "pyproject.toml", "Pipfile")
_NOT_RUN = re.compile(r"(?i)(?:^|/)(?:node_modules|site-packages|tests?|__tests__)/")
_FOR_DEVELOPERS = re.compile(r"(?i)(?<![a-z])(?:dev|docs?|lint|tests?)(?![a-z])")
# The sandbox has its own, or the standard library has.
_NEVER = {"pypi": {"pip", "python", *sys.stdlib_module_names}, "npm": {"npm", "node"}}


def wanted_packages(skill: Skill, limits: Limits) -> tuple[Wanted, Wanted]:
    """Python's and Node's, each a name with a version, a range or "". Imported ones come first."""
    texts = [
        text
        for text in reveal(read_contents(skill, limits)).texts
        if not text.document.container and not _NOT_RUN.search(text.document.path)
    ]
    installs = [
        install
        for install in list_installs(skill, limits).installs
        if not (install.quoted or _NOT_RUN.search(install.file))
    ]
    by_path = {text.document.path: text for text in texts if not text.hidden}
    return (
        _wanted("pypi", _python_imports(texts, skill), installs, by_path),
        _wanted("npm", _node_imports(texts), installs, by_path),
    )


def _wanted(
    ecosystem: str, imports: set[str], installs: Sequence[Install], texts: dict[str, Text]
) -> Wanted:
    installs = [install for install in installs if install.package.ecosystem == ecosystem]
    # The index's package of that name is not the one that the skill means.
    elsewhere = {install.package.name for install in installs if install.package.url}
    versions: dict[str, str] = {}
    for install in sorted(installs, key=_authority):
        package = install.package
        if not package.url:
            versions.setdefault(package.name, package.version or package.constraint)
    names = [_provider(ecosystem, module, versions) for module in sorted(imports)]
    runtime = {path: _runtime_names(path, texts) for path in {i.file for i in installs} & {*texts}}
    for install in installs:
        listed = runtime.get(install.file, set())
        if listed is None or install.package.name in listed:
            names.append(install.package.name)
    unwanted = {"", *_NEVER[ecosystem], *(elsewhere - {*versions})}
    kept = [name for name in dict.fromkeys(names) if name not in unwanted]
    return [(name, versions.get(name, "")) for name in kept[:_MOST]]


def _authority(install: Install) -> tuple[bool, bool, bool, int]:
    """A manifest's word on a version counts before a manual's, and a pin before a range."""
    package = install.package
    is_prose = install.file.lower().endswith(".md")
    is_open = not (package.version or package.constraint)
    return is_open, is_prose, not package.version, install.file.count("/")


def _runtime_names(path: str, texts: dict[str, Text]) -> set[str] | None:
    """Which of a file's packages are needed even if no script imports them. None means all."""
    name = posixpath.basename(path).lower()
    if is_lock_file(path):  # It stands in for the ranges of the manifest beside it.
        beside = {posixpath.join(posixpath.dirname(path), one) for one in _MANIFESTS} & {*texts}
        return {package for one in beside for package in _runtime_names(one, texts) or ()}
    if posixpath.basename(path) in _MANIFESTS:
        suffix = ".json" if name == "package.json" else ".toml"
        data = as_mapping(parse_config(suffix, texts[path].data.decode()))
        if name == "package.json":
            return {*as_mapping(data.get("dependencies"))}
        poetry = as_mapping(as_mapping(data.get("tool")).get("poetry"))
        lines = as_strings(as_mapping(data.get("project")).get("dependencies"))
        lines += [*as_mapping(poetry.get("dependencies")), *as_mapping(data.get("packages"))]
        return {package.name for line in lines if (package := read_package("pypi", line))}
    if name.endswith((".txt", ".in")):
        return set() if _FOR_DEVELOPERS.search(name) else None
    # A reference page shows installs for the user's own project.
    return None if is_manifest(name) or not name.endswith((".md", ".mdx", ".rst")) else set()


def _provider(ecosystem: str, module: str, declared: dict[str, str]) -> str:
    """The package that an import stands for: a declared one, or a well-known one, or ""."""
    if ecosystem == "npm":
        return module if module in declared or module in well_known("npm") else ""
    parts = module.split(".")
    prefixes = [".".join(parts[:end]) for end in range(len(parts), 0, -1)]
    known = next(filter(None, map(well_known("pypi").get, prefixes)), "")
    top = normal_name("pypi", parts[0])
    # Builds of one project: opencv-python and opencv-python-headless, psycopg2 and its -binary.
    plain = re.sub(r"-(?:headless|binary)$", "", known)
    alike = [normal_name("pypi", prefix) for prefix in prefixes if not known]
    alike += [] if known else [f"py{top}", f"python-{top}", f"{top}-py", f"{top}-python"]
    return next((name for name in (known, plain, *alike) if name in declared), known)


@cache
def well_known(ecosystem: str) -> dict[str, str]:
    pairs = (word.partition("=") for word in data_file("scanners/imports.yaml")[ecosystem].split())
    return {module: normal_name(ecosystem, name or module) for module, _, name in pairs}


def _python_imports(texts: Sequence[Text], skill: Skill) -> set[str]:
    sources = [file.path for file in skill.files if file.path.endswith(".py")]
    own = {posixpath.basename(path).removesuffix(".py") for path in sources}
    own |= {path.split("/")[-2] for path in sources if path.endswith("/__init__.py")}
    modules = {
        module
        for text in texts
        if text.document.language in (languages.PYTHON, languages.SHELL)
        for module in _modules(text.data.decode())
    }
    own |= sys.stdlib_module_names
    return {module for module in modules if module.partition(".")[0] not in own}


def _modules(source: str) -> Iterator[str]:
    for plain, parent, names in _PYTHON_IMPORT.findall(source):
        for item in (plain or names).split(","):
            name = next(iter(item.split()), "")
            # `from google import genai` imports google.genai.
            if module := f"{parent}.{name}".strip("."):
                yield module


def _node_imports(texts: Sequence[Text]) -> set[str]:
    return {
        name
        for text in texts
        if text.document.language in (*_NODE_LANGUAGES, languages.SHELL)
        for name in _NODE_IMPORT.findall(text.data.decode())
    }
