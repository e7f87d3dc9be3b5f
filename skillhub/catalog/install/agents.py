"""Where each agent looks for skills."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple


class Agent(NamedTuple):
    in_project: str
    in_home: str
    # A variable that moves the first folder of `in_home`.
    variable: str = ""


AGENTS = {
    "claude": Agent(".claude/skills", ".claude/skills", "CLAUDE_CONFIG_DIR"),
    "codex": Agent(".agents/skills", ".codex/skills", "CODEX_HOME"),
    "copilot": Agent(".agents/skills", ".copilot/skills"),
    "cursor": Agent(".agents/skills", ".cursor/skills"),
    "gemini": Agent(".agents/skills", ".gemini/skills"),
    "openclaw": Agent("skills", ".openclaw/skills"),
    "opencode": Agent(".opencode/skills", ".config/opencode/skills", "XDG_CONFIG_HOME"),
    "shared": Agent(".agents/skills", ".agents/skills"),
}


def skills_folder(name: str, for_user: bool) -> Path:
    agent = AGENTS[name]
    if not for_user:
        return Path.cwd() / agent.in_project
    first, _, rest = agent.in_home.partition("/")
    return Path(os.environ.get(agent.variable) or Path.home() / first).expanduser() / rest
