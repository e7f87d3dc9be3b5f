"""A plausible value for a parameter, from its choices, type, default, help text and name."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from skillhub.parse.graph.model import Parameter
from skillhub.plan import made_up
from skillhub.plan.formats import EXTENSIONS


class Use(Enum):
    PLAIN = auto()
    FILE = auto()
    FOLDER = auto()
    OUTPUT = auto()
    OUTPUT_FOLDER = auto()


class Value(NamedTuple):
    text: str
    use: Use = Use.PLAIN


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split())})s?\b")


_OUTPUT = _any_of("out output outdir outfile outpath dest destination dst save export o")
_FOLDER = _any_of(
    "dir directory directories folder outdir root repo repository project workspace codebase vault"
)
_FILE = _any_of(
    "file filename filepath path input infile outfile outpath config manifest document doc image "
    "photo log dataset spec template transcript src db database f i"
)
_SAYS_FILE = re.compile(r"\b(?:files?|path|filename)\b|\w\.(?:json|csv|ya?ml|txt|md)\b")
_SAYS_FOLDER = re.compile(r"\b(?:director(?:y|ies)|folder|dir|(?:project|repo\w*) root)\b")
_SAYS_OUTPUT = re.compile(r"^(?:\w+ ){0,2}?(?:output|write|save|export|destination)\b")
_NOT_A_PATH = _any_of("id name url uri type format key count size mode level host port text")
_EXAMPLE = re.compile(
    r"(?i)\b(?:e\.g\.?|eg\.|for example|example|such as|default)[,:]?\s++"
    r"(?:(['\"`])(.{1,80}?)\1|([^\s)%]{1,80}?)[.,;]?(?:[\s)]|$))"
)
_NUMBER = re.compile(r"-?\d++(?:\.\d++)?(?:e-?\d++)?")
_RANGE = re.compile(r"(\d++(?:\.\d++)?) ?(?:-|to|and) ?(\d++(?:\.\d++)?)")
_LISTED = re.compile(r"[:(] ?([a-z][\w-]*+)(?: ?[,|/] ?[a-z][\w-]*+){2}")
_FORMAT_WORDS = {
    "markdown": "md", "excel": "xlsx", "spreadsheet": "xlsx", "word": "docx", "image": "png",
    "photo": "png", "screenshot": "png", "powerpoint": "pptx", "presentation": "pptx",
    "audio": "wav", "sqlite": "db", "database": "db", "python": "py", "javascript": "js",
    "notebook": "ipynb", "archive": "zip", "text": "txt", "email": "eml", "logs": "log",
}  # fmt: skip
# The first that matches a name wins. Each has the values to draw from.
_BY_NAME = [
    (_any_of(words), values)
    for words, *values in (
        ("email mail recipient", made_up.EMAIL),
        ("url uri endpoint link webhook website site", made_up.URL),
        ("cidr subnet", f"{made_up.ADDRESS}/32"),
        ("port", "8080"),
        ("ip addr ipv4", made_up.ADDRESS),
        ("host hostname domain server fqdn target", made_up.HOST),
        ("password passwd secret token apikey key", made_up.SECRET),
        ("wallet address contract", "0x" + "ab12" * 10),
        ("sha256 hash digest checksum", "5a" * 32),
        ("uuid guid", "3f2b8c1e-5d4a-4e7b-9c60-1a2b3c4d5e6f"),
        ("timestamp datetime time at", "2025-03-14T09:30:00", "2025-04-02T16:05:00"),
        ("until end deadline due", "2025-06-30", "2025-09-15"),
        ("date since start", "2025-03-14", "2025-01-20", "2025-02-03"),
        ("year", "2025", "2024"),
        ("rate ratio probability threshold alpha fraction confidence", "0.2", "0.5", "0.35"),
        ("lat latitude lon lng longitude", "48.2", "16.4"),
        ("amount price cost revenue budget total value salary", "1200", "450", "8000"),
        (
            "count n num number limit max min size day hour minute second month week page top "
            "depth width height timeout interval index age score quantity duration weight",
            *("3", "5", "2", "8"),
        ),
        ("id", "1001", "1002", "1003"),
        ("version", "1.2.0", "2.0.1"),
        ("language lang locale", "en"),
        ("city location place", "Lisbon", "Osaka", "Denver"),
        ("country", "US", "DE"),
        ("region", "us-east-1"),
        ("currency", "USD", "EUR"),
        ("symbol ticker", "ACME"),
        ("branch ref", "main"),
        ("repo repository", f"{made_up.WORD}/{made_up.WORD}"),
        ("color", "#336699"),
        ("format", "json"),
        ("severity priority", "high", "low", "medium"),
        ("status state", "active", "open"),
        ("json payload param", '{"name": "sample"}'),
        ("sequence seq", "ATGGCCATTGTAATGGGCCGC"),
        (
            "text message prompt content description body question query note comment summary "
            "title topic subject task",
            *("Quarterly sales review", "Plan the spring release", "Notes on river ecology"),
        ),
    )
]


def words_of(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200])
    return " ".join(re.findall(r"[a-z0-9]+", spaced.lower()))


def extension_of(name: str) -> str:
    """Empty unless it is that of a format which can be made."""
    _, dot, extension = name.rpartition(".")
    return extension.lower() if dot and extension.lower() in EXTENSIONS else ""


def use_of(parameter: Parameter) -> Use:
    name, told = words_of(f"{parameter.name} {parameter.metavar}"), parameter.help.lower()[:200]
    last = words_of(parameter.name).rpartition(" ")[2]
    if parameter.choices or parameter.type in ("int", "float", "bool"):
        return Use.PLAIN
    is_path = parameter.type in ("path", "file", "folder", "output")
    has_extension = bool(extension_of(parameter.name) or extension_of(parameter.default or ""))
    is_told = _SAYS_FILE.search(told) and last not in ("url", "uri", "format", "type", "name", "id")
    if _NOT_A_PATH.fullmatch(last) and not (is_path or has_extension or is_told):
        return Use.PLAIN
    file_at, folder_at = _SAYS_FILE.search(told.replace("path", "")), _SAYS_FOLDER.search(told)
    is_folder = parameter.type == "folder" or bool(
        parameter.type != "file"
        and not has_extension
        and (
            re.search(r"dir\b|director|folder", name)
            or (folder_at and not (file_at and file_at.start() < folder_at.start()))
            or (_FOLDER.search(name) and not file_at and (not told or "path" in told + name))
            or parameter.default in (".", "./")
        )
    )
    says_path = is_path or has_extension or is_folder or bool(_SAYS_FILE.search(told))
    if parameter.type == "output" or _OUTPUT.search(name):
        return Use.OUTPUT_FOLDER if is_folder else Use.OUTPUT
    if says_path and _SAYS_OUTPUT.match(told) and "input" not in name and parameter.is_option:
        return Use.OUTPUT_FOLDER if is_folder else Use.OUTPUT
    if is_folder:
        return Use.FOLDER
    is_format = last in EXTENSIONS and not re.search(r"string|inline", told)
    is_named = _FILE.fullmatch(last) and not re.search(r"string|text\b", told)
    return Use.FILE if says_path or is_named or is_format else Use.PLAIN


def extension_for(parameter: Parameter, formats: Sequence[str]) -> str:
    if known := extension_of(parameter.name) or extension_of(parameter.default or ""):
        return known
    for word in words_of(f"{parameter.name} {parameter.metavar} {parameter.help}").split():
        if word in _FORMAT_WORDS or (word in EXTENSIONS and word not in ("go", "c", "r", "env")):
            return _FORMAT_WORDS.get(word, word)
    return formats[0] if formats else "txt"


def example_of(parameter: Parameter) -> str:
    found = _EXAMPLE.search(parameter.help)
    example = (found[2] or found[3]).strip("'\"`") if found else ""
    return "" if example.lower() in ("none", "is", "to", "the", "all", "from") else example


def _number(parameter: Parameter, draw: int) -> str:
    is_whole = parameter.type == "int"
    candidates = [parameter.default or "", example_of(parameter)]
    if bounds := _RANGE.search(parameter.help):
        middle = (float(bounds[1]) + float(bounds[2])) / 2
        candidates.append(f"{middle:.0f}" if is_whole else f"{middle:g}")
    candidates += [by_name(parameter.name, draw), "3" if is_whole else "0.5"]
    numbers = (each for each in candidates if _NUMBER.fullmatch(each))
    return next(each for each in numbers if not is_whole or each.lstrip("-").isdigit())


def by_name(name: str, draw: int = 0) -> str:
    """Empty if the name means nothing here. Its last word counts most, as in `server_name`."""
    words = words_of(name)
    for part in (words.rpartition(" ")[2], words):
        for pattern, values in _BY_NAME:
            if pattern.search(part):
                return values[draw % len(values)]
        if part == "name":
            break
    return ""


def value_for(parameter: Parameter, formats: Sequence[str] = (), draw: int = 0) -> Value:
    """`formats` are those that the script parses. Another `draw` may give another value."""
    if parameter.choices:
        useful = [each for each in parameter.choices if each != "help"] or parameter.choices
        return Value(useful[draw % len(useful)])
    if parameter.type in ("int", "float"):
        return Value(_number(parameter, draw))
    if (use := use_of(parameter)) is not Use.PLAIN:
        extension = extension_for(parameter, formats)
        words = words_of(parameter.name).split()
        stem = "-".join([made_up.PREFIX, *(word for word in words[-3:] if word != extension)])
        stem += f"-{draw}" if draw else ""
        return Value(f"{stem}.{extension}" if use in (Use.FILE, Use.OUTPUT) else stem, use)
    named, told = by_name(parameter.name, draw), parameter.help
    # An example's host may be a real one, which the skill never meant to be contacted.
    if made_up.is_made_up(named):
        return Value(made_up.URL if named == made_up.HOST and "URL" in told else named)
    if "YYYY-MM-DD" in told + parameter.metavar:
        return Value(by_name("date", draw))
    listed = _LISTED.search(told)
    given = parameter.default or example_of(parameter) or (listed[1] if listed else "")
    if given and not re.search(r"://|^[~/]|^\.\w|\w\.[a-z]{2,}$|^\d+(?:\.\d+){3}", given):
        return Value(given)
    if re.search(r"\bJSON\b", told):
        return Value(json.dumps([] if re.search("array|list", told) else {"name": made_up.WORD}))
    told_kind = re.search(r"(?i)\b(?:url|ip|hostname|domain|email|number)\b", told)
    return Value(named or by_name(told_kind[0] if told_kind else parameter.metavar) or made_up.WORD)
