"""Tells people what failed, by SMTP."""

from __future__ import annotations

import re
import smtplib
import ssl
from collections.abc import Sequence
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr
from urllib.parse import unquote, urlsplit

from ._errors import LoadError
from ._outcome import Outcome
from ._settings import Settings

_MOST_LISTED = 100


class Mailer:
    KEYS = ("smtp", "from", "to", "user", "password", "ca_file", "timeout")

    def __init__(self, settings: Settings) -> None:
        try:
            address = urlsplit(settings.expanded("smtp") or "")
            self._host, self._port = address.hostname or "", address.port or 0
        except ValueError:
            self._host = ""
        if not self._host or address.scheme not in ("smtp", "smtps"):
            settings.fail("smtp", 'expected an address such as "smtps://mail.example.com"')
        self._tls_from_start = address.scheme == "smtps"
        self._user = settings.expanded("user") or unquote(address.username or "")
        self._password = settings.password() or unquote(address.password or "")
        self._ca_file, self._timeout = settings.path("ca_file"), settings.duration("timeout", "60s")
        to = settings.values.get("to")
        self._from, self._to = (
            settings.require("from", str),
            [to] if isinstance(to, str) else settings.require("to", list),
        )
        for key, names in [("from", [self._from]), ("to", self._to)]:
            if not names or not all(
                isinstance(name, str) and re.fullmatch(r"[^\r\n]+@[^\r\n]+", name) for name in names
            ):
                settings.fail(key, "expected a mail address")

    def send(self, job_name: str, outcomes: Sequence[Outcome]) -> None:
        """One message for the run. What came from a file or a feed goes only in its body."""
        message = EmailMessage()
        count = "1 problem" if len(outcomes) == 1 else f"{len(outcomes)} problems"
        message["Subject"] = f"rowcall-load {' '.join(job_name.split())}: {count}"
        message["From"], message["To"] = self._from, ", ".join(self._to)
        message["Date"] = formatdate(localtime=True)
        message["Message-ID"] = make_msgid(domain=parseaddr(self._from)[1].rpartition("@")[2])
        texts = [str(outcome) for outcome in outcomes[:_MOST_LISTED]]
        more = ["The rest are in rowcall_loads."] if outcomes[_MOST_LISTED:] else []
        message.set_content("\n\n".join(texts + more), cte="quoted-printable")

        context = ssl.create_default_context(cafile=self._ca_file)
        with self._connect(context) as server:
            server.ehlo()
            # With a login, `starttls` fails where it is not offered, so the password never goes in clear.
            if not self._tls_from_start and (self._user or server.has_extn("starttls")):
                server.starttls(context=context)
            if self._user:
                server.login(self._user, self._password)
            if refused := server.send_message(message):
                raise LoadError(f"the server refused {', '.join(refused)}")

    def _connect(self, context: ssl.SSLContext) -> smtplib.SMTP:
        if self._tls_from_start:
            return smtplib.SMTP_SSL(self._host, self._port, timeout=self._timeout, context=context)
        return smtplib.SMTP(self._host, self._port, timeout=self._timeout)
