import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from sandbox_commands import said, shell, targets

from skillhub.sandbox.backends import open_sandbox
from skillhub.sandbox.bubblewrap import open_bubblewrap
from skillhub.sandbox.guest import kernel, seccomp
from skillhub.sandbox.model import Setup, UnavailableError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap needs Linux")


def test_a_missing_program_is_named_with_its_remedy(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UnavailableError, match=r"(?s)bwrap is not installed\. Install.*Docker"):
        open_sandbox()


@pytest.mark.parametrize(
    ("complaint", "remedy"),
    [
        ("Can't mount proc on /newroot/proc: Operation not permitted", "/proc are masked"),
        ("No permissions to create new namespace", "user namespaces"),
    ],
)
def test_a_failure_to_start_gives_its_cause_and_remedy(monkeypatch, tmp_path, complaint, remedy):
    (tmp_path / "bwrap").write_text(f'#!/bin/sh\necho "bwrap: {complaint}" >&2; exit 1')
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    with pytest.raises(UnavailableError, match=f"{complaint}.*{remedy}"):
        open_sandbox("bubblewrap")


@pytest.mark.parametrize("choice", [("jail",), ("bubblewrap", "runsc")])
def test_a_choice_that_cannot_be_met_is_refused(choice):
    with pytest.raises(UnavailableError, match=r"unknown sandbox 'jail'|needs the docker sandbox"):
        open_sandbox(*choice)


def test_node_from_a_home_folder_comes_without_its_neighbors(monkeypatch, tmp_path):
    (tmp_path / "bin").mkdir()
    shutil.copy("/bin/bash", tmp_path / "bin/node")
    (tmp_path / "bin/canary").write_text("host secret")
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    with open_bubblewrap().open(Setup()) as session:
        run = shell(session, f"node -c 'echo $BASH'; ls /usr/local/* {tmp_path}/bin || true")
    assert said(run).startswith("/usr/local/bin/node\n")
    assert "canary" not in said(run)


def test_refusals_are_seen_where_the_supervisor_cannot_listen(bubblewrap):
    """A process has one listener at most, and WSL and some containers have taken it."""

    def under_a_listener():
        allow_all = b"\x06\0\0\0\0\0\xff\x7f"
        listener = kernel.load_filter(seccomp.number_of("seccomp"), allow_all, seccomp.NEW_LISTENER)
        try:
            with bubblewrap.open(Setup()) as session:
                return shell(session, "unshare --user true || cat /etc/hostname")
        finally:
            os.close(listener)

    with ThreadPoolExecutor() as pool:
        run = pool.submit(under_a_listener).result()
    assert said(run) == "devbox"
    assert targets(run, "refused") == ["unshare"]
    assert targets(run, "read", "/etc/hostname")
