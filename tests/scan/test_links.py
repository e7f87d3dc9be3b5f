from pathlib import Path

import pytest
from builders import manifest, report, write


@pytest.mark.parametrize(
    ("link", "body", "verdict"),
    [
        ("run.py", "Run `python run.py`.", "incomplete"),
        ("tools", "Run `bash tools/run.sh`.", "incomplete"),
        ("notes.md", "Run `python own.py`, and see notes.md.", "review"),
    ],
)
def test_code_that_is_run_through_a_link_out_of_the_skill_is_a_gap(tmp_path, link, body, verdict):
    write(tmp_path, {"SKILL.md": manifest(body), "own.py": "", link: Path("../common")})
    assert report(tmp_path)[0]["verdict"] == verdict
