"""The needs that a script's name and imports show."""

from __future__ import annotations

import posixpath
import re
import sys
from collections.abc import Iterator

from skillhub.catalog.profile.declared import ANY_HOST, Sign, package_need
from skillhub.catalog.profile.model import Need
from skillhub.catalog.profile.sources import Sources
from skillhub.catalog.profile.table import table
from skillhub.parse.units import Text
from skillhub.regex import Regex
from skillhub.skill import languages

_PYTHON_LINE = Regex(
    r"(?m)^[ \t]*(?:from [\w.]+ import [\w(*][^\n]*"
    r"|import [\w.]+(?: as \w+)?(?:, *[\w.]+(?: as \w+)?)*[ \t]*(?:[#;]|$))",
    ignore_case=False,
)
_NODE_LINE = Regex(
    r"(?m)(?:^(?:import|export|\})(?:[^\n'\"]* from)? |\b(?:require|import)\()"
    r"['\"][\w@][^'\"\s]*['\"]",
    ignore_case=False,
)
_NODE_NAME = re.compile(r"['\"]((?:@[\w.-]+/)?[\w.:-]+)[^'\"]*['\"]$")
_NODE_LANGUAGES = (languages.JAVASCRIPT, languages.TYPESCRIPT, languages.TSX)
_RUNTIMES = {languages.PYTHON: "python", languages.SHELL: "shell", languages.JAVASCRIPT: "node"}
# These hold many packages, each named for its first two parts.
_NAMESPACES = ("google", "azure")
# The standard library of any Python that we run on, so that a profile is the same on each.
_STANDARD = sys.stdlib_module_names | set(
    "aifc annotationlib asynchat asyncore audioop cgi cgitb chunk compression crypt distutils "
    "imghdr imp lib2to3 mailcap msilib nis nntplib ossaudiodev pipes smtpd sndhdr spwd sunau "
    "telnetlib uu xdrlib".split()
)
_MOST_IMPORTS = 200


def script_needs(sources: Sources) -> Iterator[Sign]:
    own = {part.partition(".")[0] for file in sources.skill.files for part in file.path.split("/")}
    for script in sources.scripts:
        ending = posixpath.splitext(script.document.path)[1].lower()
        language = script.document.language
        if runtime := table().runtime_of_ending.get(ending[1:]) or _RUNTIMES.get(language):
            yield Sign(Need.RUNTIME, runtime, script, 0)
        if system := table().system_of.get(ending):
            yield Sign(Need.OS, system, script, 0)
        yield from _imports(script, language, (0, len(script.data)), own)
    # Without scripts, the code in SKILL.md is what the agent runs.
    for fence in () if sources.scripts else sources.manifest.outline.fences:
        if languages.named(fence.tag) == languages.PYTHON and "import " in fence.content:
            yield Sign(Need.RUNTIME, "python", sources.manifest, fence.start)
            signs = _imports(sources.manifest, languages.PYTHON, (fence.start, fence.end), own)
            yield from (sign for sign in signs if _is_known(sign))


def _is_known(sign: Sign) -> bool:
    """An example also imports the reader's own modules, and fetches from made-up addresses."""
    from skillhub.scan.packages import is_popular

    return sign.kind is Need.PACKAGE and is_popular(*sign.value.split(":", 1))


def _imports(text: Text, language: str, span: tuple[int, int], own: set[str]) -> Iterator[Sign]:
    if language == languages.PYTHON:
        pattern, read = _PYTHON_LINE, _python
    elif language in _NODE_LANGUAGES:
        pattern, read = _NODE_LINE, _node
    else:
        return
    for _, (start, end) in zip(range(_MOST_IMPORTS), pattern.spans(text.data, *span), strict=False):
        for kind, value in read(text.data[start:end][:500].decode(errors="ignore"), own):
            yield Sign(kind, value, text, start)


def _python(line: str, own: set[str]) -> Iterator[tuple[Need, str]]:
    words = re.findall(r"[\w.]+", re.sub(r" as \w+|[#;].*", "", line))
    if words[:1] == ["from"]:
        modules = [f"{words[1]}.{name}" for name in words[3:]] or words[1:2]
    else:
        modules = words[1:]
    for module in modules:
        parts = module.split(".")
        top = parts[0]
        if not top or (top in own and top not in _STANDARD):
            continue
        if {top, ".".join(parts[:2])} & table().network_modules["pypi"]:
            yield Need.NETWORK, ANY_HOST
        if top not in _STANDARD and not top.startswith("_"):
            name = "-".join(parts[:2]) if top in _NAMESPACES else top
            if package := package_need("pypi", table().distributions.get(top, name)):
                yield Need.PACKAGE, package
        if system := table().system_of.get(top):
            yield Need.OS, system


def _node(line: str, own: set[str]) -> Iterator[tuple[Need, str]]:
    if not (found := _NODE_NAME.search(line)) or line.startswith("import type"):
        return
    name = found[1].removeprefix("node:")
    if name in table().network_modules["npm"]:
        yield Need.NETWORK, ANY_HOST
    if ":" not in found[1] and name not in table().node_modules and name not in own:
        yield Need.PACKAGE, f"npm:{name}"
