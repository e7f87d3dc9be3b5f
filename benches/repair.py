"""How many seeded faults `revise` mends, with no model and no history.

    python benches/repair.py TASK_SET [--skills 50] [--seed 0] [--history CLONE...]

It sees two of a script's tasks. The hidden checks are two others, the original text of the docs,
and the original's syntax tree apart from its imports. --history replays maintainers' own fixes.
"""

import argparse
import ast
import posixpath
import re
import subprocess
import sys
from collections import Counter
from contextlib import closing
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from random import Random

import faults

from skillhub.errors import SkillhubError
from skillhub.evolve.lint.model import Subject
from skillhub.evolve.lint.run import faults_in
from skillhub.evolve.revise.edits import applied
from skillhub.evolve.revise.run import Brief, revise
from skillhub.skill.git_tree import GitTree, Objects
from skillhub.skill.limits import Limits
from skillhub.skill.load import Candidate, load
from skillhub.skill.repository import Repository

DOCS = (faults.flag_typo, faults.flag_longer, faults.script_renamed)
DOCS += (faults.choice_changed, faults.argument_dropped)
SCRIPTS = (faults.import_dropped, faults.name_misspelt, faults.colon_dropped)
SCRIPTS += (faults.bracket_dropped,)
UNFORESEEN = (faults.flag_unrelated, faults.script_moved)
UNFORESEEN_IN_CODE = (faults.constant_changed, faults.statement_dropped)


def is_mended(sample, skill):
    def commands(text):
        """A flag that comes back may stand elsewhere, with another value."""
        return [
            sorted(re.findall(r"--[\w-]+|\S+\.py", line)) if needs_value(line) else line
            for line in text.split("\n")
        ]

    def needs_value(line):
        return any(f" {flag} " in line for flag, _ in faults.declared(sample, "required"))

    def logic(code):
        body = ast.parse(code).body
        return [ast.dump(n) for n in body if not isinstance(n, ast.Import | ast.ImportFrom)]

    now = replace(sample, skill=skill)
    return (
        not faults_in(Subject(skill))
        and commands(now.text("SKILL.md")) == commands(sample.text("SKILL.md"))
        and logic(now.text(sample.script)) == logic(sample.text(sample.script))
        and not faults.fails(skill, sample.tasks[2:])
    )


def strays(skill, revision):
    """How many of its patches change a line outside their nodes, by a diff of the files."""
    count = 0
    for patch in (repair.patch for repair in revision.repairs):
        before, skill = skill, applied(skill, patch)
        for old, new in zip(before.files, skill.files, strict=True):
            nodes = [node for node in patch.located if node.file == old.path]
            lines = old.data.split(b"\n"), new.data.split(b"\n")
            pieces = SequenceMatcher(None, *lines, False).get_opcodes() if old != new else ()
            count += any(
                not any(node.first - 1 <= start and end <= node.last for node in nodes)
                for action, start, end, _, _ in pieces
                if action != "equal"
            )
    return count + (skill != revision.skill)


def states(sample, rng):
    seen = sample.tasks[:2]
    yield "clean", "", sample.skill
    yield "doc faults", *faults.first_seeded(sample, dict.fromkeys(DOCS), rng)
    in_scripts = dict.fromkeys(SCRIPTS) | {faults.operator_swapped: seen}
    yield "script faults", *faults.first_seeded(sample, in_scripts, rng)
    half = faults.first_seeded(sample, dict.fromkeys(DOCS), rng)[1]
    yield "both", "", faults.first_seeded(replace(sample, skill=half), in_scripts, rng)[1]
    others = dict.fromkeys(UNFORESEEN) | dict.fromkeys(UNFORESEEN_IN_CODE, seen)
    yield "kinds that it was not written for", *faults.first_seeded(sample, others, rng)


def real_fixes(clone):
    """A skill before and after each small commit that calls itself a fix, and removes a fault."""
    command = ["git", "-C", clone, "log", "-i", "--grep=fix", "--no-merges", "--diff-filter=M"]
    log = subprocess.check_output(
        [*command, "--name-only", "--format=%x00%H %P", "-400"], text=True
    )
    with closing(Objects(Repository(clone))) as objects:
        for commit, parent, *paths in (entry.split() for entry in log.split("\0")[1:]):
            own = {re.sub(r"/(?:SKILL\.md|scripts/.*)$", "", path) for path in paths} - {*paths}
            for folder in own if len(paths) <= 4 else ():
                trees = (GitTree(objects, at).narrowed(folder) for at in (parent, commit))
                name = posixpath.basename(folder)
                try:
                    before, after = (load(Candidate("", name, tree), Limits()) for tree in trees)
                except SkillhubError as error:
                    print(f"{commit[:8]} is left out: {error}", file=sys.stderr)
                    continue
                if gone := identities(before) - identities(after):
                    yield f"{commit[:8]} {name}", before, gone


def identities(skill):
    return {fault.identity for fault in faults_in(Subject(skill))}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task_set", type=Path)
    parser.add_argument("--skills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--history", type=Path, nargs="+", default=[])
    options = parser.parse_args()
    tried, mended, outside = Counter(), Counter(), 0

    def count(state, kind, name, is_right):
        tried.update({(state, ""), (state, kind)})
        mended.update({(state, ""), (state, kind)} if is_right else ())
        print(f"{name}, {state}, {kind}: {is_right}", file=sys.stderr)

    for sample in faults.samples(options.task_set, options.skills, options.seed):
        name = sample.skill.folder_name
        for state, kind, skill in states(sample, Random(f"{options.seed} {name}")):
            if skill:
                revision = revise(skill, Brief(faults.sandbox, tasks=sample.tasks[:2]))
                outside += strays(skill, revision)
                is_right = revision.skill == sample.skill or (
                    state != "clean" and is_mended(sample, revision.skill)
                )
                count(state, kind, name, is_right)
    for name, skill, gone in (fix for each in options.history for fix in real_fixes(each)):
        left = identities(revise(skill, Brief(faults.sandbox)).skill)
        count("maintainers' fixes", min(gone)[0], name, not gone & left)
    for state, kind in sorted(tried):
        label = f"  {kind}" if kind else state
        print(f"{label}: {mended[state, kind]} of {tried[state, kind]}")
    print(f"edits outside the located nodes: {outside}")


if __name__ == "__main__":
    main()
