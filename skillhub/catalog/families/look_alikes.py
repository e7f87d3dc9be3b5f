"""Find skills that are named to be mistaken for a popular one."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache

from rapidfuzz.distance import OSA

from skillhub.catalog.families.members import Flag, Member
from skillhub.parse.invisible import TO_LATIN

# Popular is this many stars, or copies by this many publishers.
_LEAST_STARS, _LEAST_PUBLISHERS = 100, 4
_STARS_RATIO = 10
# Shorter names are often one letter apart by chance.
_SHORTEST, _LONGEST = 7, 64
_SAME_SHAPE = str.maketrans("01i5", "olls")


def look_alikes(members: list[Member], copied: Mapping[int, int]) -> Iterator[Flag]:
    """`copied` has the number of publishers in each original's family."""
    popular = [
        m
        for m in members
        if m.popularity >= _LEAST_STARS or copied.get(m.id, 0) >= _LEAST_PUBLISHERS
    ]
    # The best known of each name stands for it.
    by_name = {m.name: m for m in sorted(popular, key=lambda m: (m.popularity, -m.id))}
    index = defaultdict(list)
    for model in by_name.values():
        for key in _with_a_letter_less(_shape(model.name)):
            index[key].append(model)
    for member in members if index else ():
        near = {
            m.id: m for key in _with_a_letter_less(_shape(member.name)) for m in index.get(key, ())
        }
        for model in sorted(near.values(), key=lambda m: (-m.popularity, m.id)):
            is_lesser = member.popularity * _STARS_RATIO <= model.popularity
            is_lesser &= copied.get(member.id, 0) < _LEAST_PUBLISHERS
            if is_lesser and (how := _likeness(member, model, member.name in by_name)):
                yield Flag(member.id, "look-alike", model.id, f"{how} {model.label}")
                break


def _likeness(member: Member, model: Member, has_known_name: bool) -> str:
    if member.publisher == model.publisher:
        return ""
    if _plain(member.name) == _plain(model.name):
        # Many publishers have a `code-review`. It misleads only under a like account.
        owners = (m.publisher.partition("@")[0] for m in (member, model))
        return "its publisher is named like that of" if _is_like(*owners) else ""
    is_like = not has_known_name and _is_like(member.name, model.name)
    return "its name is easily mistaken for" if is_like else ""


def _is_like(one: str, other: str) -> bool:
    if _plain(one) == _plain(other):
        return False
    if _shape(one) == _shape(other):
        return True
    # A plural, an agent noun or another version number is an honest difference.
    stems = {re.sub(r"\d+|(?<=e)r?s?\d*$|s\d*$", "", _plain(name)) for name in (one, other)}
    shapes = _shape(one), _shape(other)
    return len(stems) > 1 and min(map(len, shapes)) >= _SHORTEST and OSA.distance(*shapes) == 1


def _plain(name: str) -> str:
    return re.sub(r"[-_ .]", "", name.lower())


@lru_cache(4096)
def _shape(name: str) -> str:
    """The same for names that read alike."""
    letters = unicodedata.normalize("NFKD", name[:_LONGEST].translate(TO_LATIN)).lower()
    letters = "".join(filter(str.isalnum, letters))
    return letters.replace("rn", "m").replace("vv", "w").translate(_SAME_SHAPE)


def _with_a_letter_less(shape: str) -> set[str]:
    return {shape, *(shape[:n] + shape[n + 1 :] for n in range(len(shape)))}
