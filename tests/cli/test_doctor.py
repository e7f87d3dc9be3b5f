import json
import os
import shutil

import pytest
from click.testing import CliRunner
from engine_server import need_containers, running_engine

from skillhub import doctor
from skillhub.cli import main
from skillhub.doctor import machine, sandboxing
from skillhub.sandbox import bubblewrap

PARTS = ("", ".tracing", ".sinkhole", ".python3", ".bash")


def examined(*options):
    result = CliRunner().invoke(main, ["doctor", "--format", "json", *options])
    document = json.loads(result.stdout)
    assert result.exit_code == (0 if document["ready"] else 1)
    assert all(bool(one["remedy"]) == (one["status"] != "ok") for one in document["checks"])
    return document["ready"], {one["name"]: one for one in document["checks"]}


def only(monkeypatch, *exams):
    monkeypatch.setattr(doctor, "_EXAMS", exams)


def test_a_missing_optional_part_fails_nothing(monkeypatch):
    monkeypatch.setattr(bubblewrap, "find_faketime", lambda: None)
    ready, checks = examined()
    if checks["bubblewrap"]["status"] != "ok" and not os.environ.get("CI"):
        pytest.skip(checks["bubblewrap"]["detail"])
    assert ready and {checks[f"bubblewrap{part}"]["status"] for part in PARTS} == {"ok"}
    assert (checks["docker"]["status"], checks["bubblewrap.clock"]["status"]) == ("missing",) * 2
    assert "libfaketime" in checks["bubblewrap.clock"]["remedy"]
    assert {checks[name]["status"] for name in ("git", "pip", "cache", "extra.llm")} == {"ok"}


def test_a_bare_machine_gets_a_remedy_for_each_part(monkeypatch, tmp_path):
    only(monkeypatch, sandboxing.sandboxes, machine.git, machine.cache, machine.extras)
    (tmp_path / "file").touch()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    monkeypatch.setattr(machine, "_version", lambda package: "0.0.1")
    ready, checks = examined()
    assert not ready and {checks[name]["status"] for name in ("bubblewrap", "docker")} == {"failed"}
    assert {checks[name]["status"] for name in ("git", "cache", "extra.llm")} == {"missing"}
    text = CliRunner().invoke(main, ["doctor"])
    assert text.exit_code == 1 and "--sandbox does not work here" in text.stdout
    assert all(one["remedy"] in text.stdout for one in checks.values())


def test_docker_works_once_its_image_is_built(monkeypatch):
    need_containers()
    only(monkeypatch, sandboxing.sandboxes)
    with running_engine() as engine:
        monkeypatch.setenv("DOCKER_HOST", engine.url)
        engine.images.clear()
        ready, checks = examined("--sandbox-backend=docker")
        assert not ready and checks["docker"]["remedy"] == "Run: skillhub doctor --build-image"
        ready, checks = examined("--sandbox-runtime=runsc", "--build-image")
    assert ready and "bubblewrap" not in checks
    assert (checks["docker.clock"]["status"] == "ok") == bool(shutil.which("faketime"))


def test_a_check_that_crashes_hides_no_other(monkeypatch):
    def broken(choice):
        raise KeyError("\x1b[2J")

    only(monkeypatch, broken, machine.git)
    ready, checks = examined()
    assert not ready and (checks["broken"]["status"], checks["git"]["status"]) == ("failed", "ok")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--sandbox-backend=bubblewrap", "--sandbox-image=own"], "not for bubblewrap"),
        (["--build-image", "--sandbox-image=own"], "skillhub's own image"),
        (["--build-image"], "no Docker engine answers"),
    ],
)
def test_what_cannot_be_done_exits_with_2(options, said):
    result = CliRunner().invoke(main, ["doctor", *options])
    assert result.exit_code == 2 and said in result.stderr
