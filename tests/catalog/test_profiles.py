import pytest
from builders import manifest
from catalogs import skill_of

from skillhub.catalog.analysis import Job, analyze
from skillhub.scan.batch import Options

GOOD = "Count the words in a text file. Use when the user asks how long a text is."
BODY = "Run the script on the user's file, and report the number that it prints to the user.\n"
COUNT = "import sys\nprint(len(open(sys.argv[1]).read().split()))\n"
RUN = f"{BODY}```sh\npython3 scripts/count.py notes.txt\n```"


def profile(body=BODY * 3, description=GOOD, name="demo", files=()):
    skill = skill_of("demo", {"SKILL.md": manifest(body, description, name=name), **dict(files)})
    return analyze(Options(), Job(skill)).profile


def claims(found, aspect):
    return {(c.kind, c.value, c.file, c.line) for c in found.claims if c.aspect == aspect}


def test_each_need_has_its_line():
    code = (
        "import json, os, subprocess\nimport yaml, requests\nkey = os.environ['FORGE_API_KEY']\n"
        "subprocess.run(['ffmpeg', '-version'])\nrequests.get('https://api.forge.example')\n"
    )
    found = profile(RUN, files={"scripts/count.py": code})
    needs = {(kind, line) for kind, _, file, line in claims(found, "need") if file.endswith(".py")}
    assert {("package", 2), ("credential", 3), ("program", 4)} <= needs
    values = " ".join(value.lower() for _, value, *_ in claims(found, "need"))
    assert "pyyaml" in values and "json" not in values
    assert (found.offline, found.verifiable) == (False, "unlikely")


def test_a_sound_skill_loses_nothing():
    found = profile(RUN + "\n" + BODY * 2, files={"scripts/count.py": COUNT, "notes.txt": "One."})
    assert (found.quality, found.verifiable, found.offline) == (100, "likely", True)
    assert 0 < found.list_tokens < found.load_tokens


@pytest.mark.parametrize(
    ("changes", "kind"),
    [
        ({"name": "Not_The_Folder"}, "specification"),
        ({"description": "Counts the words in a text file, quickly and exactly."}, "description"),
        ({"body": BODY * 3 + "See [the table](references/table.md)."}, "broken-reference"),
        ({"body": BODY * 600}, "size"),
    ],
)
def test_each_fault_costs_quality(changes, kind):
    found = profile(**changes)
    assert {claim[0] for claim in claims(found, "quality")} == {kind} and found.quality < 100


@pytest.mark.parametrize(
    ("files", "estimate", "reason"),
    [
        ({}, "unlikely", "no-code"),
        ({"scripts/count.py": COUNT}, "possible", "missing-input"),
        ({"scripts/count.py": f"import random\nrandom.random()\n{COUNT}"}, "possible", "random"),
    ],
)
def test_verifiability_gives_its_reason(files, estimate, reason):
    found = profile(RUN if files else BODY, files=files)
    assert found.verifiable == estimate
    assert reason in {claim[0] for claim in claims(found, "verifiability")}


def test_the_category_follows_the_subject():
    deploys = profile(description="Deploy a service to Kubernetes with Helm and Terraform.")
    assert deploys.category not in (
        "other",
        profile(description="Edit PDF and Word files.").category,
    )
    assert profile("Hum.", "Hum a tune.").category == "other"
