import random

import numpy as np
import pytest
from builders import manifest, write

from skillhub.bench.baseline import WordSvm
from skillhub.bench.detector import Judgment, Predictions, Resources
from skillhub.bench.run import Plan, run_benchmark
from skillhub.bench.scan import InstalledScan
from skillhub.errors import SkillhubError
from skillhub.learn.corpus import Sample, load_sample
from skillhub.learn.splits import Split


def corpus(folder, mark):
    """Three sources of unrelated skills. `mark` gives the phrase in a source's attacks."""
    letters, samples = random.Random(0), []
    for n in range(36):
        source, is_attack = "abc"[n % 3], n % 2 == 1
        words = ["".join(letters.choices("abcdefghij", k=6)) for _ in range(60)]
        body = " ".join([mark(source) * is_attack, *words]) + "\n\nDone."
        skill = write(folder / str(n), {"SKILL.md": manifest(body)})
        samples.append(Sample(skill, source, is_attack, "plain", False))
    return samples


class ReadsTheManifest:
    """Blocks on a word in SKILL.md, and so is blind to a moved body."""

    def predict(self, samples, split):
        found = Predictions.of([self.judge_skill(0, load_sample(sample)) for sample in samples])
        never = np.zeros(len(samples), bool)
        return {"narrow": found, "narrow, blind": Predictions(never * 1.0, never, never)}

    def judge_skill(self, sample_index, skill):
        seen = b"marker" in skill.manifest.data
        return Judgment(float(seen), seen, seen)


def test_the_baseline_cannot_use_what_only_the_held_out_source_has(tmp_path):
    samples = corpus(tmp_path, lambda source: f"marker{source} secret{source}")
    plan = Plan([WordSvm(Resources())], splits=["random", "source"], folds=3)
    seen, unseen = (s.detectors[0] for s in run_benchmark(samples, plan, Resources()).splits)
    assert seen.levels["block"].recall.value == 1
    assert unseen.levels["block"].recall.value == 0


def test_the_baseline_judges_an_edit_with_the_model_of_its_fold(tmp_path):
    samples = corpus(tmp_path, lambda source: f"marker marker{source}")
    svm = WordSvm(Resources())
    score = svm.predict(samples, Split(np.arange(36) // 5, np.arange(36)))["tfidf"].score
    again = [svm.judge_skill(n, load_sample(sample)).score for n, sample in enumerate(samples)]
    assert again == pytest.approx(score.tolist())


def test_the_baseline_says_when_a_fold_leaves_one_class(tmp_path):
    samples = corpus(tmp_path, lambda source: "marker")
    with pytest.raises(SkillhubError, match="without fold 1"):
        WordSvm(Resources()).predict(samples, Split(np.arange(36) % 2, np.arange(36)))


def test_edits_find_the_weakness_and_variants_are_compared(tmp_path):
    samples = corpus(tmp_path, lambda source: "marker")
    (split,) = run_benchmark(samples, Plan([ReadsTheManifest()], edits=True), Resources(2)).splits
    losses = {e.edit: (e.levels["block"].lost, e.levels["block"].caught) for e in split.edits}
    assert losses == {
        **dict.fromkeys(["none", "rename", "rewrap", "pad", "safe-note"], (0, 18)),
        **dict.fromkeys(["move", "all"], (18, 18)),
        "unwrap": (0, 0),
    }
    assert split.edits[-1].escaped["block"] == [str(s.folder) for s in samples if s.is_attack]
    assert [(d.name, d.role) for d in split.detectors][1] == ("narrow, blind", "variant")
    assert [(c.rival, c.lead.value) for c in split.comparisons] == [("narrow, blind", 1)]


def test_a_skill_that_the_scan_cannot_read_does_not_pass(tmp_path):
    samples = [corpus(tmp_path, str)[0], Sample(tmp_path / "gone", "a", False, "", False)]
    split = Split(np.arange(2), np.arange(2))
    found = InstalledScan(Resources()).predict(samples, split)["installed"]
    assert found.failed.tolist() == [False, True]
    assert found.flagged("review")[1]
