import os

import pytest
from package_index import Index


@pytest.fixture(scope="module")
def index():
    with Index() as server, pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.upper().startswith(("PIP_", "NPM_"))]:
            patch.delenv(name)
        for name, value in server.settings.items():
            patch.setenv(name, value)
        yield server
        server.shutdown()
