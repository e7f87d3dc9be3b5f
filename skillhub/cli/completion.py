"""skillhub completion"""

from __future__ import annotations

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@click.command()
@click.argument("shell", type=click.Choice(list(_SHELLS)))
def completion(shell: str) -> None:
    """Print the script that sets up tab completion.

    \b
    In ~/.bashrc:                   eval "$(skillhub completion bash)"
    In ~/.zshrc, after compinit:    eval "$(skillhub completion zsh)"
    In ~/.config/fish/config.fish:  skillhub completion fish | source
    """
    program = click.get_current_context().find_root().command
    click.echo(_SHELLS[shell](program, {}, "skillhub", "_SKILLHUB_COMPLETE").source())
