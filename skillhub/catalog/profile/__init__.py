"""A skill's needs, quality, verifiability and category, each claim with its evidence."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from skillhub.catalog.profile.model import Claim, SkillProfile

if TYPE_CHECKING:
    from skillhub.parse.units import Text
    from skillhub.scan.results import SkillResult
    from skillhub.skill.model import Skill

__all__ = ["Claim", "SkillProfile", "profile_of"]


def profile_of(skill: Skill, texts: Sequence[Text], result: SkillResult) -> SkillProfile:
    """`texts` are those of the scan. Without them, the skill is read again."""
    # Those who only read a profile do not pay for the parsers.
    from skillhub.catalog.profile.build import build_profile

    return build_profile(skill, texts, result)
