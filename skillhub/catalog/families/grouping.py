"""Work out every family and flag, and write what has changed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from skillhub.catalog import trust
from skillhub.catalog.families.look_alikes import look_alikes
from skillhub.catalog.families.members import Flag, Member, members_of
from skillhub.catalog.families.similarity import WIDTH, Judge, groups_of, jaccard
from skillhub.catalog.store import Catalog
from skillhub.registry.updates.gains import is_risky
from skillhub.scan.results import Capability, Verdict
from skillhub.skill.duplicates import are_copies

_TEMPLATE_JACCARD, _LEAST_STAMPED = 0.6, 10
_MOST_GAINS_NAMED = 4


def regroup(catalog: Catalog) -> None:
    """Call it in a transaction."""
    members = members_of(catalog)
    families = [_ordered(catalog, group) for group in _copies(members) if len(group) > 1]
    _write_families(catalog, members, families)
    copied = {family[0].id: len({m.publisher for m in family}) for family, _ in families}
    flags = {*look_alikes(members, copied), *_stamped(members)}
    flags.update(flag for family, _ in families for flag in _additions(catalog, family))
    known = set(map(Flag._make, catalog.connection.execute("SELECT * FROM flags")))
    for flag in known - flags:
        catalog.execute("DELETE FROM flags WHERE skill_id = ? AND kind = ?", *flag[:2])
    for flag in sorted(flags - known):
        catalog.insert("flags", **flag._asdict())
    trust.refresh(catalog, sorted({f.skill_id for f in known ^ flags if f.kind != "template"}))


def _copies(members: list[Member]) -> list[list[Member]]:
    sketched = [member for member in members if member.wording]
    sizes = np.array([member.size for member in sketched])
    groups = _grouped(
        sketched,
        [member.wording for member in sketched],
        lambda index, left, right: are_copies(index, sizes[left], sizes[right]),
    )
    wordless = defaultdict(list)
    for member in (member for member in members if not member.wording):
        wordless[member.digest].append(member)
    return [*groups, *wordless.values()]


def _grouped(members: list[Member], sketches: list[bytes], judge: Judge) -> list[list[Member]]:
    hashes = np.frombuffer(b"".join(sketches), "<u2").reshape(-1, WIDTH)
    groups = defaultdict(list)
    for member, group in zip(members, groups_of(hashes, judge).tolist(), strict=True):
        groups[group].append(member)
    return list(groups.values())


def _ordered(catalog: Catalog, family: list[Member]) -> tuple[list[Member], str]:
    """With the likely original first, and the sign that told it from the last of its rivals."""
    count = "SELECT count(*) FROM capabilities WHERE version_id = ?"
    signs: dict[str, Callable[[Member], Any]] = {
        "it is the most popular": lambda m: -m.popularity,
        "its repository or listing is the oldest": lambda m: m.created_at or "~",
        "the catalog had it first": lambda m: m.first_seen_at[:10],
        "the others have worse verdicts": lambda m: Verdict(m.verdict or "block").rank,
        "the others can do more": lambda m: catalog.value(count, m.version_id),
        "nothing tells them apart, and it was crawled first": lambda m: m.id,
    }
    rivals = family
    for evidence, sign in signs.items():
        values = [sign(member) for member in rivals]
        best = min(values)
        rivals = [member for member, value in zip(rivals, values, strict=True) if value == best]
        if len(rivals) == 1:
            return sorted(family, key=lambda member: member is not rivals[0]), evidence
    raise AssertionError("ids are unique")


def _write_families(
    catalog: Catalog, members: list[Member], families: list[tuple[list[Member], str]]
) -> None:
    known = {row[0]: row for row in catalog.connection.execute("SELECT * FROM families")}
    places: dict[int, tuple[int, bool]] = {}
    for family, evidence in families:
        number, original = min(member.id for member in family), family[0]
        publishers = len({member.publisher for member in family})
        row = number, original.name, len(family), publishers, original.id, evidence
        if known.pop(number, None) != row:
            catalog.execute("INSERT OR REPLACE INTO families VALUES (?, ?, ?, ?, ?, ?)", *row)
        places |= {member.id: (number, member is original) for member in family}
    for member in members:
        if (place := places.get(member.id, (None, True))) != (member.family_id, member.is_original):
            sql = "UPDATE skills SET family_id = ?, is_original = ? WHERE id = ?"
            catalog.execute(sql, *place, member.id)
    for number in known:
        catalog.execute("DELETE FROM families WHERE id = ?", number)


def _additions(catalog: Catalog, family: list[Member]) -> Iterator[Flag]:
    """Another publisher's copies that can do something risky that the original cannot."""
    original = family[0]
    before = _capabilities(catalog, original)
    known = {(capability.kind, capability.target) for capability in before}
    for copy in family[1:]:
        is_direct = are_copies(jaccard(copy.wording, original.wording), copy.size, original.size)
        if copy.publisher == original.publisher or not is_direct:
            continue
        gains = [
            f"{c.kind} {c.target}"
            for c in _capabilities(catalog, copy)
            if (c.kind, c.target) not in known and is_risky(c, before)
        ]
        if gains:
            rest = " and more" * (len(gains) > _MOST_GAINS_NAMED)
            added = ", ".join(gains[:_MOST_GAINS_NAMED]) + rest
            evidence = f"it is a copy of {original.label} that adds {added}"
            yield Flag(copy.id, "adds-capabilities", original.id, evidence)


def _capabilities(catalog: Catalog, member: Member) -> list[Capability]:
    """Of its plugin's, only the hooks: the rest is not the copy's doing."""
    sql = (
        "SELECT kind, target, disclosed FROM capabilities"
        " WHERE version_id = ? AND (kind = 'hook' OR file NOT LIKE '../%')"
    )
    rows = catalog.rows(sql, member.version_id)
    return [Capability(kind, target, bool(disclosed), ()) for kind, target, disclosed in rows]


def _stamped(members: list[Member]) -> Iterator[Flag]:
    sketched = [member for member in members if member.template]
    templates = [member.template for member in sketched]
    for group in _grouped(sketched, templates, lambda index, *_: index >= _TEMPLATE_JACCARD):
        # Copies of one skill share its name, and are a family.
        if (names := len({member.name for member in group})) >= _LEAST_STAMPED:
            first = min(member.id for member in group)
            evidence = f"{names:,} skills share its text, apart from names, hosts and numbers"
            yield from (Flag(member.id, "template", first, evidence) for member in group)
