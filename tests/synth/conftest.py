import pytest
from task_sets import TOOLS, synth


@pytest.fixture(scope="session")
def made(tmp_path_factory, _no_embeddings):
    """The example tools as a task set, with its catalog beside it."""
    top = tmp_path_factory.mktemp("made")
    done = synth(TOOLS, out=top / "set", catalog=top / "catalog.db", holdout=0.2)
    assert done.returncode == 0, done.stderr
    return top / "set"
