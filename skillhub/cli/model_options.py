"""The options of every command that uses a language model."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import TYPE_CHECKING, Any, TypeVar

import click

from skillhub.agent.settings import ModelSettings
from skillhub.cli.options import warn

if TYPE_CHECKING:
    from skillhub.agent.client import Client

Command = TypeVar("Command", bound=Callable[..., Any])

_AMOUNT = click.FloatRange(min=0)
_OPTIONS: tuple[tuple[str, str, Any, str], ...] = (
    ("model", "NAME", str, "openai/NAME, anthropic/NAME, or a model at --base-url."),
    ("base-url", "URL", str, "A server that speaks Chat Completions. It is sent no key unasked."),
    ("api-key-env", "VARIABLE", str, "Send the key that this environment variable holds."),
    ("model-timeout", "SECONDS", click.FloatRange(0, 86_400, min_open=True), "Time for one call."),
    ("model-jobs", "N", click.IntRange(1, 64), "Calls at the same time."),
    ("max-output-tokens", "N", click.IntRange(1, 10**7), "The longest reply, with its reasoning."),
    ("max-calls", "N", click.IntRange(min=0), "The most calls to make, with retries."),
    ("max-tokens", "N", click.IntRange(min=0), "Start no call after this many tokens in all."),
    ("max-cost", "AMOUNT", _AMOUNT, "The most to spend. Needs both prices."),
    ("input-price", "AMOUNT", _AMOUNT, "The price of a million tokens sent."),
    ("output-price", "AMOUNT", _AMOUNT, "The price of a million tokens received."),
)


def model_options(command: Command) -> Command:
    """The command takes these as keyword arguments, and hands them to `open_client`."""
    defaults = {f.name: f.default for f in fields(ModelSettings) if f.name != "model"}
    for name, metavar, kind, text in reversed(_OPTIONS):
        default = defaults.get(name.replace("-", "_"))
        command = click.option(
            f"--{name}", metavar=metavar, type=kind, default=default, show_default=True, help=text
        )(command)
    return command


def split_model_flags(given: dict[str, Any]) -> dict[str, Any]:
    """Takes the values of `model_options` out of `given`."""
    return {name.replace("-", "_"): given.pop(name.replace("-", "_")) for name, *_ in _OPTIONS}


def open_client(values: Mapping[str, Any], use_cache: bool) -> Client:
    """A client that is closed when the command ends."""
    from skillhub.agent.cache import Cache, default_folder
    from skillhub.agent.client import Client

    cache = Cache(default_folder(), warn) if use_cache else None
    client = Client(ModelSettings(**values), cache)
    click.get_current_context().call_on_close(client.close)
    return client
