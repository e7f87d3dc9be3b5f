import json
import sys

import pytest

from skillhub.agent.endpoint import resolve
from skillhub.agent.messages import Message, Request
from skillhub.agent.settings import ModelSettings
from skillhub.errors import SkillhubError

LOCAL = "http://localhost:8000/v1"


@pytest.mark.parametrize(
    ("model", "base_url", "expected"),
    [
        ("openai/o9", None, ("openai", "o9", "for-openai")),
        ("gpt-9", None, ("openai", "gpt-9", "for-openai")),
        ("anthropic/x", None, ("anthropic", "x", "for-anthropic")),
        ("claude-9", None, ("anthropic", "claude-9", "for-anthropic")),
        ("anthropic/claude-9", LOCAL, ("custom", "anthropic/claude-9", "")),
    ],
)
def test_the_name_or_the_url_picks_the_provider(monkeypatch, model, base_url, expected):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "for-anthropic\n")
    endpoint = resolve(ModelSettings(model, base_url))
    assert (endpoint.provider, endpoint.model, endpoint.key) == expected
    assert "for-" not in repr(endpoint)


@pytest.mark.parametrize("provider", ["custom"])
@pytest.mark.parametrize("opted_in", [False, True])
def test_a_custom_server_gets_nothing_of_the_account_unasked(connect, monkeypatch, opted_in):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", f"private-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: private-a\nX-Team: private-b")
    server, client = connect(api_key_env="OPENAI_API_KEY" if opted_in else None)
    client.submit(Request("", (Message("user", "hi"),)), str).result(30)
    headers = server.calls[0].headers
    assert headers.pop("authorization", None) == ("Bearer private-API_KEY" if opted_in else None)
    assert "private" not in json.dumps(headers)


@pytest.mark.parametrize(
    ("settings", "environment", "message"),
    [
        ({"model": "llama"}, {"OPENAI_API_KEY": "hush"}, "add --base-url"),
        ({"model": "openai/"}, {}, "--model needs the name"),
        ({"model": "claude-9"}, {}, "ANTHROPIC_API_KEY is not set"),
        ({"model": "gpt-9"}, {"OPENAI_API_KEY": "hush\nhush"}, "holds white space"),
        ({"model": "gpt-9"}, {"OPENAI_API_KEY": "hush", "OPENAI_BASE_URL": LOCAL}, "--api-key-env"),
        ({"base_url": ""}, {}, "must be an HTTP URL"),
        ({"base_url": "localhost:8000"}, {}, "must be an HTTP URL"),
        ({"base_url": "http://localhost:hush"}, {}, "must be an HTTP URL"),
        ({"base_url": "http://me:hush@localhost"}, {}, "cannot hold a user"),
        ({"base_url": "http://localhost/?key=hush"}, {}, "cannot hold a user"),
        ({"base_url": LOCAL, "api_key_env": "sk-hush"}, {}, "not a key"),
        ({"base_url": LOCAL, "api_key_env": "hf_hush"}, {}, "is not set"),
        ({"max_cost": 1.0}, {}, "--max-cost needs the price of tiny"),
        ({"input_price": 1.0}, {}, "must be given together"),
        ({"model_timeout": float("nan")}, {}, "--model-timeout must be a finite"),
    ],
)
def test_bad_settings_name_the_cause_and_no_secret(monkeypatch, settings, environment, message):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(SkillhubError, match=message) as caught:
        resolve(ModelSettings(**{"model": "tiny", **settings}))
    assert "hush" not in str(caught.value)


def test_a_missing_sdk_says_how_to_install_it(connect, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    monkeypatch.setitem(sys.modules, "anthropic", None)
    with pytest.raises(SkillhubError, match=r"pip install .*\[llm\]"):
        connect()
