"""Takes `${NAME}` from the environment, and keeps what it took out of every message."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from urllib.parse import quote, unquote

from ._errors import JobError

VARIABLE = re.compile(r"\$\{(\w+)\}")
_WRITTEN_PASSWORD = re.compile(r"://[^/:@]*:([^/]*)@|\b(?:pwd|password)=(\{(?:[^}]|\}\})*\}|[^;&]*)", re.IGNORECASE)
_ADDRESS = re.compile(r"\w+://(?:[^/]*@)?([^/?]+)(/[^?{]+)")
_SHORT = 6  # A shorter secret is hidden only as a whole word: a port of 21 must not garble every date.


class Secrets:
    def __init__(self) -> None:
        self._known: set[str] = set()

    def add(self, secret: str) -> None:
        self._known |= {secret, quote(secret, safe=""), unquote(secret), repr(secret)[1:-1]} - {""}

    def expand(self, template: str, escape: Callable[[str], str] = str) -> str:
        """Fills in each `${NAME}`, escaped as its place in an address or an ODBC string needs, or else by `escape`."""

        def value_of(match: re.Match[str]) -> str:
            if (value := os.environ.get(match[1])) is None:
                raise JobError(f"the environment has no {match[1]}")
            self.add(value)
            if address := _ADDRESS.match(value):  # Messages show it with no login or query, and its date filled in.
                self.add(f"{address[1]}{address[2].rstrip('/')}")
            escaped = _escaped(value, template[: match.start()], template[match.end() :])
            self.add(escaped)
            return escape(escaped)

        text = VARIABLE.sub(value_of, template)
        for match in _WRITTEN_PASSWORD.finditer(text):
            self.add(match[1] or match[2] or "")
        return text

    def hide(self, text: str) -> str:
        patterns = [
            re.escape(secret) if len(secret) >= _SHORT else rf"(?<!\w){re.escape(secret)}(?!\w)"
            for secret in sorted(self._known, key=len, reverse=True)
        ]
        return re.sub("|".join(patterns), "***", text) if patterns else text


def _escaped(value: str, before: str, after: str) -> str:
    if before.startswith("odbc:"):
        whole_value = before.endswith("=") and after[:1] in ("", ";")
        return "{" + value.replace("}", "}}") + "}" if whole_value and re.search(r"[;{}=\s]", value) else value
    in_login = re.fullmatch(r"\w+://[^/]*", before) and re.match(r"[^/]*@", after)
    in_query = re.fullmatch(r"\w+://.*\?.*=", before)
    return quote(value, safe="") if in_login or in_query else value
