"""Rebuild the shipped model in a checkout: `make model`."""

from __future__ import annotations

from pathlib import Path

import click

from skillhub.learn.cases import Observer
from skillhub.learn.corpus import read_index
from skillhub.learn.fit import Recipe
from skillhub.learn.train import train_model
from skillhub.resources import data_path
from skillhub.scan.learned.model import shipped_folder, write_reader
from skillhub.workers.pool import available_cores

_SEED = 0
# These may hold no attack.
_APART = ("doubtful", "injection-contextual")


@click.command()
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--keep-reader", is_flag=True, help="Only fit the weights, as after a rule changes.")
def rebuild(corpus: Path, keep_reader: bool) -> None:
    """CORPUS is the folder that datasets/corpus/assemble.py built."""
    jobs, folder = available_cores(), shipped_folder()
    if not keep_reader:
        from skillhub.learn.distill.build import build_reader

        write_reader(build_reader(corpus, data_path("datasets"), _SEED, jobs, click.echo), folder)
    recipe = Recipe(seed=_SEED, apart=_APART)
    train_model(read_index(corpus / "index.csv"), Observer(), recipe, folder, jobs, _progress)
    if not keep_reader:
        from skillhub.learn.distill.semantic import build_semantic

        build_semantic(corpus, data_path("datasets"), folder, _SEED, jobs)
    click.echo(f"Wrote {folder}")


def _progress(stage: str, done: int, total: int) -> None:
    if done == total:
        click.echo(f"{stage}: {total:,} skills")


if __name__ == "__main__":
    rebuild()
