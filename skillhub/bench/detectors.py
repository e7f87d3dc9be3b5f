"""The detectors that `--detector` can name."""

from __future__ import annotations

from collections.abc import Callable

from skillhub.bench.baseline import WordSvm
from skillhub.bench.detector import Detector, Resources
from skillhub.bench.installed import InstalledScan

# All of them run by default, and the first is the one that the others are compared with.
DETECTORS: dict[str, Callable[[Resources], Detector]] = {
    "scan": InstalledScan,
    "tfidf": WordSvm,
}
