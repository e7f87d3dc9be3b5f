"""Keep secrets that a skill contains out of reports."""

from functools import cache

from skillhub.regex import Regex
from skillhub.scan.terms import expand

_KEPT = 4


@cache
def _secrets() -> tuple[Regex, Regex]:
    return Regex(expand("{secret-value}|{assigned-secret}")), Regex(r"[^\s:=\"'@]+[\"'@]?$")


def redact(text: str) -> str:
    """Only the first characters of each secret stay, enough to tell its kind."""
    secret, value = _secrets()
    data = text.encode(errors="backslashreplace")
    for start, end in reversed(list(secret.spans(data))):
        if found := value.search(data, start, end):
            is_whole = found[0] == start
            closer = data[end - 1 : end] if data[end - 1 : end] in b"\"'@" else b""
            data = (
                data[: found[0] + (_KEPT if is_whole else 0)] + b"[redacted]" + closer + data[end:]
            )
    return data.decode(errors="replace")
