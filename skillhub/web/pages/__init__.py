"""Our own pages. Each is a function from a `Visit` to a template and its values."""

from collections.abc import Callable

from skillhub.web.pages import diff, file, listing, overview, skill, sources, tasks
from skillhub.web.pages.model import Page, Visit

_SKILL = r"/skills/(?P<skill>[0-9]+)"
ROUTES: dict[str, Callable[[Visit], Page]] = {
    "/": overview.overview,
    "/skills": listing.skills,
    "/queue": listing.queue,
    "/tasks": tasks.tasks,
    r"/tasks/(?P<task>[0-9]+)": tasks.task,
    "/sources": sources.sources,
    "/questions": overview.questions,
    _SKILL: skill.skill,
    f"{_SKILL}/file": file.file,
    f"{_SKILL}/diff": diff.diff,
}
