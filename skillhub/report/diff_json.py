"""The JSON form of `skillhub diff`. Its fields are described in docs/changes.md."""

import json
from dataclasses import asdict
from typing import Any, TextIO

from skillhub import __version__
from skillhub.registry.updates.versions import Change, Difference

SCHEMA_VERSION = 1


def write_diff_json(difference: Difference, stream: TextIO) -> None:
    report = {
        "schema_version": SCHEMA_VERSION,
        "tool_version": __version__,
        "old": difference.old,
        "new": difference.new,
        "failed": difference.failed,
        "skills": [_skill(change) for change in difference.changes],
        "removed": difference.removed,
    }
    # CI logs obey "##[" anywhere in a line.
    stream.write(json.dumps(report, default=asdict).replace("##", "#\\u0023") + "\n")


def _skill(change: Change) -> dict[str, Any]:
    result = change.result
    return {
        "path": result.path,
        "name": result.name,
        "digest": result.digest,
        "verdict": result.verdict,
        "failed": change.fails,
        "update": change.update,
        "new_findings": change.new_findings,
        "gaps": result.gaps,
    }
