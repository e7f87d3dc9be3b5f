"""Decide where requests go, and which key goes with them."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from skillhub.agent.settings import ModelSettings
from skillhub.errors import SkillhubError

# "custom" is any other server that speaks OpenAI's Chat Completions protocol.
Provider = Literal["openai", "anthropic", "custom"]

_HOSTED: dict[Provider, tuple[str, str]] = {
    "openai": ("gpt-", "https://api.openai.com/v1"),
    "anthropic": ("claude-", "https://api.anthropic.com"),
}
# A shorter key is a placeholder, such as "none", and would match ordinary words.
_SHORTEST_REAL_KEY = 8


@dataclass(frozen=True, slots=True)
class Endpoint:
    provider: Provider
    url: str
    model: str
    key: str = field(default="", repr=False)

    def without_key(self, text: str) -> str:
        return text.replace(self.key, "[redacted]") if len(self.key) >= _SHORTEST_REAL_KEY else text


def resolve(settings: ModelSettings) -> Endpoint:
    model, variable = settings.model, settings.api_key_env
    if not model.strip() or model.endswith("/") or not model.isprintable():
        raise SkillhubError("--model needs the name of a model")
    if variable is not None and not re.fullmatch(r"[A-Za-z_]\w*", variable, re.ASCII):
        raise SkillhubError("--api-key-env takes the name of an environment variable, not a key")
    if settings.base_url is not None:
        url = _checked(settings.base_url, "--base-url")
        return Endpoint("custom", url, model, _key(variable) if variable else "")
    for provider, (family, url) in _HOSTED.items():
        if model.startswith((f"{provider}/", family)):
            prefix = provider.upper()
            if gateway := os.environ.get(f"{prefix}_BASE_URL"):
                url = _checked(gateway, f"{prefix}_BASE_URL")
            # This variable is often left pointing at some local or third-party server.
            if provider == "openai" and url != _HOSTED[provider][1] and not variable:
                raise SkillhubError(
                    "OPENAI_BASE_URL names another server: give it as --base-url to send no key,"
                    " or add --api-key-env OPENAI_API_KEY to send yours there"
                )
            key = _key(variable or f"{prefix}_API_KEY")
            return Endpoint(provider, url, model.removeprefix(f"{provider}/"), key)
    # A guess could send private text to a provider when --base-url was only forgotten.
    raise SkillhubError(
        f"cannot tell who serves the model {model}: add --base-url, or write it as"
        " openai/NAME or anthropic/NAME"
    )


def _checked(url: str, source: str) -> str:
    """No error repeats the URL, which may hold a password."""
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not url.isprintable() or " " in url:
        raise SkillhubError(f"{source} must be an HTTP URL, such as http://localhost:8000/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise SkillhubError(
            f"{source} cannot hold a user, a password or a query: give a key with --api-key-env"
        )
    return url.rstrip("/")


def _key(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    # Some keys would pass as a name, and one that was given by mistake must not be echoed.
    name = variable if variable.isupper() else "the variable that --api-key-env names"
    if not key:
        raise SkillhubError(f"the model needs a key, and {name} is not set")
    if not re.fullmatch(r"[!-~]+", key):
        raise SkillhubError(f"{name} holds white space or other characters that no key has")
    return key
