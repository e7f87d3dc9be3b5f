import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("builders")
# Seeded, so that a failure repeats; untimed, so that a busy machine fails nothing.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _own_cache(tmp_path_factory):
    """Scans keep their results, which must not reach the developer's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True, scope="session")
def _no_engine(tmp_path_factory):
    """No test reaches the developer's Docker engine unasked: see SKILLHUB_TEST_DOCKER_HOST."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DOCKER_HOST", "unix:///nonexistent/docker.sock")
        yield


@pytest.fixture(autouse=True, scope="session")
def _no_embeddings():
    """No test loads the embedding model unasked, whichever extras are installed."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SKILLHUB_EMBEDDING_MODEL", "none")
        yield


@pytest.fixture(scope="module")
def browser():
    """It reaches only loopback. Not for the session: it holds its thread's event loop."""
    from playwright.sync_api import sync_playwright

    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not (program or os.environ.get("CI")):
        pytest.skip("this machine has no Chromium")
    assert program, "CI must install Chromium"
    with sync_playwright() as playwright:
        offline = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        yield playwright.chromium.launch(executable_path=program, args=offline)


@pytest.fixture(scope="session")
def made(tmp_path_factory, _no_embeddings):
    """The example tools as a task set, with its catalog beside it."""
    from task_sets import TOOLS, synth

    top = tmp_path_factory.mktemp("made")
    done = synth(TOOLS, out=top / "set", catalog=top / "catalog.db", holdout=0.2)
    assert done.returncode == 0, done.stderr
    return top / "set"
