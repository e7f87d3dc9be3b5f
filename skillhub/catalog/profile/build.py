"""Join the parts of a profile."""

from __future__ import annotations

from collections.abc import Sequence

from skillhub.catalog.profile.category import category_of
from skillhub.catalog.profile.model import Need, SkillProfile
from skillhub.catalog.profile.needs import need_claims, signs_of_needs
from skillhub.catalog.profile.quality import description_of, quality_claims, score_of, tokens_in
from skillhub.catalog.profile.sources import Sources
from skillhub.catalog.profile.verifiability import verifiability
from skillhub.parse.reveal import reveal
from skillhub.parse.units import Text
from skillhub.scan.results import SkillResult
from skillhub.skill.contents import read_contents
from skillhub.skill.limits import Limits
from skillhub.skill.model import Skill


def build_profile(skill: Skill, texts: Sequence[Text], result: SkillResult) -> SkillProfile:
    sources = Sources(skill, texts or reveal(read_contents(skill, Limits())).texts)
    signs = signs_of_needs(sources, result)
    needs = need_claims(sources, signs)
    load_tokens = tokens_in(sources.manifest.data[sources.body_start :].decode(errors="ignore"))
    problems = quality_claims(sources, load_tokens)
    verifiable, reasons = verifiability(sources, signs, needs)
    category, words = category_of(sources)
    return SkillProfile(
        category=category,
        quality=score_of(problems),
        verifiable=verifiable.value,
        offline=not any(claim.kind == Need.NETWORK for claim in needs),
        list_tokens=tokens_in(f"{skill.name}: {description_of(sources)}"),
        load_tokens=load_tokens,
        claims=(*needs, *problems, *reasons, *words),
    )
