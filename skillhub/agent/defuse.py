"""Keep untrusted text from posing as another speaker in a prompt."""

import re

# A local server reads a chat template's tokens wherever they occur, even inside a message.
# Hosted models are trained to heed some tags in the same way.
_CONTROL_TOKEN = re.compile(
    r"<(?=[|｜]|/?s>|<?/?SYS>|(?:start|end)_of_turn>|[be]os>|/?think>"
    r"|/?(?:tool_(?:call|response|result)s?|function_(?:calls|results)|system[-_]reminder)>)"
    r"|\[(?=/?(?:INST|SYSTEM_PROMPT|TOOL_CALLS|TOOL_RESULTS|AVAILABLE_TOOLS)\])"
)


def defused(text: str) -> str:
    return _CONTROL_TOKEN.sub(r"\g<0> ", text)
