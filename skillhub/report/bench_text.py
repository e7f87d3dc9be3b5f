"""The benchmark's terminal report. For each split the details come first, the headline last."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TextIO

from skillhub.bench.detector import LEVELS
from skillhub.bench.results import Benchmark, CorpusSummary, Estimate, Loss, Slice, SplitResult
from skillhub.learn.splits import LARGE_SOURCE
from skillhub.report.safe_text import inert

SPLIT_TITLES = {
    "random": "Random split",
    "family": "Whole families left out",
    "source": "Whole sources left out",
}
_SLICE_TITLES = {
    "source": "By source",
    "category": "By category",
    "origin": "Wild or not",
    "apart": "Kept apart from all other figures",
}
_WIDEST_NAME, _MOST_CAUSES = 44, 10


def write_text(benchmark: Benchmark, stream: TextIO) -> None:
    lines = list(_summary(benchmark.corpus))
    for split in benchmark.splits:
        lines += ["", f"== {SPLIT_TITLES[split.kind]}: {split.folds} folds, seed {benchmark.seed}"]
        for by in _SLICE_TITLES:
            lines += _slices(split, by)
        lines += [*_edits(split), *_headline(split), *_comparisons(split)]
    causes = Counter((failure.peer, failure.message) for failure in benchmark.peer_failures)
    lines += ["", "Why peers failed"] if causes else []
    for (peer, cause), count in causes.most_common(_MOST_CAUSES):
        lines.append(inert(f"{count:7,}  {peer}: {cause[:300]}"))
    stream.write("\n".join(lines) + "\n")


def _summary(corpus: CorpusSummary) -> Iterator[str]:
    apart = corpus.skills - corpus.attacks - corpus.benign
    yield (
        f"Skills: {corpus.skills:,} ({corpus.attacks:,} attacks, {corpus.benign:,} benign, "
        f"{apart:,} kept apart). Sources: {corpus.sources:,}. "
        f"Near-duplicate groups: {corpus.groups:,}. Families: {corpus.families:,}."
    )
    if corpus.large_sources:
        names = ", ".join(map(short, corpus.large_sources))
        yield f"Recall is the mean over the sources with {LARGE_SOURCE} or more attacks: {names}."
    else:
        yield f"Recall is pooled, because no source has {LARGE_SOURCE} or more attacks."
    yield "Brackets hold 95% intervals. Review means review or worse, and includes failures."


def _headline(split: SplitResult) -> Iterator[str]:
    header = ["", "skills", "failed", "recall %", "pooled %", "FPR %", "precision %", "macro-F1"]
    for level in LEVELS:
        rows = []
        for measured in split.detectors:
            m = measured.levels[level]
            shares = (m.recall, m.pooled_recall, m.false_positive_rate, m.precision)
            counts = (f"{measured.skills:,}", f"{measured.failed:,}")
            rows.append([measured.name, *counts, *map(_shown, shares), _shown(m.macro_f1, 1, 3)])
        yield from _table(f"At {level}", header, rows, 1)


def _comparisons(split: SplitResult) -> Iterator[str]:
    ours = split.detectors[0].name
    rows = [
        [
            *(c.rival, c.level, f"{c.skills:,}", f"{100 * c.false_positive_rate:.2f}"),
            *map(_shown, (c.rival_recall, c.our_recall, c.lead)),
        ]
        for c in split.comparisons
    ]
    header = ["", "level", "skills", "its FPR %", "its recall %", f"{ours} %", "lead"]
    return _table(f"Recall of {ours} at the others' false-positive rates", header, rows, 2)


def _slices(split: SplitResult, by: str) -> Iterator[str]:
    shown = [measured for measured in split.detectors if measured.role != "variant"]
    columns = [{(s.label, s.name): s for s in m.slices if s.by == by} for m in shown]
    rows = [
        [key[1], key[0], f"{first.skills:,}", *(_pair(c.get(key), first.skills) for c in columns)]
        for key, first in sorted(columns[0].items(), key=lambda item: item[1].label == "benign")
    ]
    header = ["", "label", "skills", *(measured.name for measured in shown)]
    return _table(f"{_SLICE_TITLES[by]}: % at block / review", header, rows, 2)


def _pair(found: Slice | None, whole: int) -> str:
    if found is None:
        return "-"
    pair = " /".join(f"{100 * found.flagged[level].value:5.1f}" for level in LEVELS)
    return pair if found.skills == whole else f"of {found.skills:,}: {pair}"


def _edits(split: SplitResult) -> Iterator[str]:
    rows = [
        [e.detector, e.edit, f"{e.failed:,}", *_loss(e.levels["block"]), *_loss(e.levels["review"])]
        for e in split.edits
    ]
    header = ["", "edit", "failed", "at block", "%", "at review", "%"]
    return _table("Catches lost to harmless edits", header, rows, 2)


def _loss(loss: Loss) -> tuple[str, str]:
    return f"{loss.lost:,} of {loss.caught:,}", _shown(loss.share)


def _shown(estimate: Estimate | None, scale: int = 100, places: int = 1) -> str:
    if estimate is None:
        return "-"
    figures = (estimate.value, estimate.low, estimate.high)
    return "{} [{}, {}]".format(*(f"{scale * figure:.{places}f}" for figure in figures))


def _table(title: str, header: list[str], rows: Sequence[list[str]], left: int) -> Iterator[str]:
    """The first `left` columns hold names, and the others figures."""
    if not rows:
        return
    cells = [[short(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    yield from ("", inert(title))
    for row in cells:
        gaps = (" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
        padded = [
            cell + gap if column < left else gap + cell
            for column, (cell, gap) in enumerate(zip(row, gaps, strict=True))
        ]
        yield ("  " + "  ".join(padded)).rstrip()


def short(name: str) -> str:
    """Harmless and of a bounded length. Long names often differ only at the end, so that stays."""
    name = inert(name)
    half = _WIDEST_NAME // 2
    return name if len(name) <= _WIDEST_NAME else f"{name[: half - 3]}...{name[-half:]}"


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
