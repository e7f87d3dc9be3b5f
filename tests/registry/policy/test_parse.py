import re
from datetime import date

import pytest
from builders import ROOT

from skillhub.errors import SkillhubError
from skillhub.registry.policy.parse import parse_policy
from skillhub.registry.policy.schema import Accept, LimitSettings, Settings, Tier
from skillhub.skill.limits import Limits

MANUAL = (ROOT / "docs/policy.md").read_text(encoding="utf-8")
ACCEPT = f'[[accept]]\nskill = "a"\nfingerprint = "{"0" * 32}"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('fail_on = "block"', "unknown key `fail_on`. Did you mean `fail-on`?"),
        ("[licences]", "Did you mean `licenses`?"),
        ("[hosts]\nallowed = []", "unknown key `allowed` in hosts. Did you mean `allow`?"),
        ('[[tier]]\nname = "a"\npublisher = []', "in tier[0]. Did you mean `publishers`?"),
        ("[limits]\nzzz = 1", "choose from file-mib"),
        ('[hosts]\nfail-on = "block"', "move it above the first [table]"),
        ('[overrides]\nfail-on = "block"', "move it above the first [table]"),
        ('fail-on = "Block"', "fail-on cannot be `Block`. Did you mean `block`?"),
        ("overrides.learned = false", "overrides.learned cannot be `False`; choose from"),
        ('[rules]\nlearned = "off"', "Severities go under [overrides]"),
        ('[tier]\nname = "a"', "write [[tier]]"),
        ('fail-on-gain = "no"', "fail-on-gain: expected `bool`, got `str`"),
        ('hosts.deny = "a.example"', "hosts.deny: expected `array`, got `str`"),
        ('hosts.deny = ["https://a.example/x"]', "write `a.example` if you mean all of it"),
        ('hosts.deny = ["a.example, b.example"]', "is not a host name"),
        ('hosts = {allow = ["A.example"], deny = ["a.example."]}', "both allowed and denied"),
        ('capabilities.deny = ["hooks"]', "Did you mean `hook`?"),
        ('capabilities.deny = ["host:a.example"]', "belongs under [hosts]"),
        ('licenses.allow = ["Apache 2"]', "Did you mean `Apache-2.0`?"),
        ("limits.seconds = 0", "limits.seconds: expected `float` > 0"),
        ("limits.seconds = nan", "limits.seconds"),
        ("version = 2\nnew-key = 1", "policy format 2 needs a newer skillhub"),
        ("fail-on = block", "invalid TOML: Invalid value (at line 1"),
        ('weights = "m"\nrules-only = true', "exclude each other"),
        (ACCEPT, "accept[0]: missing key `reason`"),
        (ACCEPT + 'reason = " "', "the reason is empty"),
        (ACCEPT + 'reason = "r"\nexpires = "01/02/2030"', "write a date as YYYY-MM-DD"),
        (ACCEPT.replace("000", "*") + 'reason = "r"', "32 hex digits"),
        ('[[tier]]\nname = "a"\nfail-on = "never"', "no tier lowers a block"),
        ('[[tier]]\nname = "a"\n[[tier]]\nname = "b"', "never reached"),
        ('[[tier]]\nname = "a"\npaths = []\n[[tier]]\nname = "a"', "a name of its own"),
        (
            'capabilities.deny = ["hook"]\n[[tier]]\nname = "a"\ncapabilities.allow = ["hook"]',
            "the top level denies `hook`",
        ),
        (
            'licenses.allow = ["MIT"]\n[[tier]]\nname = "a"\nlicenses.allow = ["ISC"]',
            "the top level denies `ISC`",
        ),
    ],
)
def test_a_mistake_is_refused_and_named(text, message):
    with pytest.raises(SkillhubError, match=r"^skillhub\.toml: ") as refusal:
        parse_policy("skillhub.toml", text.encode())
    assert message in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("day", ["2030-02-01", '"2030-02-01"'])
def test_it_reads_as_any_editor_saves_it(encoding, day):
    text = f'{ACCEPT}reason = "café"\nexpires = {day}\n'.replace("\n", "\r\n")
    [accept] = parse_policy("p", text.encode(encoding)).accept
    assert (accept.reason, accept.expires) == ("café", date(2030, 2, 1))


def test_the_default_limits_are_the_scans():
    assert parse_policy("p", b"[limits]").limits.as_limits() == Limits()


def test_the_manual_names_every_key():
    keys = {k for s in (Settings, Tier, Accept, LimitSettings) for k in s.__struct_encode_fields__}
    assert {key for key in keys if f"`{key}`" not in MANUAL} == {"rule"}
    assert '\nrule = "' in MANUAL


def test_the_manuals_examples_work(registry):
    registry.policy("".join(re.findall(r"(?s)```toml\n(.*?)```", MANUAL)))
    result = registry.write({"a/SKILL.md": "---\nname: a\n---\nGreet.\n"}).only()
    assert (result["verdict"], result["tier"]) == ("pass", "community")
