"""Tasks, wordings and reasoning that a language model writes, behind the same gates."""
