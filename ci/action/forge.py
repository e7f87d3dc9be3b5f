"""The few calls to GitHub's REST API."""

from __future__ import annotations

import base64
import gzip
import json
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from http.client import HTTPException
from itertools import count
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from skillhub.errors import SkillhubError

_PAGE = 100
_SECONDS = 30
_PAUSES = (0.5, 3)


class ApiError(SkillhubError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.is_refusal = status in (401, 403, 404)
        self.may_pass = status is None or status >= 500


@dataclass(frozen=True)
class Forge:
    api_url: str
    repository: str
    token: str = field(repr=False)

    def pull(self, number: int) -> Any:
        return self._call("GET", f"{self._repo}/pulls/{number}")

    def pulls_with(self, commit: str) -> Any:
        return self._call("GET", f"{self._repo}/commits/{commit}/pulls")

    def keep_comment(self, number: int, marker: str, text: str, only_update: bool) -> None:
        body = {"body": f"{marker}\n{text}"}
        marked = (c for c in self._comments(number) if (c.get("body") or "").startswith(marker))
        if ours := next(filter(self._is_ours, marked), None):
            self._call("PATCH", f"{self._repo}/issues/comments/{ours['id']}", body)
        elif not only_update:
            self._call("POST", f"{self._repo}/issues/{number}/comments", body)

    def upload_sarif(self, sarif: bytes, commit: str, ref: str) -> None:
        packed = base64.b64encode(gzip.compress(sarif)).decode()
        body = {"commit_sha": commit, "ref": ref, "sarif": packed}
        self._call("POST", f"{self._repo}/code-scanning/sarifs", body)

    @property
    def _repo(self) -> str:
        return f"/repos/{self.repository}"

    def _comments(self, number: int) -> Iterator[Any]:
        for page in count(1):
            path = f"{self._repo}/issues/{number}/comments?per_page={_PAGE}&page={page}"
            comments = self._call("GET", path)
            yield from comments
            if len(comments) < _PAGE:
                return

    def _is_ours(self, comment: Any) -> bool:
        """Anyone can post the marker, and could then rewrite a report kept in that comment."""
        author = comment.get("user") or {}
        try:
            return bool(author.get("login") == self._call("GET", "/user")["login"])
        except ApiError as error:
            if not error.is_refusal:
                raise
            # The token of a workflow or an app is no user, and writes as a bot.
            return author.get("type") == "Bot"

    def _call(self, method: str, path: str, body: object = None) -> Any:
        # A POST that seems to have failed may have gone through.
        for pause in () if method == "POST" else _PAUSES:
            try:
                return self._send(method, path, body)
            except ApiError as error:
                if not error.may_pass:
                    raise
                time.sleep(pause)
        return self._send(method, path, body)

    def _send(self, method: str, path: str, body: object) -> Any:
        headers = {
            "Accept": "application/vnd.github+json",
            "Content-Type": "application/json",
            "User-Agent": "skillhub",
        }
        data = None if body is None else json.dumps(body).encode()
        request = Request(self.api_url + path, data, headers, method=method)
        if self.token:
            request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        try:
            with urlopen(request, timeout=_SECONDS) as response:
                return json.load(response)
        except HTTPError as error:
            message = f"GitHub answered {method} {path} with {error.code}: {_reason(error)}"
            raise ApiError(message, error.code) from None
        except (OSError, HTTPException, ValueError) as error:
            raise ApiError(f"GitHub did not answer {method} {path}: {error}") from None


def _reason(error: HTTPError) -> str:
    try:
        return str(json.load(error)["message"])
    except (OSError, HTTPException, ValueError, LookupError, TypeError):
        return error.reason
