"""How far a script's interface, as it was read, can be trusted."""

from __future__ import annotations

import ast
import re

from skillhub.evolve.lint.model import Subject, parameters_of

_DECLARED = ("argparse", "click", "typer")
_TAKES_ANYTHING = re.compile(
    r"parse_known|REMAINDER|ignore_unknown|allow_extra|fromfile_prefix|add_command\(|add_typer\("
    r"|sys\.argv\s*(?:=[^=]|\.(?:remove|pop|insert))"
    r"|argv\[1:?\]\s*(?:in|==|not in)|argv\[0\] (?:in|==|not)"
)
_FORWARDS = re.compile(r'"\$@"|\$\*|\$\{\w+\[@\]\}|\.\.\.(?:args|rest|process)|startsWith\(.--')


def is_exact(subject: Subject, script: str) -> bool:
    """Whether its parser was read whole, and refuses all else."""
    interface, tree = subject.graph.scripts[script].interface, subject.tree(script)
    if (
        interface.parser not in _DECLARED
        or not tree
        or _TAKES_ANYTHING.search(subject.text(script))
    ):
        return False
    if interface.parser != "argparse":
        return True
    known = {parameter.line for parameter in parameters_of(interface)}
    imported = {
        alias.asname or alias.name
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        name = getattr(call.func, "attr", "")
        if name == "add_argument" and call.lineno not in known:
            return False
        if name == "add_parser" and not (call.args and isinstance(call.args[0], ast.Constant)):
            return False
        # Another module may add to a parser that it is handed, or that is a parent.
        owner = getattr(call.func, "id", "") or getattr(getattr(call.func, "value", 0), "id", "")
        handed = (getattr(each, "id", "") for each in call.args)
        is_handed = any(re.search(r"pars|^(?:p|ap|sp|sub\w*)$", each) for each in handed)
        if (owner in imported and is_handed) or any(k.arg == "parents" for k in call.keywords):
            return False
    return True


def never_mentions(subject: Subject, script: str, flag: str) -> bool:
    """For a script that picks its arguments apart by hand: no code of the skill has the word."""
    interface = subject.graph.scripts[script].interface
    if not any(p.is_option for p in parameters_of(interface)) or not flag.startswith("--"):
        return False
    word = re.compile(
        r"[-_]?".join(map(re.escape, flag.removeprefix("--no-").strip("-").split("-"))),
        re.IGNORECASE,
    )
    code = subject.text(script)
    others = (subject.text(path) for path in subject.graph.scripts if path != script)
    return not (_FORWARDS.search(code) or word.search(code) or any(flag in text for text in others))
