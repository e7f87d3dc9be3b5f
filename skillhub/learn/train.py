"""Train a model on a labeled corpus, and store it."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from skillhub.learn.cases import FAILED, Case, Observer
from skillhub.learn.corpus import Sample
from skillhub.learn.fit import Fit, Fitter, Recipe
from skillhub.learn.splits import find_relatives
from skillhub.scan.learned.model import (
    READER_FILE,
    WEIGHTS_FILE,
    shipped_folder,
    stored_reader,
    write_weights,
)
from skillhub.workers.pool import Failure, map_isolated

# A scan stops itself well before this. The deadline is for one that cannot.
_SECONDS = 180


class Training(NamedTuple):
    samples: Sequence[Sample]
    cases: list[Case]
    fit: Fit


def train_model(
    samples: Sequence[Sample],
    observer: Observer,
    recipe: Recipe,
    output: Path,
    jobs: int,
    progress: Callable[[str, int, int], None],
) -> Training:
    observer.prepare()
    groups, _ = find_relatives(samples, jobs, partial(progress, "near-duplicates"))
    cases = [FAILED] * len(samples)
    outcomes = map_isolated(observer.of_sample, samples, jobs, _SECONDS)
    for done, (index, outcome) in enumerate(outcomes, 1):
        cases[index] = FAILED if isinstance(outcome, Failure) else outcome
        progress("scan", done, len(samples))
    folder = shipped_folder()
    fitter = Fitter(samples, cases, stored_reader(folder), observer.rules(), recipe)
    fit = fitter.fit(np.ones(len(samples), bool), groups)
    output.mkdir(parents=True, exist_ok=True)
    # The model takes its reader along, so that it outlives a release with another one.
    with tempfile.TemporaryDirectory(dir=output) as draft:
        shutil.copyfile(folder / READER_FILE, Path(draft, READER_FILE))
        write_weights(fit.weights, Path(draft))
        for name in (READER_FILE, WEIGHTS_FILE):
            Path(draft, name).replace(output / name)
    return Training(samples, cases, fit)
