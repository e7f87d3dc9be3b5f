"""Errors that end a command with exit code 2."""


class SkillhubError(Exception):
    """The command cannot do its job. The message names the cause for the user."""
