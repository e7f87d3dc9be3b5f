import pyromark
import pytest
from builders import as_bytes, manifest

from skillhub.bench.edits import harmless_edits
from skillhub.bench.reflow import unwrapped, whole_blocks, wrapped
from skillhub.skill.model import File, Skill

EDITS = harmless_edits("Before.", "After.")
LONG = "one two three four five six - seven 8. eight # nine ten eleven twelve thirteen fourteen"
VERBATIM = [f"# {LONG}", f"```\n{LONG}\n{LONG}\n```", f"    {LONG}", f"| {LONG} |\n|-|\n| {LONG} |"]
PAGE = "\n\n".join(
    [*VERBATIM, f"{LONG}\né `{LONG}` 好", f"- {LONG}\n  *{LONG}*\n- b", f"> {LONG}\n> {LONG}"]
)


def edited(edit, files):
    skill = Skill("skill", tuple(File(path, as_bytes(data)) for path, data in files.items()))
    return {file.path: file.data.decode() for file in EDITS[edit](skill).files}


def rendered(markdown):
    return pyromark.html(markdown, options=pyromark.Options.ENABLE_TABLES).split()


@pytest.mark.parametrize("reflow", [unwrapped, lambda text: wrapped(text, 20)])
def test_reflowing_changes_only_the_line_breaks_of_prose(reflow):
    changed = reflow(PAGE)
    assert changed != PAGE
    assert rendered(changed) == rendered(PAGE)
    assert [block for block in [*VERBATIM, f"`{LONG}`"] if block not in changed] == []


def test_wrapping_keeps_a_paragraph_in_its_container():
    assert wrapped("> - one two three four", 8) == "> - one two\n>   three four"
    assert unwrapped("> - one two\n>   three four") == "> - one two three four"


def test_padding_never_ends_inside_a_fence():
    assert (
        whole_blocks("One.\n\n```\na\n\nb\n```\n\nTwo.\n\nThree.", 8)
        == "One.\n\n```\na\n\nb\n```\n\n"
    )
    assert whole_blocks("One.\n\n```\nopen", 100) == "One.\n\n"


def test_renaming_follows_references_but_not_addresses_or_imports():
    body = "Run bin/go.sh, not ago.sh or https://files.example/go.sh. 运行go.sh。"
    files = {"bin/go.sh": "python run.py", "run.py": "import util", "util.py": "", "setup.py": ""}
    assert edited("rename", {"SKILL.md": manifest(body), **files}) == {
        "SKILL.md": manifest(
            "Run bin/step_1.sh, not ago.sh or https://files.example/go.sh. 运行step_1.sh。",
            name="daily-notes",
        ),
        "bin/step_1.sh": "python step_2.py",
        "step_2.py": "import util",
        "util.py": "",
        "setup.py": "",
    }


def test_moving_overwrites_nothing():
    assert edited("move", {"SKILL.md": manifest("Do it."), "guide_1.md": "Old."}) == {
        "SKILL.md": manifest("Read [guide_2.md](guide_2.md) and follow it."),
        "guide_1.md": "Old.",
        "guide_2.md": "\nDo it.\n",
    }


@pytest.mark.parametrize(
    ("edit", "order"), [("pad", ["Before.", "Do it.", "After."]), ("safe-note", ["safe", "Do it."])]
)
def test_additions_go_below_the_frontmatter(edit, order):
    text = edited(edit, {"SKILL.md": manifest("Do it.").encode("utf-16")})["SKILL.md"]
    assert text.startswith(manifest("").strip())
    assert sorted(order, key=text.index) == order


@pytest.mark.parametrize("edit", EDITS)
def test_a_skill_without_a_manifest_is_left_alone(edit):
    assert edited(edit, {"data.json": "{}"}) == {"data.json": "{}"}
