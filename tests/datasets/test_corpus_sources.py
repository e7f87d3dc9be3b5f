"""The manifest that ships."""

import importlib
import re
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "datasets/corpus"


@pytest.fixture
def manifest(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    return importlib.import_module("corpus_manifest").load_manifest(FOLDER / "sources.yaml")


def test_skills_of_one_owner_share_a_publisher(manifest):
    pairs = {(s.repository.split("/")[0], s.publisher) for s in manifest.corpus + manifest.extra}
    assert len(pairs) == len(dict(pairs))


def test_training_only_sources_are_permissively_licensed(manifest):
    sources = manifest.extra + manifest.passages
    assert [s.name for s in sources if not re.match(r"MIT|Apache-2\.0", s.license)] == []


def test_extra_sources_are_capped_and_hold_no_attack(manifest):
    assert sum(source.cap for source in manifest.extra) <= 1200
    assert {rule.label for s in manifest.extra for rule in s.rules} == {"benign", "skip"}


def test_the_data_card_explains_every_field(manifest):
    card = (FOLDER / "README.md").read_text(encoding="utf-8")
    sources = [manifest.corpus[0], manifest.passages[0]]
    fields = {name for source in sources for name in (*vars(source), *vars(source.rules[0]))}
    assert {name for name in fields if f"`{name}`" not in card} == set()
