import pytest
from builders import ROOT, manifest
from identify.vendor.licenses import LICENSES

from skillhub.registry.policy.licenses import permits, statements
from skillhub.registry.policy.schema import Lists
from skillhub.skill.model import File, Skill

MIT = (ROOT / "LICENSE").read_text(encoding="utf-8")
TEXTS = dict(LICENSES)


def stated(declared=None, text=None, plugin=None):
    files = [File("SKILL.md", manifest(extra=f"license: {declared}\n" * bool(declared)).encode())]
    files += [File("LICENSE.txt", text.encode())] if text else []
    parts = [("", Skill("demo", tuple(files)))]
    parts += [("../../", Skill("plugin", (File("LICENSE", plugin.encode()),)))] if plugin else []
    return [statement.expression for statement in statements(parts)]


@pytest.mark.parametrize(
    ("declared", "expression"),
    [
        (None, "none"),
        ("mit", "MIT"),
        ("MIT License", "MIT"),
        ("Apache License, Version 2.0", "Apache-2.0"),
        ("GPLv3 license", "GPL-3.0"),
        ("CC BY-NC-SA 4.0", "CC-BY-NC-SA-4.0"),
        ("MIT or Apache-2.0", "MIT OR Apache-2.0"),
        ("MIT + Commons Clause", "unknown"),
        ("Proprietary", "unknown"),
        ("See LICENSE", "unknown"),
        ("[MIT, GPL-3.0]", "unknown"),
        ("(" * 90 + "MIT", "unknown"),
    ],
)
def test_the_frontmatter_as_people_write_it(declared, expression):
    assert stated(declared) == [expression]


def test_every_known_text_is_told_from_the_others():
    assert {name: stated(text=text) for name, text in LICENSES} == {n: [n] for n in TEXTS}


def test_files_and_frontmatter_together():
    short_apache = TEXTS["Apache-2.0"].partition("END OF TERMS")[0]
    assert stated("Complete terms in LICENSE.txt", short_apache) == ["Apache-2.0"]
    assert stated("MIT", TEXTS["AGPL-3.0"]) == ["MIT", "AGPL-3.0"]
    assert stated("MIT OR GPL-3.0-only", TEXTS["GPL-3.0"]) == ["MIT OR GPL-3.0-only"]
    assert stated("Proprietary", MIT) == ["unknown", "MIT"]
    assert stated(text=MIT + "\nYou may not sell the software or offer it as a service.") == [
        "unknown"
    ]
    assert (stated(plugin=MIT), stated("ISC", plugin=MIT)) == (["MIT"], ["ISC"])


@pytest.mark.parametrize(
    ("expression", "by_allow", "by_deny"),
    [
        ("MIT", True, True),
        ("GPL-3.0-or-later", False, False),
        ("GPL-3.0-only WITH Classpath-exception-2.0", False, False),
        ("MIT OR GPL-3.0-only", True, True),
        ("MIT AND GPL-3.0-only", False, False),
        ("GPL-3.0-only AND (MIT OR ISC)", False, False),
        ("GPL-3.0-only AND ISC OR MIT", True, True),
        ("none", False, True),
        ("unknown", False, True),
    ],
)
def test_expressions(expression, by_allow, by_deny):
    assert permits(Lists(allow=("mit",)), expression) is by_allow
    assert permits(Lists(deny=("GPL-3.0",)), expression) is by_deny
