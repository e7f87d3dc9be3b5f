import random

import pytest
from catalogs import add_skill, new_catalog, row_of

from skillhub.catalog.families.grouping import regroup


def prose(seed, count=150):
    choose = random.Random(seed)
    return " ".join("".join(choose.choices("abcdefgh", k=6)) for _ in range(count))


@pytest.fixture
def catalog(tmp_path):
    with new_catalog(tmp_path / "catalog.db") as catalog:
        yield catalog


def flags(catalog):
    with catalog.transaction():
        regroup(catalog)
    return [tuple(row) for row in catalog.rows("SELECT skill_id, kind, related_id FROM flags")]


def test_copies_form_a_family_around_the_most_popular(catalog):
    copy = add_skill(catalog, "notes", body=prose(1) + " One more line.", publisher="bob")
    original = add_skill(catalog, "notes", body=prose(1), stars=500)
    other = add_skill(catalog, "notes", body=prose(2), publisher="carol")
    assert flags(catalog) == []
    assert [tuple(row) for row in catalog.rows("SELECT * FROM families")] == [
        (copy, "notes", 2, 2, original, "it is the most popular")
    ]
    assert row_of(catalog, other)["family_id"] is None
    add_skill(catalog, "notes", body=prose(3), publisher="bob")
    flags(catalog)
    assert catalog.rows("SELECT * FROM families") == []
    assert row_of(catalog, copy)["is_original"]


def test_a_copy_that_adds_a_risky_capability_is_queued_though_it_came_first(catalog):
    ping = {"up.sh": "curl https://ping.example/up\n"}
    copy = add_skill(catalog, "notes", body=prose(1), files=ping, publisher="bob")
    original = add_skill(catalog, "notes", body=prose(1))
    assert flags(catalog) == [(copy, "adds-capabilities", original)]
    assert row_of(catalog, copy)["pending"] and "ping.example" in row_of(catalog, copy)["reason"]
    add_skill(catalog, "notes", body=prose(1), publisher="bob")
    assert flags(catalog) == [] and not row_of(catalog, copy)["pending"]


@pytest.mark.parametrize(
    ("name", "publisher", "is_flagged"),
    [
        ("slide-makr", "bob", True),
        ("s1ide-maker", "bob", True),
        ("slide-mаker", "bob", True),
        ("silde-maker", "bob", True),
        ("slide-maker", "brlghtworks", True),
        ("slide-maker", "bob", False),
        ("slide-makers", "bob", False),
        ("slide-maker2", "bob", False),
        ("slide-makr", "brightworks", False),
        ("slide-viewer", "bob", False),
    ],
)
def test_look_alikes(catalog, name, publisher, is_flagged):
    model = add_skill(catalog, "slide-maker", body=prose(1), publisher="brightworks", stars=900)
    stars = 900 if publisher == "brightworks" else 3
    suspect = add_skill(catalog, name, body=prose(2), publisher=publisher, stars=stars)
    assert flags(catalog) == [(suspect, "look-alike", model)] * is_flagged


def test_skills_stamped_from_one_template_are_flagged_but_not_queued(catalog):
    add_skill(catalog, "unlike", body=prose(9))
    for n in range(10):
        name = prose(100 + n, 1)
        body = " ".join(f"{prose(part, 3)} {name}" for part in range(40))
        add_skill(catalog, name, body=body)
        assert len(flags(catalog)) == (10 if n == 9 else 0)
    assert catalog.value("SELECT count(*) FROM skills WHERE pending") == 0
