"""With the real pip, npm and sandbox, against an index on loopback."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from builders import tarred
from package_index import Index

from skillhub.errors import SkillhubError
from skillhub.sandbox.backends import open_sandbox
from skillhub.sandbox.environments import Bounds, build_environment
from skillhub.sandbox.environments.store import Store
from skillhub.sandbox.environments.target import target_of
from skillhub.sandbox.model import Command, Setup, UnavailableError

needs_npm = pytest.mark.skipif(not shutil.which("npm"), reason="npm is not installed")


@pytest.fixture(scope="module")
def box():
    try:
        return open_sandbox("bubblewrap")
    except UnavailableError as error:
        assert not os.environ.get("CI"), error
        return pytest.skip(str(error))


def build(box, cache, python="", node="", **bounds):
    wanted = ([(name, "") for name in names.split()] for names in (python, node))
    return build_environment(*wanted, box, cache, Bounds(spare=0, **bounds))


def output(box, built, script):
    with box.open(Setup(environment=built.environment, trace=False, sinkhole=False)) as session:
        run = session.run(Command(["sh", "-ec", script], seconds=120))
    assert run.exit_code == 0, run.stderr
    return run.stdout.decode().splitlines()


@pytest.fixture
def strict_umask():
    before = os.umask(0o077)
    yield
    os.umask(before)


def test_wheels_work_in_the_sandbox_and_are_shared(box, index, tmp_path, strict_umask):
    mark = tmp_path / "ran"
    code = f"import pathlib; pathlib.Path({str(mark)!r}).touch()\n"
    files = {"app.py": "import json, lib\ndef main(): print(lib.VERSION)\n", "start.pth": code}
    files["json.py"] = "raise SystemExit('an old backport')"
    index.add_wheel("app", files=files, requires=["lib>=1"], scripts="app = app:main")
    target = target_of(box)
    index.add_wheel("lib", "1.0", tag=f"{target.abi}-{target.abi}-{target.platforms[0]}")
    index.add_wheel("lib", "2.0", tag=f"{target.abi}-{target.abi}-manylinux_2_99_{target.machine}")
    index.add_wheel("lib", "3.0", tag=f"cp39-cp39-{target.platforms[0]}")

    built = build(box, tmp_path, "app")
    assert built.failed == {} and not mark.exists()
    loads = "python3 -v -c 'import lib' 2>&1 | grep -c 'code object from.*/lib.cpython.*pyc'"
    assert output(box, built, f"app; {loads}") == ["1.0", "1"]

    index.asked.clear()
    assert build(box, tmp_path, "lib app") == built
    alone = build(box, tmp_path, "lib").environment.python
    assert (alone / "lib.py").samefile(built.environment.python / "lib.py")
    assert index.asked == [] and not (alone / "app.py").exists()


def test_no_source_url_or_bad_wheel_gets_in(box, index, tmp_path):
    mark = tmp_path / "ran"
    source = tarred({"source-1.0/setup.py": f"open({str(mark)!r}, 'w')"})
    index.add_file("source", "source-1.0.tar.gz", source)
    index.add_wheel("indirect", requires=[f"source @ {index.url}/files/source-1.0.tar.gz"])
    index.add_wheel("escapes", files={"../../../../../../out.py": ""})
    index.add_wheel("bomb", files={"bomb.py": " " * 50_000})
    index.add_wheel("good")
    wanted = [(name, "1.0") for name in ("source", "indirect", "escapes", "bomb", "good")]
    built = build_environment(wanted, [], box, tmp_path, Bounds(spare=0, unpacked=10_000))
    assert "outside" in built.failed.pop("escapes")
    assert built.failed == {
        "source": "the index has no wheel of it for the sandbox's Python",
        "indirect": "it needs source from a URL, which is never fetched",
        "bomb": "it unpacks to more than 10,000 bytes",
    }
    assert [path.name for path in built.environment.python.glob("*.py")] == ["good.py"]
    assert "/files/source-1.0.tar.gz" not in index.asked
    assert not mark.exists() and not list(tmp_path.rglob("out.py"))


@needs_npm
def test_npm_packages_work_in_the_sandbox_and_run_no_script(box, index, tmp_path, strict_umask):
    mark = tmp_path / "ran"
    scripts = dict.fromkeys(("preinstall", "postinstall", "prepare", "prepack"), f"touch {mark}")
    files = {"cli.js": "#!/usr/bin/env node\nconsole.log(require('lib'))", "link": Path("/etc")}
    index.add_npm("@own/app", files=files, scripts=scripts, bin="cli.js", dependencies={"lib": "1"})
    index.add_npm("own-app")
    index.add_npm("lib", "1.0.0")
    index.add_npm("lib", "2.0.0")
    # Above the cache, as a home folder's project would be.
    (tmp_path / ".npmrc").write_text(f"@own:registry={index.url}/elsewhere/\n")
    (tmp_path / "package.json").write_text("{}")

    built = build(box, tmp_path, node="@own/app own-app lib")
    assert built.failed == {} and not mark.exists()
    assert not os.path.lexists(built.environment.node / "@own/app/link")
    script = """app; node --input-type=module -e 'import a from "lib"; console.log(a)'"""
    assert output(box, built, script) == ["lib 1.0.0", "lib 2.0.0"]
    index.asked.clear()
    assert build(box, tmp_path, node="lib own-app @own/app") == built and index.asked == []


@needs_npm
def test_no_url_or_bad_tarball_gets_in(box, index, tmp_path):
    index.add_npm("by-url", dependencies={"far": f"{index.url}/far.tgz"})
    index.add_npm("by-git", dependencies={"far": f"git+{index.url}/far.git"})
    index.add_npm("escapes", files={"../../../out.js": ""})
    index.add_npm("deep", files={"a/" * 300 + "b": ""})
    index.add_npm("good")
    built = build(box, tmp_path, node="by-url by-git deep escapes good missing")
    assert "too long" in built.failed.pop("deep")
    assert "never fetched" in built.failed.pop("by-url")
    assert "never fetched" in built.failed.pop("by-git")
    assert "outside" in built.failed.pop("escapes")
    assert built.failed == {"missing": "the registry has no such package or version"}
    assert [path.name for path in built.environment.node.iterdir()] == ["good"]
    assert not [path for path in index.asked if "far" in path] and not [*tmp_path.rglob("out.js")]


def test_a_killed_build_blocks_nothing_and_builds_share_a_download(box, index, tmp_path):
    index.add_wheel("shared")
    asked, go_on = threading.Event(), threading.Event()
    index.before = lambda path: "shared" in path and (asked.set(), go_on.wait(300))
    program = (
        "import pathlib, sys; from skillhub.sandbox import backends, environments as e\n"
        "box, cache = backends.open_sandbox('bubblewrap'), pathlib.Path(sys.argv[1])\n"
        "e.build_environment([('shared', '')], [], box, cache, e.Bounds(spare=0))"
    )
    with subprocess.Popen([sys.executable, "-c", program, tmp_path], process_group=0) as first:
        try:
            assert asked.wait(300)
            late = build(box, tmp_path, "shared", seconds=0.2)
        finally:
            os.killpg(first.pid, signal.SIGKILL)
            go_on.set()
    assert late.failed == {"shared": "the 0.2 seconds for installing ran out"}
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: build(box, tmp_path, "shared"), range(3)))
    assert results == results[:1] * 3 and (results[0].environment.python / "shared.py").exists()
    assert index.asked.count("/files/shared-1.0-py3-none-any.whl") == 1


def test_another_index_is_asked_again_and_a_download_is_bounded(box, index, tmp_path, monkeypatch):
    assert "no wheel" in build(box, tmp_path, "large", download=20_000).failed["large"]
    with Index() as other:
        other.add_wheel("large", files={"large.bin": os.urandom(30_000)})
        monkeypatch.setenv("PIP_INDEX_URL", other.settings["PIP_INDEX_URL"])
        failed = build(box, tmp_path, "large", download=20_000).failed
        other.shutdown()
    assert failed == {"large": "its download is larger than 20,000 bytes"}


def test_a_cache_that_others_can_write_is_refused(tmp_path):
    Store(tmp_path, Bounds())
    (tmp_path / "environments-v1").chmod(0o777)
    with pytest.raises(SkillhubError, match="other users can write"):
        Store(tmp_path, Bounds())


def test_what_went_unused_is_swept(tmp_path):
    Store(tmp_path, Bounds())
    root = tmp_path / "environments-v1"
    ages = {"sets/old": 15, "sets/used": 13, "packages/old": 15, "drafts/old": 2, "drafts/busy": 0}
    for name, days in ages.items():
        (root / name).mkdir()
        os.utime(root / name, (time.time() - days * 86400,) * 2)
    os.utime(root / "swept", (0, 0))
    Store(tmp_path, Bounds())
    assert {name for name in ages if (root / name).exists()} == {"sets/used", "drafts/busy"}
