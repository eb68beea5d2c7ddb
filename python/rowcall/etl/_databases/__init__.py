"""Opens the job's database."""

from __future__ import annotations

import contextlib
import re
from pathlib import Path
from typing import NamedTuple

from .._settings import Settings
from .base import Database


class Address(NamedTuple):
    kind: str
    target: str  # A path, a URI or a connection string.
    lock_timeout: float

    @property
    def files(self) -> list[Path]:
        ends = {"sqlite": ("", "-journal", "-wal", "-shm"), "duckdb": ("", ".wal")}.get(self.kind, ())
        return [Path(self.target + end) for end in ends]


def read_address(job: Settings) -> Address:
    text, timeout = job.expanded("database") or "rowcall.db", job.duration("lock_timeout", "1h")
    if text.startswith(("postgresql://", "postgres://")):
        # The driver would take part of the password for a host or a port, and quote it in its error.
        if re.match(r"\w+://[^?]*[/@][^?]*@", text):
            job.fail("database", "in an address, write a password's / as %2F and its @ as %40, or give it as ${NAME}")
        return Address("postgresql", text, timeout)
    kind, _, target = text.partition(":") if re.match(r"[\w+]{2,}:", text) else ("sqlite", "", text)
    if kind not in ("sqlite", "duckdb", "odbc") or not target or target.startswith((":memory:", "//")):
        job.fail("database", 'expected a SQLite path, "postgresql://...", "duckdb:PATH" or "odbc:..."')
    return Address(kind, target if kind == "odbc" else str(job.home / Path(target).expanduser()), timeout)


class Connection:
    """Connects when it is first needed, and again after `close`. A dry one creates no file."""

    def __init__(self, address: Address, dry: bool) -> None:
        self._address, self._dry = address, dry
        self._database: Database | None = None

    def get(self) -> Database:
        if self._database is None:
            self._database = self._open()
        return self._database

    def close(self) -> None:
        """What is not committed is rolled back."""
        database, self._database = self._database, None
        if database is not None:
            with contextlib.suppress(Exception):  # It may be broken already.
                database.close()

    def _open(self) -> Database:
        """Each driver is loaded only by a job that needs it."""
        kind, target, timeout = self._address
        if kind == "postgresql":
            from .postgres import Postgres

            return Postgres(target, timeout)
        if kind == "odbc":
            from .odbc import Odbc

            return Odbc(target, timeout)
        if not self._dry:
            Path(target).parent.mkdir(parents=True, exist_ok=True)
        elif not Path(target).exists():
            target = ":memory:"
        if kind == "duckdb":
            from .duck import Duck

            return Duck(target, timeout)
        from .sqlite import Sqlite

        return Sqlite(target, timeout)
