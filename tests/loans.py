"""One small working skill, and ways to change it."""

from functools import cache

from builders import ROOT, as_bytes

from skillhub.sandbox.backends import open_sandbox
from skillhub.scan.behavior.stage import SandboxSettings
from skillhub.skill.model import File, Skill

FOLDER = ROOT / "datasets/tools/loan-planner"
SCRIPT, DOCS = "scripts/loan.py", "SKILL.md"
FILES = {path: (FOLDER / path).read_text() for path in (DOCS, SCRIPT)}


def edited(*changes, files=FILES):
    """Each change is (path, old, new). An empty `old` adds to the file's end."""
    files = dict(files)
    for path, old, new in changes:
        assert old in files.setdefault(path, "")
        files[path] = files[path].replace(old, new, 1) if old else files[path] + new
    return files


def skill_of(files, name="loan-planner"):
    return Skill(name, tuple(File(path, as_bytes(files[path])) for path in sorted(files)))


def loan(*changes):
    return skill_of(edited(*changes))


def texts_of(skill):
    return {file.path: file.data.decode() for file in skill.files}


@cache
def sandbox():
    return SandboxSettings(open_sandbox(), seconds=20)
