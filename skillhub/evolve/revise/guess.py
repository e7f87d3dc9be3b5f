"""Which of some names a wrong one stands for, if only one can be meant."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable

from rapidfuzz.distance import OSA

from skillhub.plan.values import words_of

_LIKE, _CLEAR = 0.6, 0.12


def _likeness(wrong: str, name: str, strictly: bool) -> float:
    if "/" in wrong + name:
        wrong, name = (posixpath.splitext(posixpath.basename(path))[0] for path in (wrong, name))
    ours, theirs = words_of(wrong).split(), words_of(name).split()
    if not (ours and theirs):
        return 0.0
    if "".join(ours) == "".join(theirs) or sorted(ours) == sorted(theirs):
        return 1.0
    # A word more, or a word that is cut short.
    short, long = sorted((ours, theirs), key=lambda words: len("".join(words)))
    is_inside = all(any(w.startswith(word) for w in long) and word[2:] for word in short)
    is_inside &= not strictly
    similar = OSA.normalized_similarity("".join(ours), "".join(theirs))
    is_typo = OSA.distance("".join(ours), "".join(theirs)) <= 1 + (len(wrong) > 8) and wrong[3:]
    return max(
        0.95 * bool(is_typo), (0.7 + 0.1 * len(short) / len(long)) * bool(is_inside), similar - 0.15
    )


def meant(wrong: str, names: Iterable[str], strictly: bool = False) -> str | None:
    """`strictly` allows only a slip of the pen: in code, a longer name is another variable."""
    others = set(names) - {wrong}
    ranked = sorted(((_likeness(wrong, name, strictly), name) for name in others), reverse=True)
    if (
        ranked
        and ranked[0][0] >= _LIKE
        and (not ranked[1:] or ranked[0][0] - ranked[1][0] >= _CLEAR)
    ):
        return ranked[0][1]
    return None
