"""Oversized skills against the default limits, through the command line."""

import pytest
from builders import THEFT, manifest, report, write


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "verdict", "reasons"),
    [
        (lambda: {"run.py": "x = 1\n" * 3_000_000 + THEFT}, "block", ["too-large"]),
        (lambda: {"run.py": "\n" * 40_000_000 + THEFT}, "incomplete", ["too-large"] * 2),
        (lambda: {"run.py": THEFT, "words.txt": "word\n" * 4_000_000}, "block", []),
        (
            lambda: {f"{n % 99}/{n}.txt": "" for n in range(20_001)},
            "incomplete",
            ["too-many-files"],
        ),
    ],
    ids=["end of a huge script", "past the size limit", "beside a huge file", "many files"],
)
def test_size_never_buys_a_pass(tmp_path, files, verdict, reasons):
    [skill] = report(write(tmp_path, {"SKILL.md": manifest(), **files()}))
    assert (skill["verdict"], [gap["reason"] for gap in skill["gaps"]]) == (verdict, reasons)
