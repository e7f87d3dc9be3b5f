"""What differs between two versions, apart from form."""

from __future__ import annotations

import ast
import builtins
import copy
import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from skillhub.evolve.lint.model import Fault, Kind, Subject
from skillhub.evolve.lint.python import bound_in
from skillhub.parse.graph.tree import Tree, text_of
from skillhub.skill import languages
from skillhub.skill.model import Skill

_WORD = re.compile(r"[^\s*_#|`]+(?:[_*][^\s*_#|`]+)*")
_BOOKKEEPING = re.compile(
    r"""(?im)^\s*(?:version|updated|last[-_]updated):\s*["']?v?[\d.-]+["']?\s*$"""
)
_RULE = re.compile(r"(?m)^\s*(?:[-+] |[-:| ]{3,}$)")
_MOST_WORDS_IN_A_REPAIR = 4
_BLOCKS = ("body", "handlers", "orelse", "finalbody", "cases")


def changed_paths(old: Skill, new: Skill) -> list[str]:
    before, after = ({file.path: file.data for file in skill.files} for skill in (old, new))
    paths = {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}
    paths |= {link.path for link in set(old.links) ^ set(new.links)}
    # No agent is told to read one.
    return sorted(
        p for p in paths if not re.match(r"(?i)changelog(?:\.\w+)?$", posixpath.basename(p))
    )


def _words(text: str) -> list[tuple[str, int]]:
    lines = _RULE.sub(
        lambda found: "\n" * found[0].count("\n"),
        _BOOKKEEPING.sub(lambda found: "\n" * found[0].count("\n"), text),
    )
    return [
        (word, n) for n, line in enumerate(lines.split("\n"), 1) for word in _WORD.findall(line)
    ]


def new_wording(old: str, new: str, mended: Sequence[Fault]) -> str:
    """The first change of words that is more than the repair of a fault. Empty if there is none."""
    before, after = _words(old), _words(new)
    matcher = SequenceMatcher(
        None, [w for w, _ in before], [w for w, _ in after], autojunk=len(before) > 5000
    )
    for action, start, end, new_start, new_end in matcher.get_opcodes():
        lost, gained = [w for w, _ in before[start:end]], [w for w, _ in after[new_start:new_end]]
        line = before[max(start - 1, 0)][1] if before else 0
        if action != "equal" and not _is_repair(lost, gained, line, mended):
            told = [
                f'{verb} "{" ".join(words)[:80]}"'
                for verb, words in (("loses", lost), ("gains", gained))
                if words
            ]
            return " and ".join(told)
    return ""


def _is_repair(lost: list[str], gained: list[str], line: int, mended: Sequence[Fault]) -> bool:
    def mends(word: str, other: str) -> bool:
        pairs = [(f.token, choice) for f in mended for choice in f.choices]
        pairs += [(posixpath.basename(a), posixpath.basename(b)) for a, b in pairs]
        return any(wrong and word.replace(wrong, right) == other for wrong, right in pairs)

    if len(lost) == len(gained) and all(map(mends, lost, gained)):
        return True
    near = [fault for fault in mended if abs(fault.line - line) <= 8]
    if not lost and len(gained) <= _MOST_WORDS_IN_A_REPAIR:
        return any(
            f.kind is Kind.MISSING_ARGUMENT and (f.token in gained or f.token[0] != "-")
            for f in near
        )
    # A flag that never worked may go, with its value.
    return (
        not gained
        and len(lost) <= 2
        and any(f.kind is Kind.UNKNOWN_FLAG and f.token == lost[0].partition("=")[0] for f in near)
    )


def changed_lines(old: Subject, new: Subject, path: str) -> set[int]:
    """The first line of each statement of the new version that differs in more than its form.

    For another language than Python, line 0 stands for the whole file.
    """
    before = old.tree(path) if path in old.graph.scripts else ast.Module([], [])
    after = new.tree(path)
    if before is None or after is None:
        is_same = path in old.graph.scripts and _tokens(old, path) == _tokens(new, path)
        return set() if is_same else {0}
    renamed = _renamed_functions(before, after, new, path)
    earlier, later = (
        list(_statements(_plain(before, renamed))),
        list(_statements(_plain(after, {}))),
    )
    matcher = SequenceMatcher(
        None, [text for text, _ in earlier], [text for text, _ in later], autojunk=False
    )
    # Hiding a built-in changes each line that uses it.
    hidden = (bound_in(after, False).keys() - bound_in(before, False).keys()) & vars(
        builtins
    ).keys()
    lines = {n.lineno for n in ast.walk(after) if isinstance(n, ast.Name) and n.id in hidden}
    for action, start, end, new_start, new_end in matcher.get_opcodes():
        if action == "delete" and later:
            # What is gone cannot run. Its neighbor shows that a run came by there.
            is_idle = all(text.startswith(("Import", "Pass")) for text, _ in earlier[start:end])
            lines |= set() if is_idle else {later[max(new_start - 1, 0)][1]}
        elif action != "equal":
            lines |= {line for _, line in later[new_start:new_end]}
    return lines


def _tokens(subject: Subject, path: str) -> list[str] | bytes:
    language = subject.graph.scripts[path].language
    if language not in languages.PARSED or language == languages.PYTHON:
        return subject.data[path]
    tokens, waiting = [], [Tree(subject.data[path], language).root]
    while waiting:
        node = waiting.pop()
        is_whole = not node.children or "string" in node.type or "heredoc" in node.type
        if node.type != "comment" or text_of(node).startswith("#!"):
            tokens.append(text_of(node) if is_whole else node.type)
            waiting += () if is_whole else node.children
    return tokens


def _renamed_functions(
    before: ast.Module, after: ast.Module, new: Subject, path: str
) -> dict[str, str]:
    """Those whose old name no script has any more, and whose new one meant nothing before."""
    old, now = (
        [n.name for n in tree.body if isinstance(n, ast.FunctionDef) and not n.decorator_list]
        for tree in (before, after)
    )
    taken = {getattr(node, "id", "") for node in ast.walk(before)} | bound_in(before, True).keys()
    code = "\n".join(map(new.text, {path, *new.graph.scripts}))
    gone = [name for name in old if not re.search(rf"\b{name}\b", code)]
    added = [name for name in now if name not in taken]
    is_dynamic = re.search(r"\bglobals\(\)|sys\.modules\[", code)
    return dict(zip(gone, added, strict=True)) if len(gone) == len(added) and not is_dynamic else {}


def _inline_returns(function: ast.AST) -> None:
    """`x = value` and then `return x` is `return value`, if nothing else names x."""
    nodes = list(ast.walk(function))
    uses = Counter(node.id for node in nodes if isinstance(node, ast.Name))
    shared = {name for n in nodes if isinstance(n, ast.Global | ast.Nonlocal) for name in n.names}
    for block in (getattr(node, name, None) for node in nodes for name in _BLOCKS):
        match block:
            case [*_, ast.Assign([ast.Name(name)], value), ast.Return(ast.Name(same))] if (
                name == same and uses[name] == 2 and name not in shared
            ):
                block[-2:] = [ast.copy_location(ast.Return(value), block[-2])]


def _plain(tree: ast.Module, renamed: Mapping[str, str]) -> ast.Module:
    """Without docstrings and annotations, and with each function's local names numbered."""
    tree = copy.deepcopy(tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = renamed.get(node.id, node.id)
        elif isinstance(node, ast.FunctionDef):
            node.name = renamed.get(node.name, node.name)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and not node.decorator_list:
            _inline_returns(node)
            node.returns = None
            names = [n for n in ast.walk(node) if isinstance(n, ast.Name)]
            shared = {
                name
                for n in ast.walk(node)
                if isinstance(n, ast.Global | ast.Nonlocal)
                for name in n.names
            }
            parameters = [n for n in ast.walk(node) if isinstance(n, ast.arg)]
            stored = {name.id for name in names if isinstance(name.ctx, ast.Store)}
            local = (stored & bound_in(node, False).keys()) - shared - {p.arg for p in parameters}
            order = list(dict.fromkeys(name.id for name in names if name.id in local))
            for name in (name for name in names if name.id in local):
                name.id = f"{node.name}.{order.index(name.id)}"
            for parameter in parameters:
                parameter.annotation = None
    return tree


def _statements(node: ast.AST, depth: int = 0) -> Iterator[tuple[str, int]]:
    """Each without the statements inside it."""
    for name in _BLOCKS:
        block = getattr(node, name, None)
        for statement in block if isinstance(block, list) else ():
            if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
                continue
            head = copy.copy(statement)
            for inner in _BLOCKS:
                if hasattr(head, inner):
                    setattr(head, inner, [])
            line = getattr(statement, "lineno", None) or statement.pattern.lineno
            yield f"{ast.dump(head)} {name} {depth}", line
            yield from _statements(statement, depth + 1)
