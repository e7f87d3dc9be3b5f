"""skillhub bench"""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skillhub.cli.options import (
    check_writable,
    jobs_option,
    report_stream,
    require_train_extra,
    staged_progress,
)
from skillhub.errors import SkillhubError

if TYPE_CHECKING:
    from skillhub.learn.splits import SplitKind

_FILE = click.Path(dir_okay=False, path_type=Path)
_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


@click.group()
def bench() -> None:
    """Measure skillhub against other detectors."""


@bench.command(context_settings={"show_default": True})
@click.argument("index", type=_FILE, metavar="INDEX.csv")
@click.option(
    "--split",
    "splits",
    multiple=True,
    type=click.Choice(["source", "family", "random"]),
    help="What is left out whole. May be repeated.  [default: source; random with one source]",
)
@click.option("--folds", type=click.IntRange(min=2), default=5, metavar="N", help="Folds a split.")
@click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    metavar="N",
    help="Seeds folds, samples and intervals.",
)
@click.option(
    "--apart",
    multiple=True,
    metavar="CATEGORY",
    help="Report this category apart from the other figures. May be repeated.",
)
@click.option(
    "--detector",
    "detector_names",
    multiple=True,
    metavar="NAME",
    help="Run scan (refitted for each fold), installed or tfidf. May be repeated: the first is "
    "compared with the rest.  [default: scan, tfidf]",
)
@click.option("--ablate", is_flag=True, help="Also fit the scan without each of its signals.")
@click.option("--edits", is_flag=True, help="Count the catches lost to harmless edits.")
@click.option(
    "--peer",
    "peer_commands",
    multiple=True,
    metavar="NAME=COMMAND",
    help="Also run this scanner. May be repeated.",
)
@click.option(
    "--peer-sample",
    "peer_samples",
    multiple=True,
    metavar="NAME=N",
    help="Try that peer on a stratified sample of N skills. May be repeated.",
)
@click.option(
    "--peer-batch",
    type=click.IntRange(min=1),
    default=200,
    metavar="N",
    help="Skills for each call of a peer.",
)
@click.option(
    "--peer-timeout",
    type=click.FloatRange(min=0, min_open=True),
    default=900,
    metavar="SECONDS",
    help="Time for each call of a peer.",
)
@click.option("--cached-peers", is_flag=True, help="Run no peer: use the answers under --work.")
@click.option(
    "--work",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Keep slow results here, so that a run resumes.",
)
@click.option(
    "--format",
    "report_format",
    type=click.Choice(["text", "json"]),
    default="text",
    help="The report's format.",
)
@click.option("--output", "-o", type=_FILE, help="Write the report to this file instead of stdout.")
@click.option(
    "--plot", type=_FILE, help="Draw recall against false-positive rate: PNG, SVG or PDF."
)
@jobs_option
def detect(
    index: Path,
    splits: tuple[SplitKind, ...],
    folds: int,
    seed: int,
    apart: tuple[str, ...],
    detector_names: tuple[str, ...],
    ablate: bool,
    edits: bool,
    peer_commands: tuple[str, ...],
    peer_samples: tuple[str, ...],
    peer_batch: int,
    peer_timeout: float,
    cached_peers: bool,
    work: Path | None,
    report_format: str,
    output: Path | None,
    plot: Path | None,
    jobs: int | None,
) -> None:
    """Measure detection on a labeled corpus. Needs the train extra.

    INDEX.csv has a row for each skill, with the columns dir and label (benign or malicious), and
    optionally source, category, wild and publisher. No skill is run.
    """
    commands = _pairs("--peer", peer_commands)
    sizes = _sample_sizes(peer_samples, commands)
    if cached_peers and not work:
        raise click.UsageError("--cached-peers needs --work.")
    if plot and plot.suffix.lower() not in _PLOT_SUFFIXES:
        raise click.UsageError(f"--plot must end in one of {', '.join(_PLOT_SUFFIXES)}.")
    check_writable(output)
    check_writable(plot)
    require_train_extra("bench")

    from skillhub.bench.detector import Resources
    from skillhub.bench.detectors import DETECTORS, USUAL
    from skillhub.bench.peers import Peer
    from skillhub.bench.run import Plan, run_benchmark
    from skillhub.learn.corpus import read_index
    from skillhub.report import bench_json, bench_text
    from skillhub.workers.pool import available_cores

    for name in (name for name in detector_names if name not in DETECTORS):
        raise SkillhubError(f"there is no detector {name}; there are {', '.join(DETECTORS)}")
    for name in commands.keys() & DETECTORS.keys():
        raise SkillhubError(f"--peer {name}: a built-in detector has that name")
    resources = Resources(jobs or available_cores(), seed, work, staged_progress(), apart, ablate)
    detectors = [DETECTORS[name](resources) for name in dict.fromkeys(detector_names or USUAL)]
    peers = [
        Peer(name, command, sizes.get(name), peer_batch, peer_timeout, cached_peers)
        for name, command in commands.items()
    ]
    plan = Plan(detectors, peers, splits, folds, apart, edits)
    benchmark = run_benchmark(read_index(index), plan, resources)
    with report_stream(output) as stream:
        write = bench_json.write_json if report_format == "json" else bench_text.write_text
        write(benchmark, stream)
    if plot:
        from skillhub.report.bench_plot import write_plot

        write_plot(benchmark, plot)


def _pairs(option: str, values: tuple[str, ...]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for value in values:
        name, _, rest = (part.strip() for part in value.partition("="))
        if not (name and rest):
            raise click.BadParameter(f"{value!r} is not NAME=VALUE.", param_hint=option)
        if name in pairs:
            raise click.BadParameter(f"{name!r} is given twice.", param_hint=option)
        pairs[name] = rest
    return pairs


def _sample_sizes(values: tuple[str, ...], peers: Collection[str]) -> dict[str, int]:
    sizes = _pairs("--peer-sample", values)
    for name, size in sizes.items():
        if name not in peers:
            raise click.UsageError(f"--peer-sample: no --peer is named {name!r}.")
        if not size.isdecimal() or int(size) < 2:
            raise click.UsageError(f"--peer-sample: {size!r} is not a number of 2 or more.")
    return {name: int(size) for name, size in sizes.items()}
