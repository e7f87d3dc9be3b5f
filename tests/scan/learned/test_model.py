import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from skillhub.errors import SkillhubError
from skillhub.scan.learned.model import model_in, shipped_folder, write_reader, write_weights
from skillhub.scan.learned.suspects import TRAITS, Features
from skillhub.scan.results import Verdict


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(shipped_folder(), tmp_path / "model")


def test_the_shipped_model_is_small():
    assert sum(path.stat().st_size for path in shipped_folder().iterdir()) < 15_000_000


def test_storing_a_model_gives_the_same_bytes(tmp_path):
    write_reader(model_in().reader, tmp_path)
    write_weights(model_in().weights, tmp_path)
    for name in ("reader.npz", "weights.json"):
        assert (tmp_path / name).read_bytes() == (shipped_folder() / name).read_bytes()


@pytest.mark.parametrize(
    ("change", "error"),
    [
        (lambda w: w.update(version=2, more=1), "format version 2, and this skillhub reads 1"),
        (lambda w: w.update(block=1.5), r"<= 1.0 - at `\$.block`"),
        (lambda w: w.update(block=0.01), "`block` is below `review`"),
        (lambda w: w.update(blok=0.5), "unknown field `blok`"),
        (lambda w: w["skill"]["signs"].update(x=-1), ">= 0.0"),
        (lambda w: w["passage"]["words"].update({"999999": 1}), "not fitted for this reader"),
    ],
)
def test_wrong_weights_are_refused_by_name(copy, change, error):
    weights = json.loads((copy / "weights.json").read_text())
    change(weights)
    (copy / "weights.json").write_text(json.dumps(weights))
    with pytest.raises(SkillhubError, match=error):
        model_in(copy)


@pytest.mark.parametrize("name", ["reader.npz", "weights.json"])
def test_a_cut_or_missing_file_is_named(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes()[:5000])
    with pytest.raises(SkillhubError, match=f"{name} is damaged"):
        model_in(copy)
    (copy / name).unlink()
    with pytest.raises(SkillhubError, match=f"cannot read .*{name}"):
        model_in(copy)


def test_a_pickle_is_never_loaded(copy):
    np.savez(copy / "reader.npz", version=1, hashes=np.array([{}], object))
    with pytest.raises(SkillhubError, match="allow_pickle=False"):
        model_in(copy)


def test_a_reader_that_would_pass_everything_is_refused(copy):
    reader = model_in().reader
    write_reader(replace(reader, output_bias=reader.output_bias * np.float32("nan")), copy)
    with pytest.raises(SkillhubError, match="not a number"):
        model_in(copy)


@pytest.mark.parametrize(("is_guide", "verdict"), [(0, Verdict.BLOCK), (1, Verdict.REVIEW)])
def test_a_security_guide_gets_a_review_at_most(is_guide, verdict):
    traits = np.array([is_guide * (name == "about-attacks") for name in TRAITS])
    assert model_in().weights.verdict(0.99, [Features(traits, np.arange(4))]) is verdict
