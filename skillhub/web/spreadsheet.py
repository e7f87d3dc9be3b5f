"""Keep a skill's text from becoming a formula when a CSV export is opened."""

from __future__ import annotations

import csv
import io
import re

from skillhub.web.guard import App, Message, Receive, Send
from skillhub.web.text import spelled_out

_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?(?:e[+-]?[0-9]+)?")
# Where a comma is the decimal mark, a spreadsheet starts a cell after a semicolon or a tab.
_FORMULA = re.compile(r'^(?=\s*+[=+@＝＋＠－-])|(?<=[;\t])(?=[" ]{0,8}+[=+@＝＋＠－-])')
_LONGEST_CELL = 1 << 30


def with_safe_csv(app: App) -> App:
    csv.field_size_limit(_LONGEST_CELL)

    async def rewrite(scope: Message, receive: Receive, send: Send) -> None:
        if not scope.get("path", "").endswith(".csv"):
            return await app(scope, receive, send)
        is_csv, waiting = False, b""

        async def send_safely(message: Message) -> None:
            nonlocal is_csv, waiting
            if message["type"] == "http.response.start":
                headers = {name.lower(): value for name, value in message["headers"]}
                is_csv = headers.get(b"content-type", b"").startswith((b"text/csv", b"text/plain"))
                kept = [pair for pair in message["headers"] if pair[0].lower() != b"content-length"]
                message = {**message, "headers": kept}
            elif is_csv:
                waiting += message.get("body", b"")
                is_whole = waiting.endswith(b"\r\n") and waiting.count(b'"') % 2 == 0
                if message.get("more_body") and not is_whole:
                    return
                message, waiting = {**message, "body": _safe_rows(waiting)}, b""
            await send(message)

        return await app(scope, receive, send_safely)

    return rewrite


def safe_cell(cell: str) -> str:
    return cell if _NUMBER.fullmatch(cell) else _FORMULA.sub("'", spelled_out(cell))


def _safe_rows(data: bytes) -> bytes:
    rows = csv.reader(io.StringIO(data.decode(errors="replace"), newline=""))
    output = io.StringIO(newline="")
    csv.writer(output).writerows(map(safe_cell, row) for row in rows)
    return output.getvalue().encode()
