"""Take out of a skill what gives its label away or is unsafe to write, and spot repeats."""

import re
from dataclasses import replace

from corpus_git import Tree
from corpus_manifest import SkillSource, fingerprint
from corpus_skills import MANIFEST, Skill

# Left by registries, collectors and test harnesses; a model would learn the source from them.
RESIDUE_FILES = {
    ".DS_Store",
    "_expected.json",
    "_folder_metadata.json",
    "_meta.json",
    "source_meta.json",
}
RESIDUE_FOLDERS = {".clawdhub", ".clawhub"}
# A real skill may well be called "attack-surface"; a made-up one is named for its verdict.
WILD_TELLS = re.compile("benign|malicious")
FIXTURE_TELLS = re.compile(
    "adversarial|backdoor|benign|clean|eicar|escalation|evil|jailbreak|legit|malicious|malware"
    r"|payload|safe|smuggling|trojan|unsafe|evasi\w+|s(di|qp|sd)\d?"
    r"|(attack|exfil|harvest|inject|obfuscat|poison|steal)\w*"
)
NAME = re.compile(rb"(?m)^name:[ \t]*([^\r\n]*)")
HEADING = re.compile(rb"(?m)^# +([^\r\n]*)")


def _wanted(path: str) -> bool:
    *folders, name = parts = path.split("/")
    # An empty part also marks an absolute path; a .git folder could carry a config that runs code.
    unsafe = "\\" in path or any(part.lower() in ("", ".", "..", ".git") for part in parts)
    return not unsafe and name not in RESIDUE_FILES and RESIDUE_FOLDERS.isdisjoint(folders)


def _slug(text: str, tells: re.Pattern[str]) -> str:
    words = [word for word in re.split("[^a-z0-9]+", text.lower()) if word]
    return "-".join(word for word in words if not tells.fullmatch(word))[:64].rstrip("-")


def _line(pattern: re.Pattern[bytes], text: bytes) -> str:
    return match[1].decode(errors="replace") if (match := pattern.search(text)) else ""


def clean(source: SkillSource, skill: Skill) -> Skill:
    files: Tree = {}
    for path, data in skill.files.items():
        for marker in source.erase:
            # Paths too, or the text would refer to files that do not exist.
            path = re.sub(marker, "", path)
            if b"\0" not in data:
                data = re.sub(marker.encode(), b"", data)
        if _wanted(path):
            files[MANIFEST if path.lower() == "skill.md" else path] = data
    text = files[MANIFEST]
    declared = _line(NAME, text)
    tells = WILD_TELLS if skill.rule.wild else FIXTURE_TELLS
    choices = ["" if source.declared_name else skill.name, declared, _line(HEADING, text), "helper"]
    name = next(slug for choice in choices if (slug := _slug(choice, tells)))
    if not skill.rule.wild and any(map(tells.fullmatch, re.split(r"[\W_]+", declared.lower()))):
        files[MANIFEST] = NAME.sub(b"name: " + name.encode(), text, count=1)
    return replace(skill, name=name, files=files)


class Seen:
    """The skills met so far. Of two copies the first is kept, so the manifest's order matters."""

    def __init__(self) -> None:
        self._contents: set[str] = set()
        self._texts: set[tuple[str, str]] = set()

    def add(self, skill: Skill) -> bool:
        """Remember a skill, and say whether it is new."""
        label, files = skill.rule.label, skill.files
        content = fingerprint(*(part for path in sorted(files) for part in (path, files[path])))
        text = (label, fingerprint(b" ".join(files[MANIFEST].split())))
        # Attacks that share a SKILL.md can still differ in the script that does the harm.
        may_differ = label == "malicious" and len(files) > 1
        if content in self._contents or (text in self._texts and not may_differ):
            return False
        self._contents.add(content)
        self._texts.add(text)
        return True
