"""Where a feed's files are: its address, with the day and the number still to be filled in."""

from __future__ import annotations

import datetime as dt
import re
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from .._errors import JobError
from .._secrets import VARIABLE, Secrets
from .._settings import Settings
from .base import Access, Source
from .folder import Folder

_SCHEMES = ("ftp", "ftps", "sftp", "http", "https")
_PLACEHOLDER = re.compile(r"(?<!\$)\{(date|sequence)(?::([^{}]*))?\}")


class Location:
    KEYS = (
        *("source", "user", "password", "ca_file", "known_hosts", "key_file"),
        *("save_as", "trust_unsized", "delete_remote", "settle", "timeout", "retries"),
    )

    def __init__(self, settings: Settings) -> None:
        self.template = settings.require("source", str)
        self._home = settings.home
        self._save_as = settings.get("save_as", str)
        self.settle = settings.duration("settle", "1s")
        self.delete_remote = bool(settings.get("delete_remote", bool))
        retries = settings.count("retries")
        self._access = Access(
            user=settings.expanded("user"),
            password=settings.password(),
            ca_file=settings.path("ca_file"),
            known_hosts=settings.path("known_hosts"),
            key_file=settings.path("key_file"),
            trust_unsized=bool(settings.get("trust_unsized", bool)),
            timeout=settings.duration("timeout", "30m"),
            retries=2 if retries is None else retries,
        )
        # A whole address may come from the environment, with its placeholders.
        address = settings.expanded("source") or ""
        kinds = {match[1] for match in _PLACEHOLDER.finditer(address)}
        self.has_date, self.has_sequence = "date" in kinds, "sequence" in kinds
        self.scheme = address.partition("://")[0].lower() if "://" in address else ""
        self._address = address
        # Only these are hidden in an HTTP file's name. Another, such as a user's name, may be in it by chance.
        self._name_secrets = Secrets()
        self._name_secrets.expand("" if self._save_as else self.template.partition("?")[0].rpartition("/")[2])
        self._check(settings)

    def _check(self, settings: Settings) -> None:
        if self.scheme not in ("", *_SCHEMES):
            settings.fail("source", f"expected a folder, or an address that starts with one of {', '.join(_SCHEMES)}")
        for key, text in [("source", self.template), ("save_as", self._save_as or "")]:
            if unknown := re.search(r"\{.*?\}", _PLACEHOLDER.sub("", VARIABLE.sub("", text))):
                settings.fail(key, f"expected {{date:%Y%m%d}} or {{sequence}}, found {unknown[0]}")
            try:
                _fill(text, dt.datetime.now(), 1)
            except ValueError as error:
                settings.fail(key, str(error))
        if self._save_as and not self.is_web:
            settings.fail("save_as", "it is only for an HTTP address")
        if self.delete_remote and (self.is_web or not self.scheme):
            settings.fail("delete_remote", "it is only for an FTP, FTPS or SFTP address")
        if self._access.timeout == 0:
            settings.fail("timeout", "it must be above 0")
        try:
            self.open(dt.datetime.now())
        except JobError as error:
            settings.fail("source", str(error))

    @property
    def is_web(self) -> bool:
        return self.scheme in ("http", "https")

    @property
    def comes_with_its_files(self) -> bool:
        """It names a file, or a folder for one day or number. Any other folder that is absent is a fault."""
        return self.is_web or self.has_date or self.has_sequence or bool(PurePosixPath(self._path()).suffix)

    def _path(self) -> str:
        return urlsplit(self._address).path if self.scheme else self._address

    def open(self, now: dt.datetime, number: int = 0) -> Source:
        """It connects when it is first used."""
        address = _fill(self._address, now, number)
        if not self.scheme:
            return Folder(self._home / Path(address).expanduser())
        try:
            parts = urlsplit(address)
            if not parts.hostname or parts.port == 0:
                raise ValueError
        except ValueError:
            raise JobError('it has no valid host and port; give a login as "user" and "password"') from None
        access = self._access._replace(
            user=self._access.user or unquote(parts.username or ""),
            password=self._access.password or unquote(parts.password or ""),
        )
        # Each library is loaded only by a job that needs it.
        if self.is_web:
            from .http import Http

            name = _fill(self._save_as, now, number) if self._save_as else unquote(parts.path.rpartition("/")[2])
            if not name:
                raise JobError('it does not end in a file\'s name; give one as "save_as"')
            return Http(parts, access, self._name_secrets.hide(name))
        if self.scheme == "sftp":
            from .sftp import Sftp

            return Sftp(parts, access)
        from .ftp import Ftp

        return Ftp(parts, access)


def _fill(template: str, now: dt.datetime, number: int) -> str:
    def value_of(match: re.Match[str]) -> str:
        return format(now, match[2] or "%Y-%m-%d") if match[1] == "date" else format(number, match[2] or "d")

    return _PLACEHOLDER.sub(value_of, template)
