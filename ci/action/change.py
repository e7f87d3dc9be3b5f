"""From the event that started the workflow to the commits that are compared."""

from __future__ import annotations

import re
import time
from dataclasses import dataclass
from typing import Any

from clone import Clone
from forge import ApiError, Forge
from job import annotate, variable

from skillhub.errors import SkillhubError

PULL_EVENTS = ("pull_request", "pull_request_target")
_WHOLE_EVENTS = ("schedule", "workflow_dispatch", "release")
_MERGE_PAUSES = (0, 0.25, 1, 2, 4, 8, 15, 30, 60)


class OutdatedError(SkillhubError):
    """The run no longer speaks for its pull request."""


@dataclass(frozen=True)
class Change:
    commit: str
    # None if the whole registry is scanned.
    base: str | None = None
    publisher: str | None = None
    # The commit that the submitter pushed, in a pull request.
    head: str | None = None


def fetch_change(name: str, event: Any, clone: Clone, forge: Forge) -> Change:
    if name in PULL_EVENTS:
        return _pull_request(event["pull_request"], clone, forge)
    if name == "merge_group":
        return _merge_group(event["merge_group"], clone, forge)
    if name == "push":
        return _push(event, clone, forge)
    if name in _WHOLE_EVENTS:
        return Change(clone.fetch(variable("GITHUB_SHA")))
    # On others, such as issue_comment, a scan of the default branch would pass for the change's.
    known = ", ".join((*PULL_EVENTS, "merge_group", "push", *_WHOLE_EVENTS))
    raise SkillhubError(f"the Action does not run on {name}, only on: {known}")


def check_current(current: Any, head: str) -> None:
    if current["head"]["sha"] != head:
        raise OutdatedError("the pull request has a newer commit, which gets a run of its own")
    # To pass here would leave a green check on a commit that was never scanned.
    if current["state"] != "open":
        raise OutdatedError("the pull request is closed")


def _pull_request(pull: Any, clone: Clone, forge: Forge) -> Change:
    """Scan what would be merged, against the base branch as it is now.

    GitHub makes the test merge in the background, so the one that the event names can be of an
    earlier push. In a second attempt at the job it would also hold an old policy.
    """
    number, head = pull["number"], pull["head"]["sha"]
    for pause in _MERGE_PAUSES:
        time.sleep(pause)
        try:
            current = forge.pull(number)
        except ApiError as error:
            hint = " (the job needs the permission pull-requests)" if error.is_refusal else ""
            raise SkillhubError(f"{error}{hint}") from None
        check_current(current, head)
        if current["mergeable"] is False:
            raise SkillhubError("the pull request conflicts with its base branch: resolve that")
        if current["mergeable"]:
            merge = clone.fetch(f"refs/pull/{number}/merge", depth=2)
            base, *merged = clone.parents(merge)
            if merged == [head]:
                return Change(merge, base, pull["user"]["login"], head)
    raise SkillhubError("GitHub has made no test merge of this commit yet: run the job again")


def _merge_group(group: Any, clone: Clone, forge: Forge) -> Change:
    # The event names no author, but the queue's branch names the pull request.
    queued = re.search(r"/pr-(\d+)-[0-9a-f]+$", group["head_ref"])
    publisher = forge.pull(int(queued[1]))["user"]["login"] if queued else None
    return Change(clone.fetch(group["head_sha"]), clone.fetch(group["base_sha"]), publisher)


def _push(event: Any, clone: Clone, forge: Forge) -> Change:
    commit = clone.fetch(variable("GITHUB_SHA"))
    # The first push of a branch or tag has only zeros before it.
    if not event["before"].strip("0"):
        return Change(commit)
    try:
        base = clone.fetch(event["before"])
    except SkillhubError:
        if not event.get("forced"):
            raise
        annotate("notice", "The commit before this forced push is gone: scanning every skill.")
        return Change(commit)
    # A merge is pushed by a maintainer, but belongs in the tier that its pull request had.
    try:
        authors = [pull["user"] for pull in forge.pulls_with(commit) if pull["merged_at"]]
    except ApiError as error:
        if not error.is_refusal:
            raise
        authors = []
    return Change(commit, base, (*authors, event["sender"])[0]["login"])
