"""Read one script."""

from __future__ import annotations

from skillhub.parse.graph.link import Linker
from skillhub.parse.graph.model import Script
from skillhub.parse.units import Text


def read_script(text: Text, linker: Linker) -> Script:
    return Script(text.document.path, text.document.language)
