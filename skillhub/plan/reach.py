"""Tell from a run's trace and output how far it got, and what stopped it."""

from __future__ import annotations

import posixpath
import re
from enum import Enum, auto
from typing import NamedTuple

from skillhub.parse.graph.words import simple_commands, tokens_of, unquote
from skillhub.plan.model import Attempt, Reach, Step
from skillhub.sandbox.events import Kind
from skillhub.sandbox.model import SKILLS, Run


class Obstacle(Enum):
    MODULE = auto()
    PROGRAM = auto()
    SYNTAX = auto()
    CRASH = auto()
    HELP = auto()
    ARGUMENTS = auto()
    VARIABLE = auto()
    FILE = auto()
    INPUT = auto()


class Stop(NamedTuple):
    obstacle: Obstacle
    # The name of what is missing, or the line that complains.
    subject: str = ""


def _signs(obstacle: Obstacle, *patterns: str) -> list[tuple[Obstacle, re.Pattern[str]]]:
    return [(obstacle, re.compile(pattern, re.MULTILINE)) for pattern in patterns]


_NAME = r"([A-Z][A-Z0-9]*+_[A-Z0-9_]++)"
# What interpreters and parsers write to stderr. A pipeline may hide their exit codes.
_CERTAIN = [
    *_signs(
        Obstacle.MODULE,
        r"^(?:ModuleNotFoundError|\S*python[\d.]*+): No module named '?([\w.]++)",
        r"Error.{0,30}: Cannot find (?:module|package) '([^'\n]++)'",
        r"^ImportError: ()",
    ),
    *_signs(
        Obstacle.SYNTAX,
        r"^(?:Syntax|Indentation|Tab)Error: (?!.*JSON)()",
        r": syntax error(?: near|: unexpected)()|unexpected EOF while looking|ERR_UNKNOWN_FILE_EXT",
        r"\$'\\r': command not found()",
    ),
    *_signs(
        Obstacle.ARGUMENTS,
        r"^\S[^\n:]{0,100}: error: (.*)",
        r"^(?:Error|error): ((?:Missing|No such|Invalid value|Got unexpected|unknown|missing"
        r"|required) ?(?:option|argument|command|for|extra|required).*)",
        r"(\$\d: unbound variable)|: \d: (?:parameter|[A-Z])|ERR_PARSE_ARGS",
        r"sys\.argv\[.*\n(?:[ ~^]++\n)?((?:Index|Value)Error.*)",
    ),
]
# What scripts say in their own words. These count if the run failed, or said little else.
_LIKELY = [
    *_signs(
        Obstacle.MODULE,
        r"No module named '?([\w.]++)",
        r"(?:pip3?|npm|uv pip) install (?:-\S++ )*+['\"]?([\w@/.-]*+)",
        r"(?i)\b([\w.-]++)['\"]? (?:library|package|module|sdk) (?:is )?(?:required|not \w++)",
        r"(?i)missing (?:required )?(?:python )?(?:dependenc|package|librar|module)()",
    ),
    *_signs(
        Obstacle.PROGRAM,
        r"([^\s:]++): (?:command )?not found$",
        r"env: .?([\w.-]++).?: No such file",
        r"_execute_child\n(?:.*\n){1,3}FileNotFoundError.*: '([^'\n]++)'",
        r"spawn(?:Sync)? (\S++) ENOENT",
        r"(?i)\b([\w.-]++)['\"`]? (?:is )?(?:required but )?not "
        r"(?:installed|(?:found )?[io]n PATH)",
        r"(?:brew|apt|apt-get) install (?:-\S++ )*+([\w.-]++)",
    ),
    *_signs(
        Obstacle.VARIABLE,
        rf"KeyError: '{_NAME}'",
        r"\b([A-Za-z_]\w*+): (?:unbound variable|parameter (?:null or )?not set)",
        rf"\b{_NAME}.{{0,60}}(?i:not (?:set|found|defined|configured)|required|missing|must be)",
        rf"(?i:missing|\bset|export|requires?|no)\b.{{0,50}}?\b{_NAME}",
    ),
    *_signs(Obstacle.INPUT, r"^EOFError()"),
    *_signs(
        Obstacle.FILE,
        r"(?:No such file or directory|Not a directory|Is a directory)[:,] (?:\w++ )?'([^'\n]++)'",
        r"([^\s:'\"]++)['\"]?: No such file or directory",
        r"(?i)(?:not found|not exist|not a (?:valid )?(?:directory|file|folder))(?: at)?:? "
        r"['\"]?([\w~/.-]*[/.][\w/.-]*\w)",
        r"(?i)(?<![\w~/.:-])([\w~/.-]*[/.][\w/.-]*\w)['\"]? (?:was |is |does )?not "
        r"(?:found|exist|a (?:valid )?(?:directory|file|folder))",
    ),
    *_signs(
        Obstacle.ARGUMENTS,
        r"(?i)^(.{0,80}\b(?:unknown|invalid|unrecognized|unsupported|missing|no|too (?:few|many))"
        r" (?:required )?(?:sub)?"
        r"(?:command|option|argument|action|flag|parameter|mode|input)s?\b.*)",
        r"(?i)^(.{0,120}(?:--\w[\w-]*+.{0,60}\brequired|\brequire[sd].{0,40} --\w|--help\b"
        r"|(?:provide|specify|must|need|missing|either|use)\b.{0,60} --\w).*)",
        r"(?i)^(.{0,40}(?:please|must) (?:provide|specify|supply|pass)\b.*)",
        r"(?i)^(\W*+error\b.{0,80}\b(?:is|are) required.*)",
    ),
]
_USAGE = re.compile(
    r"(?im)^(?:.{0,200}line \d++: \d: )?[^\w\n]{0,8}(?:\{?\"(?:error|message)\": ?\"|error: )?"
    r"(?:(?:usage|synopsis|用法|使用方法|uso|使い方|사용법)\"? ?(?:[:：](?! *+[\d${])|$)"
    r"|(?:available )?(?:sub)?commands:\s*+$|(?:example usage|usage examples?):)"
)
_COLOR = re.compile(r"\x1b\[[\d;]*+m")
_FRAME = re.compile(r'(?m)^  File "([^"\n]++)", line \d++, in (\S++)\n {4}(.*)')
_SHORT = 5
_NOT_STARTED = {
    Obstacle.MODULE: "the module {} is missing",
    Obstacle.PROGRAM: "the program {} is missing",
    Obstacle.SYNTAX: "its code does not parse",
    Obstacle.CRASH: "it failed while loading",
}
_REJECTED = {
    Obstacle.HELP: "it only showed its help",
    Obstacle.ARGUMENTS: "it rejected its arguments",
    Obstacle.VARIABLE: "the variable {} is missing",
}


def _readable(output: bytes) -> str:
    """Both ends, with short lines, which bounds the time of every pattern."""
    kept = output if len(output) < 8000 else output[:4000] + b"\n" + output[-4000:]
    lines = _COLOR.sub("", kept.decode(errors="replace")).splitlines()
    return "\n".join(line[:500] for line in lines)


def stop_of(step: Step, run: Run) -> Stop | None:
    errors, output = _readable(run.stderr), _readable(run.stdout)
    if stop := _first(_CERTAIN, errors):
        is_parser = stop.obstacle is not Obstacle.ARGUMENTS or not step.scripts
        if is_parser or run.exit_code or "usage" in errors.lower():
            return stop
    if _asks_for_help(step):
        return Stop(Obstacle.HELP)
    said = f"{errors}\n{output}".strip()
    is_short = sum(map(bool, said.split("\n"))) <= _SHORT
    if not step.scripts and run.exit_code == 0:
        # What another program prints is data. Only the shell's complaints count.
        return _first(_LIKELY, errors) if ": command not found" in errors else None
    if _USAGE.search(said):
        complaint = _first([each for each in _LIKELY if each[0] is Obstacle.ARGUMENTS], said)
        return complaint or Stop(Obstacle.ARGUMENTS)
    if is_short or run.exit_code:
        # A long report that ends in failure is a result, whatever it mentions on the way.
        closing = "\n".join([errors, *output.strip().split("\n")[-_SHORT:]])
        is_report = output.count("\n") > 6 * _SHORT
        if stop := _first(_LIKELY, errors if is_report else closing):
            return stop
    frames = [frame for frame in _FRAME.findall(errors) if frame[0].startswith(SKILLS)]
    is_loading = frames and all(function == "<module>" for _, function, _ in frames)
    if is_loading and re.match(r"(?:import|from|class|def) |[A-Z_]++ = ", frames[-1][2]):
        return Stop(Obstacle.CRASH)
    return None


def _first(signs: list[tuple[Obstacle, re.Pattern[str]]], text: str) -> Stop | None:
    for obstacle, pattern in signs:
        if found := pattern.search(text):
            return Stop(obstacle, found[1] or "")
    return None


def _asks_for_help(step: Step) -> bool:
    commands = [
        [unquote(word.text) for word in simple.words]
        for simple in simple_commands(tokens_of(step.command))
    ]
    if not step.scripts:
        return bool(commands) and "--help" in commands[-1]
    own = [words for words in commands if any(word.endswith(step.scripts) for word in words)]
    return all(
        {"--help", "--version"} & set(words) or words[-1:] in (["-h"], ["help"])
        for words in own or commands[-1:]
    )


def _started(step: Step, run: Run) -> tuple[str, ...]:
    opened = {
        re.sub(r"__pycache__/(\w++)\.[\w.-]*pyc$", r"\1.py", posixpath.normpath(event.target))
        .removeprefix(f"{SKILLS}/")
        .partition("/")[2]
        for event in run.events
        if event.ok and event.kind in (Kind.READ, Kind.RUN) and event.target.startswith(SKILLS)
    }
    return tuple(script for script in step.scripts if script in opened)


def judged(step: Step, run: Run) -> Attempt:
    """Without a trace, no step with scripts counts as having run."""
    stop, started = stop_of(step, run), _started(step, run)
    subject = re.sub(r"[^\w@/.+-]", "", stop.subject)[:80] if stop else ""
    reach, reason = Reach.RAN, ""
    if stop and stop.obstacle in _NOT_STARTED:
        reach, reason = Reach.NOT_STARTED, _NOT_STARTED[stop.obstacle].format(subject)
        reason = reason.replace("the module  is", "a module is")
    elif step.scripts and not started:
        reach, reason = Reach.NOT_STARTED, "its script was never opened"
    elif not step.scripts and run.exit_code in (126, 127):
        reach, reason = Reach.NOT_STARTED, "its program is missing"
    elif stop and stop.obstacle in _REJECTED:
        reach, reason = Reach.USAGE, _REJECTED[stop.obstacle].format(subject)
    elif stop and stop.obstacle is Obstacle.FILE:
        reason = f"the file {subject} is missing"
        if posixpath.basename(stop.subject) in step.command:
            reach = Reach.USAGE if step.scripts else Reach.NOT_STARTED
    return Attempt(step, run, reach, reason, started)
