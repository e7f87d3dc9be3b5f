"""Tool calls against `transformers serve`.

The tiny model was never taught to call tools. So its template opens a span of code, and the
server is told to read what the model writes there as a call.
"""

from contextlib import closing

import pytest
from real_server import MODEL, serving

from skillhub.agent.client import Client
from skillhub.agent.loop import Observation, converse
from skillhub.agent.messages import Message, Request
from skillhub.agent.settings import ModelSettings
from skillhub.agent.tools import Tools

pytestmark = pytest.mark.slow

PROMPT = """\
{% for turn in messages %}<|im_start|>{{ 'user' if turn.role == 'tool' else turn.role }}
{{ turn.content or '' }}{% for call in turn.tool_calls or [] %}{{ call.function.arguments.command }}
{% endfor %}{% if loop.first %} Tools: {{ tools | map(attribute='function.name') | join(', ') }}.
{% endif %}<|im_end|>
{% endfor %}<|im_start|>assistant
{{ '' if messages[-1].role == 'tool' else 'The command is `' }}"""
CALL = {"type": "function", "function": {"name": "bash", "arguments": {"command": "{content}"}}}
REPLY = {
    "defaults": {"role": "assistant"},
    "start_anchor": "<|im_start|>assistant\n",
    "fields": {
        "tool_calls": {
            "open": "The command is `",
            "close": "`",
            "repeats": True,
            "content": "text",
            "transform": CALL,
        },
        "content": {"close": "<|im_end|>", "content": "text"},
    },
}


def test_a_call_comes_back_and_its_result_reaches_the_model(tmp_path):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    tokenizer.chat_template, tokenizer.response_template = PROMPT, REPLY
    tokenizer.save_pretrained(folder := str(tmp_path / "model"))
    AutoModelForCausalLM.from_pretrained(MODEL).save_pretrained(folder)
    task = Message("user", "Which command lists the files in a folder?")
    request = Request("Be brief.", (task,), tools=Tools().specs)
    with (
        serving(folder, tmp_path / "log") as url,
        closing(Client(ModelSettings(folder, url, max_output_tokens=100))) as client,
    ):
        conversation = converse(client, request, lambda call: Observation("a.txt " * 100), steps=2)
    assert conversation.error is None
    _, said, result, *_ = conversation.request.messages
    assert Tools().arguments(said.calls[0]).command and result.call_id == said.calls[0].id
    first, second = conversation.tokens
    assert second.input > first.input + 100
