import os
from contextlib import ExitStack

import pytest
from model_server import ModelServer

from skillhub.agent import client
from skillhub.agent.settings import ModelSettings


@pytest.fixture(autouse=True)
def no_accounts(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_"))]:
        monkeypatch.delenv(name)


@pytest.fixture
def key():
    return "made-up-key-4f9a27c1"


@pytest.fixture(params=["custom", "anthropic"])
def provider(request):
    return request.param


@pytest.fixture
def connect(provider, key, monkeypatch):
    """Start a scripted server, and give it with a client for it."""
    monkeypatch.setattr(client, "_FIRST_WAIT", 0.01)
    monkeypatch.setenv("TEST_KEY", key)
    with ExitStack() as cleanup:

        def start(*script, server=None, cache=None, **settings):
            server = server or cleanup.enter_context(ModelServer(*script))
            if provider == "custom":
                chosen = {"model": "tiny", "base_url": server.url}
            else:
                chosen = {"model": f"{provider}/tiny"}
                monkeypatch.setenv(f"{provider.upper()}_BASE_URL", server.url)
            chosen |= {"api_key_env": "TEST_KEY", **settings}
            model = client.Client(ModelSettings(**chosen), cache)
            cleanup.callback(model.close)
            return server, model

        yield start
