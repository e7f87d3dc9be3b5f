import pytest

from skillhub.registry.policy.matching import capability_standing, host_standing, tier_of
from skillhub.registry.policy.schema import Lists, Tier

HOSTS = Lists(
    allow=("Forge.example", "*.cdn.example", "ok.paste.example", "::1"),
    deny=("uploads.forge.example", "paste.example", "bücher.example"),
)


@pytest.mark.parametrize(
    ("host", "standing"),
    [
        ("forge.example", "allow"),
        ("api.forge.example", "allow"),
        ("notforge.example", None),
        ("forge.example.evil.example", None),
        ("a.uploads.forge.example", "deny"),
        ("ok.paste.example", "allow"),
        ("cdn.example", None),
        ("a.cdn.example", "allow"),
        ("xn--bcher-kva.example", "deny"),
        ("0:0:0:0:0:0:0:1", "allow"),
    ],
)
def test_the_most_specific_host_decides(host, standing):
    assert host_standing(HOSTS, host) == standing


def test_only_the_star_is_special_in_a_capability():
    lists = Lists(allow=("permission:Bash([a]?:*)",), deny=("permission",))
    targets = ("Bash([a]?:x)", "Bash(ab:x)")
    assert [capability_standing(lists, "permission", t) for t in targets] == ["allow", "deny"]
    assert capability_standing(lists, "program", "permission") is None


TIERS = (
    Tier(name="nobody", publishers=()),
    Tier(name="both", paths=("./skills/official/",), publishers=("@Bot",)),
    Tier(name="vendor", paths=("vendor/*/skills", "docs/**/samples")),
    Tier(name="staff", publishers=("bot", "")),
)


@pytest.mark.parametrize(
    ("path", "publisher", "name"),
    [
        ("skills/official/a", "BOT", "both"),
        ("skills/official/a", "bot2", None),
        ("skills/official/a", None, None),
        ("skills/official/a", "", None),
        ("skills/official-too/a", "bot", "staff"),
        ("vendor/x/skills/a", None, "vendor"),
        ("vendor/x/y/skills/a", None, None),
        ("mine/vendor/x/skills/a", None, None),
        ("docs/samples", None, "vendor"),
        ("docs/a/b/samples/c", None, "vendor"),
    ],
)
def test_the_first_tier_that_fits(path, publisher, name):
    assert getattr(tier_of(TIERS, path, publisher), "name", None) == name
