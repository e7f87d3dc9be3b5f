"""Faults in Python scripts, and in the examples that call them."""

from __future__ import annotations

import ast
import builtins
import re
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator

from pyflakes import checker, messages

from skillhub.evolve.lint.model import Fault, Kind, Subject, parameters_of
from skillhub.evolve.lint.parsers import is_exact
from skillhub.parse.syntax import parse
from skillhub.skill import languages
from skillhub.synth.inputs.hints import parsed

# What this interpreter may refuse although a newer one takes it.
_NEWER = re.compile(r"""\bf["']|^\s*type \w|(?:def|class) \w+\[|except \w+, """)


def python_faults(subject: Subject, path: str) -> Iterator[Fault]:
    if (tree := subject.tree(path)) is None:
        yield from _syntax(subject, path)
        return
    yield from _undefined(subject, path, tree)
    yield from _options(subject, path, tree)
    yield from _calls(subject, path, tree, lambda module: subject.sibling(path, module), 0)


def example_faults(subject: Subject) -> Iterator[Fault]:
    def module_of(name: str) -> str | None:
        call = subject.linker.module(name)
        is_library = name.partition(".")[0] in sys.stdlib_module_names
        return call.script if call and not is_library and call.script in subject.programs else None

    for command in subject.graph.commands:
        is_ours = command.calls and command.language == languages.PYTHON
        if is_ours and command.file in subject.pages and (tree := parsed(command.text)):
            yield from _calls(subject, command.file, tree, module_of, command.line - 1)


def syntax_error(code: bytes) -> SyntaxError | None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            ast.parse(code)
        except SyntaxError as error:
            return error
        except (ValueError, RecursionError, MemoryError):
            return None
    return None


def _syntax(subject: Subject, path: str) -> Iterator[Fault]:
    if not (error := syntax_error(subject.data[path])):
        return
    line = min(error.lineno or 1, len(subject.lines(path)))
    is_doubtful = "f-string" in error.msg or _NEWER.search(subject.lines(path)[line - 1])
    escapes_quote = re.search(
        r"""\{[^{}]*[\[(]\\["']""", "\n".join(subject.lines(path)[max(0, line - 200) : line])
    )
    if not is_doubtful or escapes_quote or parse(subject.data[path], languages.PYTHON).has_error:
        if escapes_quote and "backslash" in error.msg:
            line = next(
                (n for n in range(line, 0, -1) if escapes_quote[0] in subject.lines(path)[n - 1]),
                line,
            )
        yield Fault(
            Kind.SYNTAX_ERROR, path, line, "", f"{path} does not parse at line {line}: {error.msg}"
        )


def _undefined(subject: Subject, path: str, tree: ast.Module) -> Iterator[Fault]:
    if re.search(r"\b(?:globals\(\)|exec\()", subject.text(path)):
        return
    # Annotations that are never evaluated cannot fail.
    is_lazy = "import annotations" in subject.text(path)
    skipped = _annotation_places(tree, is_lazy)
    for message in checker.Checker(tree, path).messages:
        is_undefined = isinstance(message, messages.UndefinedName | messages.UndefinedLocal)
        if is_undefined and (message.lineno, message.col) not in skipped:
            name = message.message_args[0]
            if not re.search(
                rf"""["']{name}["'] (?:not )?in (?:locals|dir|vars)\(""", subject.text(path)
            ):
                visible = _visible(tree, message.lineno) - {name}
                yield Fault(
                    Kind.UNDEFINED_NAME,
                    path,
                    message.lineno,
                    name,
                    f"the name {name} is not defined",
                    choices=tuple(sorted(visible)),
                )


def _annotation_places(tree: ast.Module, is_lazy: bool) -> set[tuple[int, int]]:
    notes = [
        getattr(node, "annotation", None) or getattr(node, "returns", None)
        for node in ast.walk(tree)
    ]
    local = {
        node.annotation
        for function in ast.walk(tree)
        if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef)
        for node in ast.walk(function)
        if isinstance(node, ast.AnnAssign)
    }
    return {
        (inner.lineno, inner.col_offset)
        for note in filter(None, notes)
        for inner in ast.walk(note)
        if isinstance(inner, ast.Constant)
        or (isinstance(inner, ast.Name) and (is_lazy or note in local))
    }


def bound_in(node: ast.AST, deep: bool) -> Counter[str]:
    """How often each name is bound. Unless `deep`, not inside functions and classes."""
    names, waiting = Counter[str](), list(ast.iter_child_nodes(node))
    while waiting:
        match inner := waiting.pop():
            case ast.Name(ctx=ast.Store()):
                names[inner.id] += 1
            case ast.arg():
                names[inner.arg] += 1
            case ast.alias():
                names[(inner.asname or inner.name).partition(".")[0]] += 1
            case ast.ExceptHandler(name=str()):
                names[str(inner.name)] += 1
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                names[inner.name] += 1
                if not deep:
                    continue
        waiting += ast.iter_child_nodes(inner)
    return names


def _visible(tree: ast.Module, line: int) -> set[str]:
    names = {*bound_in(tree, False), *dir(builtins)}
    for node in ast.walk(tree):
        is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        if is_function and node.lineno <= line <= node.end_lineno:  # type: ignore[attr-defined]
            names |= bound_in(node, True).keys()
    return names


def _options(subject: Subject, path: str, tree: ast.Module) -> Iterator[Fault]:
    """A value that is read from the parsed arguments, and that no argument sets."""
    interface, code = subject.graph.scripts[path].interface, subject.text(path)
    holders = set(re.findall(r"\b(\w+) = [\w.()]+\.parse_args\(", code))
    if (
        interface.parser != "argparse"
        or len(holders) != 1
        or "setattr" in code
        or not is_exact(subject, path)
    ):
        return
    dests = {
        name.lstrip("-").replace("-", "_") for p in parameters_of(interface) for name in p.names
    }
    known = dests | set(re.findall(r"""(?:dest ?= ?|hasattr\(\w+, )["'](\w+)""", code))
    known |= {
        k.arg or ""
        for n in ast.walk(tree)
        if isinstance(n, ast.Call) and getattr(n.func, "attr", "") == "set_defaults"
        for k in n.keywords
    }
    uses = [
        n
        for n in ast.walk(tree)
        if isinstance(n, ast.Attribute) and getattr(n.value, "id", "") in holders
    ]
    others = _other_meanings(tree, *holders)
    uses = [use for use in uses if use not in others]
    known |= {use.attr for use in uses if isinstance(use.ctx, ast.Store)} | {
        *dir(list),
        *dir(dict),
        *dir(str),
    }
    unread = dests - {use.attr for use in uses}
    for use in (use for use in uses if use.attr not in known):
        message = f"the name {use.attr} is read from the arguments, and no option sets it"
        choices = tuple(sorted(name for name in unread or dests if name[1:]))
        yield Fault(
            Kind.UNDEFINED_NAME,
            path,
            use.end_lineno or use.lineno,
            use.attr,
            message,
            path,
            interface.line,
            choices,
        )


def _other_meanings(tree: ast.Module, name: str) -> set[ast.AST]:
    """The nodes of the functions in which the name is not the parsed arguments."""
    found: set[ast.AST] = set()
    for function in (n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef | ast.Lambda)):
        nodes = list(ast.walk(function))
        parses = any(getattr(node, "attr", "") == "parse_args" for node in nodes)
        is_set = any(
            isinstance(n, ast.Name) and n.id == name and isinstance(n.ctx, ast.Store) for n in nodes
        )
        is_other_type = any(
            isinstance(n, ast.arg)
            and n.arg == name
            and n.annotation
            and "Namespace" not in ast.unparse(n.annotation)
            for n in nodes
        )
        found.update(nodes if (is_set or is_other_type) and not parses else ())
    return found


def _calls(
    subject: Subject,
    path: str,
    tree: ast.Module,
    module_of: Callable[[str], str | None],
    shift: int,
) -> Iterator[Fault]:
    """`shift` is the number of lines in the file before the code."""
    functions = {name: (path, node) for name, node in _functions(tree).items()}
    for node in (
        each for each in ast.walk(tree) if isinstance(each, ast.ImportFrom) and each.module
    ):
        source = module_of(str(node.module))
        if not source or source == path or not (module := subject.tree(source)):
            continue
        defined = bound_in(module, False)
        is_open = "*" in defined or "__getattr__" in defined or source.endswith("__.py")
        for alias in node.names:
            if alias.name not in defined and alias.name != "*" and not is_open:
                own = (n.name for n in module.body if isinstance(n, ast.FunctionDef | ast.ClassDef))
                message = f"{source} defines no {alias.name}"
                yield Fault(
                    Kind.UNKNOWN_FUNCTION,
                    path,
                    shift + alias.lineno,
                    alias.name,
                    message,
                    source,
                    1,
                    tuple(own),
                )
            elif function := _functions(module).get(alias.name):
                functions[alias.asname or alias.name] = source, function
    counts = bound_in(tree, True)
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        name = getattr(call.func, "id", "")
        if name in functions and counts[name] == 1 and (found := _misfit(call, functions[name][1])):
            token, problem, choices = found
            script, function = functions[name]
            line = next((k.lineno for k in call.keywords if k.arg == token), call.lineno)
            yield Fault(
                Kind.BAD_CALL,
                path,
                shift + line,
                token,
                f"{function.name}() {problem}",
                script,
                function.lineno,
                choices,
            )


def _functions(tree: ast.Module) -> dict[str, ast.FunctionDef | ast.AsyncFunctionDef]:
    counts = bound_in(tree, False)
    plain = (n for n in tree.body if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef))
    return {node.name: node for node in plain if not node.decorator_list and counts[node.name] == 1}


def _misfit(
    call: ast.Call, function: ast.FunctionDef | ast.AsyncFunctionDef
) -> tuple[str, str, tuple[str, ...]] | None:
    """The token at fault, what is wrong, and what could stand for it."""
    takes, given = function.args, [keyword.arg for keyword in call.keywords]
    is_open = any(isinstance(a, ast.Starred) or getattr(a, "value", 0) is ... for a in call.args)
    if is_open or None in given:
        return None
    names = [each.arg for each in (*takes.posonlyargs, *takes.args)]
    every = names + [each.arg for each in takes.kwonlyargs]
    free = tuple(name for name in every[len(call.args) :] if name not in given)
    if not takes.kwarg and (unknown := [name for name in given if name not in every]):
        return str(unknown[0]), f"has no parameter {unknown[0]}", free
    if len(call.args) > len(names) and not takes.vararg:
        return function.name, f"takes {len(names)} arguments, and is given {len(call.args)}", ()
    required = names[: len(names) - len(takes.defaults)]
    required += [
        a.arg for a, default in zip(takes.kwonlyargs, takes.kw_defaults, strict=True) if not default
    ]
    lacking = [name for name in required if name in free]
    return (function.name, f"is not given its argument {lacking[0]}", ()) if lacking else None
