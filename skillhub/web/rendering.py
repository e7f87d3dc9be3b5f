"""The templates of our own pages."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2
from markupsafe import Markup, escape

from skillhub.report import timeline, wording
from skillhub.web.text import marked, spelled_out, without_secrets

# Not "templates", which Datasette would offer to every instance in the process.
TEMPLATES = Path(__file__).with_name("html")


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def as_text(value: object) -> object:
    """For Datasette's templates, whose values were redacted as they were read."""
    if not isinstance(value, str):
        return value
    return Markup(spelled_out(value)) if isinstance(value, Markup) else spelled_out(value)


def address(path: str, /, **arguments: object) -> Markup:
    given = {name: value for name, value in arguments.items() if value not in (None, "")}
    return escape(f"{path}?{urlencode(given, errors='backslashreplace')}" if given else path)


def _shown(value: object) -> Markup:
    """Every value in our pages passes through here."""
    if isinstance(value, Markup):
        return value
    return escape(spelled_out(without_secrets("" if value is None else str(value))))


def _shortened(text: str, longest: int) -> str:
    # Redacted first: half of a secret would not be recognized.
    text = without_secrets(text)
    return text if len(text) <= longest else f"{text[:longest].rstrip()}…"


def _size(count: int) -> str:
    if count < 1000:
        return f"{count} B"
    return f"{count / 1e3:.1f} kB" if count < 1e6 else f"{count / 1e6:.1f} MB"


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        finalize=_shown,
        undefined=jinja2.StrictUndefined,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {"address": address, "timeline": timeline, "wording": wording}
    environment.filters |= {
        "counted": wording.counted,
        "marked": marked,
        "number": "{:,}".format,
        "shortened": _shortened,
        "size": _size,
    }
    return environment
