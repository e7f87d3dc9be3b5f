"""Read one script: its interface, what it reads, and whether it is a program at all."""

from __future__ import annotations

import re

from skillhub.parse.graph.by_hand import Lines, hand_interface
from skillhub.parse.graph.keys import keys_in
from skillhub.parse.graph.link import Linker
from skillhub.parse.graph.model import Interface, Reads, Script, Variable
from skillhub.parse.graph.node_parsers import node_interface
from skillhub.parse.graph.python_parsers import argparse_interface, decorated_interface
from skillhub.parse.graph.tree import Tree, parts, text_of
from skillhub.parse.graph.usage import examples_in
from skillhub.parse.units import Text
from skillhub.regex import Regex
from skillhub.skill import languages

# The second group is there if the code has a value to fall back on.
_VARIABLE = re.compile(
    r"(?:environ\[|environ\.get\(|getenv\(|\benv\[|env\.get\(|(?:process|Bun)\.env\.)\s*+"
    r"[\"']?((?<=[\"'.])[A-Za-z_]\w*+)[\"']?"
    r"(,\s*+(?![\"']{2}|None)|[)\]]? ?(?:or|\|\||\?\?) (?![\"']{2})|\]? = )?"
)
_SHELL_VARIABLE = re.compile(r"\$\{?([A-Z][A-Z0-9_]++)\b(:?[-=](?!\}|\"\"))?")
_SHELL_ASSIGNED = re.compile(
    r"\b([A-Z][A-Z0-9_]++)\+?=(?!\"?\$\{?\1)|\b(?:for|read|local) ([\w -]{1,80})"
)
_STDIN = Regex(
    r"sys\.stdin\b|fileinput\.input|process\.stdin|/dev/stdin|readFileSync\(0|\$\(cat(?: -)?\)"
)
_PROMPTS = Regex(r"[\s(=]input\(|\.question\(|\bread (?:-\w+ )*-\w*p ", ignore_case=False)
_SERVES = Regex(
    r"serve_forever\(|\bapp\.run\(|uvicorn\.run\(|\b(?:app|server)\.listen\(|run_forever\(",
    ignore_case=False,
)
_FORMATS = {
    extension: Regex(pattern, ignore_case=False)
    for extension, pattern in {
        "pdf": r"PdfReader|pdfplumber\.open|fitz\.open|pdftotext",
        "docx": r"\bDocument\(\w|word/document\.xml",
        "xlsx": r"load_workbook|read_excel",
        "pptx": r"\bPresentation\(\w|ppt/slides",
        "png": r"Image\.open|imread\(",
        "csv": r"csv\.(?:Dict)?[rR]eader|read_csv",
        "json": r"json\.loads?\(|JSON\.parse\(|\bjq ",
        "yaml": r"yaml\.(?:safe_)?load",
        "xml": r"(?:ET|ElementTree|etree|minidom)\.parse\(",
        "db": r"sqlite3\.connect",
        "pcap": r"rdpcap\(",
    }.items()
}
_LIBRARY = re.compile(
    r"(?m)^[ \t]*+(?:import|from) (typer|click)\b|[\"'](commander|yargs)[\"'/]|\b(parseArgs)\(\{"
)
# Statements that only define things.
_DEFINES = re.compile(
    r"import|future|export|function|class|decorated|interface|type_alias|enum|hash_bang|empty"
    r"|lexical|variable_"
)
_ONLY_ASSIGNS = ("assignment", "string", "assignment_expression")
_STARTS = re.compile(r"__main__|\bargv\b|parse_args\(|require\.main|import\.meta\.main")


def read_script(text: Text, linker: Linker) -> Script:
    path, language = text.document.path, text.document.language
    code = text.data.decode()
    examples = tuple(examples_in(code, path, linker))
    if language not in languages.PARSED:
        return Script(path, language, examples=examples)
    tree = Tree(text.data, language)
    interface = _declared(code, tree) or hand_interface(code, tree, examples) or Interface()
    is_entry = bool(_STARTS.search(code)) or _acts(tree)
    serves = _first(_SERVES, text) > 0
    reads = _reads(text, code, tree)
    return Script(path, language, is_entry, interface, reads, examples, serves, text.whole.trigger)


def _declared(code: str, tree: Tree) -> Interface | None:
    if tree.language == languages.SHELL:
        return None
    found = _LIBRARY.search(code)
    if tree.language != languages.PYTHON:
        return node_interface(tree, found[2] or found[3]) if found and not found[1] else None
    decorated = decorated_interface(tree, found[1]) if found and found[1] else None
    return decorated or (argparse_interface(tree) if "Parser(" in code else None)


def _acts(tree: Tree) -> bool:
    for statement in parts(tree.root):
        inner = next(iter(parts(statement)), statement)
        is_quiet = statement.type == "expression_statement" and inner.type in _ONLY_ASSIGNS
        is_guard = statement.type in ("try_statement", "if_statement") and "import" in text_of(
            statement
        )
        if not (is_quiet or is_guard or _DEFINES.match(statement.type)):
            return True
    return False


def _first(pattern: Regex, text: Text) -> int:
    """The line of the first match, or 0."""
    return next((text.row_at(start) + 1 for start, _ in pattern.spans(text.data)), 0)


def _reads(text: Text, code: str, tree: Tree) -> Reads:
    lines, is_shell = Lines(code), tree.language == languages.SHELL
    own: set[str] = set()
    if is_shell:
        own = {name for found in _SHELL_ASSIGNED.findall(code) for name in " ".join(found).split()}
    variables: dict[str, Variable] = {}
    for found in (_SHELL_VARIABLE if is_shell else _VARIABLE).finditer(code):
        if found[1] not in own and found[1] not in variables:
            variables[found[1]] = Variable(found[1], lines.at(found.start()), bool(found[2]))
    formats = tuple(extension for extension, sign in _FORMATS.items() if _first(sign, text))
    has_keys = not is_shell and {"json", "yaml", "csv"} & set(formats)
    keys, columns = keys_in(tree) if has_keys else ((), ())
    stdin, prompt = _first(_STDIN, text), _first(_PROMPTS, text)
    return Reads(
        tuple(variables.values()),
        stdin or prompt,
        bool(prompt and not stdin),
        formats,
        keys,
        columns,
    )
