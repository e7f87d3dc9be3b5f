"""Our own pages. Each is a function from a `Visit` to a template and its values."""

from collections.abc import Callable

from skillhub.web.pages import diff, file, listing, overview, skill, sources
from skillhub.web.pages.model import Page, Visit

_SKILL = r"/skills/(?P<skill>[0-9]+)"
ROUTES: dict[str, Callable[[Visit], Page]] = {
    "/": overview.overview,
    "/skills": listing.skills,
    "/queue": listing.queue,
    "/sources": sources.sources,
    "/questions": overview.questions,
    _SKILL: skill.skill,
    f"{_SKILL}/file": file.file,
    f"{_SKILL}/diff": diff.diff,
}
