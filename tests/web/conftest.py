import pytest
from sites import build, served


@pytest.fixture(scope="session")
def catalog_file(tmp_path_factory):
    return tmp_path_factory.mktemp("site") / "a library's #1?.db"


@pytest.fixture(scope="session")
def ids(catalog_file, _no_embeddings):
    return build(catalog_file)


@pytest.fixture(scope="session")
def site(catalog_file, ids):
    with served(catalog_file) as client:
        yield client
