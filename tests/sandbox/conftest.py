import os
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

import pytest
from engine_server import need_containers, running_engine

from skillhub.sandbox.backends import open_sandbox
from skillhub.sandbox.bubblewrap import Bubblewrap

# Starts bwrap as nobody, after opening the way to the folders that it is to show.
AS_NOBODY = """#!{python} -IS
import os, sys
bwrap, words = {bwrap!r}, sys.argv[1:]
covers, binds = {{}}, []
for option, source in zip(words, words[1:]):
    parts = source.split("/")
    parents = ["/".join(parts[:end]) for end in range(2, len(parts))]
    if option.startswith("--ro-bind") and os.path.exists(source):
        if closed := [parent for parent in parents if not os.stat(parent).st_mode & 1]:
            covers[closed[0]] = ["--tmpfs", closed[0]]
            binds += [word for parent in parents for word in ("--dir", parent)]
            binds += ["--ro-bind", source, source]
drop = "setpriv --reuid 65534 --regid 65534 --clear-groups --inh-caps=-all".split()
options = ["--dev-bind", "/", "/", *sum(covers.values(), []), *binds, "--cap-add", "ALL"]
os.execv(bwrap, [bwrap, *options, *drop, bwrap, *words])
"""


class OrdinaryUser(Bubblewrap):
    def commands_uid(self):
        return None


@cache
def _bubblewrap():
    if sys.platform != "linux":
        pytest.skip("bubblewrap needs Linux")
    return open_sandbox("bubblewrap")


@pytest.fixture(scope="session")
def bubblewrap():
    return _bubblewrap()


@pytest.fixture(scope="session")
def bubblewrap_as_user(bubblewrap, tmp_path_factory):
    if os.geteuid() != 0:
        pytest.skip("only root can become another user, and this user is an ordinary one already")
    script = tmp_path_factory.mktemp("user") / "bwrap"
    script.write_text(AS_NOBODY.format(python=sys.executable, bwrap=bubblewrap.bwrap))
    script.chmod(0o755)
    return OrdinaryUser(str(script), bubblewrap.view, bubblewrap.boundary)


def _docker(host, runtime=None):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DOCKER_HOST", host)
        return open_sandbox("docker", runtime)


@pytest.fixture(scope="session")
def docker_stand_in():
    need_containers()
    with running_engine() as engine:
        yield _docker(engine.url)


@pytest.fixture(scope="session")
def docker_live():
    if not (host := os.environ.get("SKILLHUB_TEST_DOCKER_HOST")):
        pytest.skip("SKILLHUB_TEST_DOCKER_HOST names no Docker engine")
    return _docker(host, os.environ.get("SKILLHUB_TEST_DOCKER_RUNTIME"))


@pytest.fixture(
    scope="session",
    params=[
        "bubblewrap",
        "bubblewrap_as_user",
        pytest.param("docker_stand_in", marks=pytest.mark.slow),
        "docker_live",
    ],
)
def sandbox(request):
    """Each back end, by the name of its fixture."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def open_folder():
    """On the host, and open to every user, so that only the sandbox can be what protects it."""
    folder = Path(tempfile.mkdtemp())
    folder.chmod(0o777)
    yield folder
    shutil.rmtree(folder)
