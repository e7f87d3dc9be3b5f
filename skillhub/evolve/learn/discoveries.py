"""What agents found out for themselves, again and again.

Nothing of a log is copied but the names of programs and flags, and a few plain words that several
runs share. So no secret, path or order in a log can reach a skill.
"""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from skillhub.evolve.learn.effects import Cause, cause_of
from skillhub.evolve.learn.logs import Run, Step
from skillhub.parse.graph.words import simple_commands, tokens_of, unquote
from skillhub.scan.redact import redact
from skillhub.skill.model import File, Skill

_WORD = re.compile(r"[A-Za-z][A-Za-z0-9_+-]{0,19}|\d{1,5}(?:\.\d{1,3})?")
_FLAG = re.compile(r"--?[A-Za-z][\w:-]{0,30}")
_SCRIPT = re.compile(r"[\w-]{1,40}\.(?:py|sh|js|mjs|ts)")
_PRIVATE = re.compile(r"(?i)key|token|secret|pass|auth|user|cookie|^-[upH]$")
# Getting past a safeguard is no lesson to hand on.
_RECKLESS = re.compile(
    r"(?i)force|insecure|no-verify|no-check|unsafe|danger|privileged|^(?:-f|-k|sudo)$"
)
_LOOKS_ONLY = set(
    "cat cd echo find grep head ls pwd rg sed tail tree wc which printf mkdir".split()
)
_ERROR = re.compile(r"\b[A-Z][A-Za-z]{2,30}(?:Error|Exception)\b")
LEAST_RUNS, _LEAST_FOR_A_SKILL, _WITHIN, _RECIPE = 2, 3, 4, 3
Shape = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Discovery:
    # The skill to edit, or the name of a new one.
    skill: str
    text: str
    runs: int
    is_new: bool = False

    def applied_to(self, skill: Skill | None) -> Skill:
        if skill is None or skill.manifest is None:
            return Skill(self.skill, (File("SKILL.md", self.text.encode()),))
        heading = (
            b"" if b"\n## Known problems\n" in skill.manifest.data else b"\n## Known problems\n"
        )
        data = skill.manifest.data.rstrip(b"\n") + b"\n" + heading + f"\n- {self.text}\n".encode()
        return replace(
            skill,
            files=tuple(replace(f, data=data) if f is skill.manifest else f for f in skill.files),
        )


def shape_of(command: str) -> Shape:
    """The command's main program and its arguments, with each path, secret and text as a blank."""
    for simple in simple_commands(tokens_of(command)):
        words = [part for word in simple.words for part in _split(unquote(word.text))]
        if words and posixpath.basename(words[0]) not in _LOOKS_ONLY:
            shape: list[str] = []
            for index, word in enumerate(words[:20]):
                name = posixpath.basename(word)
                is_private = redact(word) != word or (
                    index and words[index - 1][:1] == "-" and _PRIVATE.search(words[index - 1])
                )
                if (index < 2 and _SCRIPT.fullmatch(name)) or (not index and _WORD.fullmatch(name)):
                    shape.append(name)
                elif not is_private and (_FLAG.fullmatch(word) or _WORD.fullmatch(word)):
                    shape.append(word)
                else:
                    shape.append(
                        "<file>" if re.search(r"[./]", word) and not is_private else "<value>"
                    )
            return () if shape[0][0] == "<" else tuple(shape)
    return ()


def _split(word: str) -> list[str]:
    return word.split("=", 1) if word.startswith("--") else [word]


def _program(shape: Shape) -> str:
    return next((word for word in shape[:2] if _SCRIPT.fullmatch(word)), "".join(shape[:1]))


def _independent(runs: Sequence[Run]) -> int:
    return min(len({run.session for run in runs}), len({run.task for run in runs}))


def discoveries_in(runs: Sequence[Run], docs: Mapping[str, str]) -> list[Discovery]:
    """`docs` has the SKILL.md of each skill that is at hand."""
    successes = [run for run in runs if run.passed is not False]
    fixes: dict[tuple[str, str], list[Run]] = defaultdict(list)
    recipes: dict[tuple[Shape, ...], list[Run]] = defaultdict(list)
    for run in successes:
        for fix in _fixes(run.steps, docs):
            fixes[fix].append(run)
        shapes = [
            shape
            for step in run.steps
            if not (step.failed or step.skill) and (shape := shape_of(step.command))
        ]
        for start in range(len(shapes) - _RECIPE + 1):
            recipes[tuple(shapes[start : start + _RECIPE])].append(run)
    found = [
        Discovery(name, text, count)
        for (name, text), own in fixes.items()
        if (count := _independent(own)) >= LEAST_RUNS
    ]
    used: set[Shape] = set()
    for recipe, own in sorted(recipes.items(), key=lambda pair: -_independent(pair[1])):
        words = [word for shape in recipe for word in shape]
        is_reusable = len({shape[:2] for shape in recipe}) == _RECIPE and not any(
            _RECKLESS.search(w) or _SCRIPT.fullmatch(w) for w in words
        )
        if is_reusable and _independent(own) >= _LEAST_FOR_A_SKILL and used.isdisjoint(recipe):
            used.update(recipe)
            found.append(_new_skill(recipe, _independent(own)))
    return found


def _fixes(steps: Sequence[Step], docs: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """A command failed, and then worked with a flag more that its skill does not mention."""
    for index, step in enumerate(steps):
        if not (step.failed and step.skill in docs) or cause_of(step, "") is Cause.ENVIRONMENT:
            continue
        before = shape_of(step.command)
        later = (
            shape_of(each.command)
            for each in steps[index + 1 : index + 1 + _WITHIN]
            if not each.failed
        )
        after = next((shape for shape in later if _program(shape) == _program(before)), ())
        added = [
            " ".join(
                [
                    word,
                    *(
                        value
                        for value in after[n + 1 : n + 2]
                        if value[0] != "-" and value not in before
                    ),
                ]
            )
            for n, word in enumerate(after)
            if _FLAG.fullmatch(word) and word not in before and word not in docs[step.skill]
        ]
        is_its_own = _program(before) and _program(before) in docs[step.skill]
        if added and is_its_own and not any(_RECKLESS.search(each.split()[0]) for each in added):
            error = _ERROR.findall(step.output)
            symptom = f" with `{error[-1]}`" if error else ""
            yield step.skill, f"If `{_program(before)}` fails{symptom}, add `{' '.join(added)}`."


def _new_skill(recipe: tuple[Shape, ...], runs: int) -> Discovery:
    programs = list(dict.fromkeys(shape[0] for shape in recipe))
    name = re.sub(r"[^a-z0-9]+", "-", f"{' '.join(programs)} steps".lower())
    steps = "".join(f"{n}. `{' '.join(shape)}`\n" for n, shape in enumerate(recipe, 1))
    about = f"Run {', then '.join(programs)}. Use when a task needs these tools together."
    head = f"---\nname: {name}\ndescription: {about}\n---\n"
    text = f"{head}\nRun these in order, with the task's own files:\n\n{steps}"
    return Discovery(name, text, runs, is_new=True)
