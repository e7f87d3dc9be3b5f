"""Tell a file's or a fence's language from its name and, since names can lie, its content."""

import posixpath
import re

MARKDOWN, PYTHON, SHELL = "markdown", "python", "shell"
JAVASCRIPT, TYPESCRIPT, TSX = "javascript", "typescript", "tsx"
# Code that is analyzed line by line, and data that is only searched.
OTHER_CODE, DATA = "code", "data"
PARSED = frozenset({PYTHON, SHELL, JAVASCRIPT, TYPESCRIPT, TSX})
CODE = PARSED | {OTHER_CODE}

_NAMES = {
    MARKDOWN: "md mdx mdc markdown rst adoc txt text plaintext prompt",
    PYTHON: "py pyw pyi pyx pth python python2 python3 py3 ipython pycon pypy uv",
    SHELL: "sh bash zsh ksh dash ash fish command shell console terminal shellscript "
    "shell-session sh-session bashrc zshrc profile envrc",
    JAVASCRIPT: "js mjs cjs jsx javascript node nodejs bun",
    TYPESCRIPT: "ts mts cts typescript deno ts-node",
    TSX: "tsx",
    OTHER_CODE: "ps1 psm1 psd1 powershell pwsh ps bat batch cmd vbs vba rb ruby pl pm perl php go "
    "golang rs rust java kt kotlin swift c cc cpp h cs csharp lua r jl groovy gradle scala dart "
    "applescript scpt osascript awk tcl exp nu ex exs makefile mk make dockerfile jenkinsfile "
    "justfile rakefile gemfile",
    DATA: "json jsonc json5 jsonl yaml yml toml ini cfg conf xml xsd svg html htm csv tsv css "
    "lock sql graphql hcl tf tex bib plist env properties mermaid diff http log",
}
_BY_NAME = {name: language for language, names in _NAMES.items() for name in names.split()}
_SHEBANG = re.compile(rb"#![ \t]*(?:\S*/)?(?:env[ \t]+(?:-\S+[ \t]+)*)?([a-z-]+)")
_TELLTALES = (
    (PYTHON, rb"import [a-z_][\w.]*(?:[,;] ?\w| as \w+|$)|from [\w.]+ import [\w*(]|def \w+\(.*:$"),
    (PYTHON, rb"(?:exec|eval|__import__|os\.system|subprocess\.\w+|requests\.\w+)\("),
    (JAVASCRIPT, rb"(?:const|let|var) [\w{\[][^=\n]{0,80}=|import .{1,200} from ['\"]|require\("),
    (JAVASCRIPT, rb"(?:await )?fetch\("),
)
_SNIFFERS = [(language, re.compile(rb"(?m)^(?:%s)" % signs)) for language, signs in _TELLTALES]


def named(name: str) -> str | None:
    """The language that an extension, a fence's tag or an interpreter's name stands for."""
    return _BY_NAME.get(name.lower())


def sniff(data: bytes) -> str | None:
    """The language of unlabeled code, if it shows."""
    if shebang := _SHEBANG.match(data):
        return named(shebang[1].decode()) or OTHER_CODE
    sample = data[:20_000]
    return next((language for language, signs in _SNIFFERS if signs.search(sample)), None)


def of_file(path: str, data: bytes) -> str:
    name = posixpath.basename(path).lower()
    by_name = next(filter(None, map(named, reversed(name.split(".")[1:] or [name]))), None)
    if name.endswith((".md", ".mdx")) or by_name in CODE:
        return by_name or MARKDOWN
    if data.startswith(b"#!") or (by_name != DATA and b"```" not in data):
        return sniff(data) or by_name or MARKDOWN
    return by_name or MARKDOWN
