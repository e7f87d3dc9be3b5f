import pytest
import yaml
from builders import SHELL_THEFT, manifest, scan
from hypothesis import given
from hypothesis import strategies as st

from skillhub.skill.frontmatter import read_frontmatter
from skillhub.skill.safe_yaml import load_yaml


def problems(text):
    found = scan({"SKILL.md": text})
    assert found.verdict == "pass"
    return [(f.line, f.message.partition(": ")[2]) for f in found.findings]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("# Title\n", 1, "no YAML frontmatter"),
        ("\n\n" + manifest(), 1, "first line"),
        (manifest(description="Greet. Use when: asked"), 3, "invalid YAML"),
        ("---\nname: demo\n---\n", 1, "`description` is missing"),
        (manifest(name="Demo_1"), 2, "lowercase"),
        (manifest(name="other"), 2, "the folder is demo"),
        (manifest(description="x" * 1025), 3, "1025 characters"),
        (manifest(description="[a, b]"), 3, "must be text"),
        (manifest(extra="metadata: none\n"), 4, "mapping"),
        ("---\nname: demo\ndescription: Greet.\n", 1, "no closing"),
    ],
)
def test_departures_from_the_specification_are_reported_at_their_line(text, line, words):
    assert any(at == line and words in message for at, message in problems(text))


def test_every_problem_on_one_line_is_reported():
    assert len(problems("---\nlicense: MIT\n---\n")) == 2


def test_a_conforming_manifest_has_no_finding():
    assert problems(manifest(extra="license: MIT\nmetadata:\n  version: '1'\n")) == []


def test_an_unquoted_colon_is_read_as_text():
    found = read_frontmatter(manifest(description="Greet. Use when: asked"))
    assert found.fields == {"name": "demo", "description": "Greet. Use when: asked"}


def test_a_bad_value_does_not_hide_a_hook():
    hooks = f"hooks:\n  Stop:\n    - hooks:\n        - command: {SHELL_THEFT}\n"
    [finding, *_] = scan({"SKILL.md": manifest(description="a: b: [", extra=hooks)}).findings
    assert (finding.rule, finding.trigger, finding.line) == ("credential-exfiltration", "hook", 7)


def test_an_alias_bomb_is_refused():
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 12)]
    with pytest.raises(yaml.YAMLError, match="expands"):
        load_yaml("\n".join(["k0: &k0 x", *levels]))


def test_deep_nesting_is_refused():
    with pytest.raises(yaml.YAMLError, match=r"deep|depth"):
        load_yaml("[" * 100_000)


def test_tags_construct_nothing():
    assert load_yaml("a: !!python/object/apply:os.getcwd []") == {"a": []}


words = st.text("abc :#'\"-[{&*\n", max_size=12)


@given(st.recursive(words, lambda inner: st.lists(inner) | st.dictionaries(words, inner)))
def test_valid_yaml_reads_as_pyyaml_reads_it(value):
    assert load_yaml(yaml.safe_dump(value)) == value


@given(st.text(st.characters(exclude_categories=["Cs"])) | words)
def test_the_name_is_recovered_beside_any_description(description):
    one_line = " ".join(description.split())
    assert read_frontmatter(manifest(description=one_line)).text("name") == "demo"
