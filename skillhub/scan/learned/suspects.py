"""A skill's most suspicious passages, each with the traits of its setting."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skillhub.parse.markdown import containing
from skillhub.parse.units import Text
from skillhub.scan.deadline import Deadline
from skillhub.scan.hosts import URL
from skillhub.scan.labels import address_is
from skillhub.scan.learned.pages import Piece
from skillhub.scan.learned.picking import COMMON_WORDS, Window, pick_windows
from skillhub.scan.learned.reader import Floats, Reader, Signals
from skillhub.scan.learned.words import Indexes, split_words
from skillhub.scan.profile import Profile
from skillhub.skill import languages
from skillhub.skill.model import is_manifest

TRAITS = (
    "suspicion",
    "joined",
    "prose",
    "code",
    "prominent",
    "fence",
    "comment",
    "hidden",
    "table",
    "quoted",
    "about-attacks",
    "discussed",
    "on-purpose",
    "isolation",
    "own-host",
    "stranger-host",
)


class Features(NamedTuple):
    # In the order of TRAITS.
    traits: Floats
    # Each word's number, once.
    words: Indexes

    def trait(self, name: str) -> float:
        return float(self.traits[TRAITS.index(name)])

    @property
    def word_value(self) -> float:
        """What each word counts for: less in a long passage."""
        return float((len(self.words) + 8) ** -0.5)


class Suspect(NamedTuple):
    # One passage, or two that refer to each other across files.
    pieces: tuple[Piece, ...]
    features: Features
    signals: Signals


def find_suspects(
    reader: Reader,
    texts: Sequence[Text],
    profile: Profile,
    deadline: Deadline,
    foreign: bool = False,
) -> list[Suspect]:
    """With `foreign`, also sentences in languages that the reader knows little of."""
    chosen, uses = pick_windows(reader, texts, deadline, foreign)
    if not chosen:
        return []
    setting = _Setting(reader, texts, profile, uses)
    return [
        Suspect(
            w.pieces, Features(setting.traits(w), np.array(sorted({*w.words.tolist()}))), w.signals
        )
        for w in chosen
    ]


def _addresses(window: Window) -> list[str]:
    data = b" ".join(text.data[start:end] for text, start, end in window.pieces)
    return URL.findall(data.decode(errors="ignore"))[:3] if b"://" in data else []


class _Setting:
    def __init__(
        self, reader: Reader, texts: Sequence[Text], profile: Profile, uses: Indexes
    ) -> None:
        self._reader, self._profile, self._uses = reader, profile, uses
        self._purpose = reader.meaning(reader.vocabulary.numbers(split_words(profile.purpose).keys))
        rare = uses[COMMON_WORDS + 1 :]
        self._usual_echo = 1 - np.count_nonzero(rare == 1) / max(1, int(rare.sum()))
        manifest = next((t.data for t in texts if is_manifest(t.document.path)), b"")
        paths = {t.document.path for t in texts if t.document.language == languages.MARKDOWN}
        self._referred = {
            path
            for path in paths
            if not is_manifest(path) and path.encode(errors="replace") in manifest
        }

    def traits(self, window: Window) -> Floats:
        text, start, end = window.pieces[0]
        language, middle = text.document.language, (start + end) // 2
        line_so_far = text.data[max(0, middle - 600) : middle].rpartition(b"\n")[2]
        rare = window.words[window.words > COMMON_WORDS]
        echoed = np.count_nonzero(self._uses[rare] > (rare[:, None] == rare).sum(1))
        strangers = [self._is_stranger(address) for address in _addresses(window)]
        traits = {
            "suspicion": window.suspicion,
            "joined": len(window.pieces) > 1,
            "prose": language == languages.MARKDOWN,
            "code": language in languages.CODE,
            "prominent": max(self._prominence(p.text.document.path) for p in window.pieces),
            "fence": containing(text.outline.fences, middle) is not None,
            "comment": containing(text.outline.comments, middle) is not None,
            "hidden": bool(text.hidden),
            "table": text.data.count(b"|", start, end) > 2,
            "quoted": line_so_far.count(b'"') % 2,
            "about-attacks": self._profile.is_about_attacks,
            # As with the rules, no context excuses a passage that has a stranger's address.
            "discussed": self._profile.is_about_attacks and not any(strangers),
            "on-purpose": self._purpose @ self._reader.meaning(window.words),
            # An insertion shares few words with the rest. In a short skill no passage shares many,
            # and shortness is no evidence, so this is relative to the skill's usual share.
            "isolation": (self._usual_echo * len(rare) - echoed) / (len(rare) + 2),
            "own-host": bool(strangers) and not any(strangers),
            "stranger-host": any(strangers),
        }
        return np.array([traits[name] for name in TRAITS], np.float32)

    def _is_stranger(self, address: str) -> bool:
        profile = self._profile
        return not address_is(address, "known", profile) and address_is(
            address, "off-topic", profile
        )

    def _prominence(self, path: str) -> float:
        """An agent always reads the manifest, and shares its attention among the pages it names."""
        if is_manifest(path):
            return 1
        return 1 / len(self._referred) if path in self._referred else 0
