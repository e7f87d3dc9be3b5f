"""The end of a message about a misspelled word."""

from collections.abc import Iterable


def suggestion(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    from difflib import get_close_matches

    by_lowercase = {choice.lower(): choice for choice in choices}
    if close := get_close_matches(word.lower().replace("_", "-"), by_lowercase, n=1):
        return f". Did you mean `{by_lowercase[close[0]]}`?"
    return "; " + (otherwise or f"choose from {', '.join(by_lowercase.values())}")
