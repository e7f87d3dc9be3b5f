import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from skillhub.cli import main


def test_bash_completes_commands_options_and_values():
    script = 'eval "$(skillhub completion bash)"\n'
    for line in ("skillhub sca", "skillhub scan --fail-", "skillhub scan --fail-on bl"):
        script += f"COMP_WORDS=({line}); COMP_CWORD={len(shlex.split(line)) - 1}; COMPREPLY=()\n"
        script += '_skillhub_completion skillhub; echo "${COMPREPLY[*]}"\n'
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    shown = subprocess.check_output(["bash", "-c", script], env=os.environ | {"PATH": path})
    assert shown.decode().splitlines() == ["scan", "--fail-on", "block"]


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_the_script_asks_skillhub_in_the_words_of_its_shell(shell):
    done = CliRunner().invoke(main, ["completion", shell])
    assert f"_SKILLHUB_COMPLETE={shell}_complete" in done.output


def test_a_target_completes_to_file_names():
    asked = {
        "_SKILLHUB_COMPLETE": "bash_complete",
        "COMP_WORDS": "skillhub scan s",
        "COMP_CWORD": "2",
    }
    assert CliRunner().invoke(main, prog_name="skillhub", env=asked).output == "file,s\n"
