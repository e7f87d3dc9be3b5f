"""The detectors that `--detector` can name."""

from __future__ import annotations

from collections.abc import Callable

from skillhub.bench.baseline import WordSvm
from skillhub.bench.detector import Detector, Resources
from skillhub.bench.scan import InstalledScan, RefittedScan

DETECTORS: dict[str, Callable[[Resources], Detector]] = {
    "scan": RefittedScan,
    "installed": InstalledScan,
    "tfidf": WordSvm,
}
# The first is the one that the others are compared with.
USUAL = ("scan", "tfidf")
