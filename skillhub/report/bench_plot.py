"""Recall against false-positive rate, with a panel for each split."""

from __future__ import annotations

import warnings
from itertools import cycle
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, PercentFormatter

from skillhub.bench.results import Benchmark, Measured
from skillhub.errors import SkillhubError
from skillhub.report.bench_text import SPLIT_TITLES, short

# Okabe and Ito's colors, which color-blind readers can tell apart.
_COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_PEER_MARKERS = "sD^vP"
_VARIANT_LINES = ("--", ":", "-.")


def write_plot(benchmark: Benchmark, path: Path) -> None:
    corpus, splits = benchmark.corpus, benchmark.splits
    figure = Figure(figsize=(2.8 + 5 * len(splits), 4.6), dpi=150, layout="constrained")
    panels = figure.subplots(1, len(splits), sharey=True, squeeze=False)[0]
    # A logarithmic axis has no zero, so it is drawn at the left edge: half of one false alarm.
    floor = 0.5 / max(corpus.benign, 10)
    for axes, split in zip(panels, splits, strict=True):
        styles = zip(cycle(_COLORS), cycle(_PEER_MARKERS), cycle(_VARIANT_LINES))
        keys = [_draw(axes, measured, floor, *next(styles)) for measured in split.detectors]
        _frame(axes, SPLIT_TITLES[split.kind], floor)
    count = len(corpus.large_sources)
    panels[0].set_ylabel(f"Recall, mean over {count} sources" if count > 1 else "Recall")
    labels = [_label(measured, corpus.skills) for measured in splits[0].detectors]
    for label, face in (("at block", "gray"), ("at review or worse", "white")):
        keys.append(Line2D([], [], color="gray", marker="o", linestyle="", markerfacecolor=face))
        labels.append(label)
    legend = figure.legend(keys, labels, loc="outside right upper", frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)  # Dollar signs in a name would be read as a formula.
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure.savefig(path)
    except OSError as error:
        raise SkillhubError(f"cannot write {path}: {error.strerror}") from None


def _draw(
    axes: Axes, measured: Measured, floor: float, color: str, marker: str, dashes: Any
) -> Line2D:
    """Draw a detector as a curve, or a peer as points, and return its key for the legend."""
    line = {"detector": "-", "variant": dashes, "peer": ""}[measured.role]
    marker = {"detector": "o", "variant": "", "peer": marker}[measured.role]
    if line and measured.curve:
        rates, recalls = zip(*measured.curve, (1.0, 1.0), strict=True)
        width = 1.8 if marker else 1.0
        clipped = [max(rate, floor) for rate in rates]
        axes.step(clipped, recalls, where="post", color=color, linestyle=line, linewidth=width)
    for level, face in (("review", "white"), ("block", color)):
        rate, recall = measured.levels[level].false_positive_rate, measured.levels[level].recall
        if marker and rate and recall:
            x, y = max(rate.value, floor), recall.value
            axes.hlines(y, max(rate.low, floor), rate.high, color, linewidth=0.7)
            axes.vlines(x, recall.low, recall.high, color, linewidth=0.7)
            axes.plot(x, y, marker, color=color, markerfacecolor=face, clip_on=False, zorder=3)
    return Line2D([], [], color=color, linestyle=line, marker=marker)


def _frame(axes: Axes, title: str, floor: float) -> None:
    axes.set(title=title, xscale="log", xlim=(floor, 1), ylim=(0, 1.02))
    axes.set_xlabel("False-positive rate (zero is at the left edge)")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda rate, _: f"{100 * rate:g}%"))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(color="0.9")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)


def _label(measured: Measured, skills: int) -> str:
    sampled = f" ({measured.skills:,} skills)" if measured.skills < skills else ""
    return short(measured.name) + sampled
