"""What the databases with an ADBC driver share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from adbc_driver_manager import dbapi

from .base import Database


class Adbc(Database):
    query_options: Mapping[str, str] | None = None

    def __init__(self, connection: dbapi.Connection) -> None:
        self.connection = connection

    def execute(self, sql: str, params: Sequence[object] = ()) -> None:
        with self.connection.cursor() as cursor:
            cursor.executemany(sql, [tuple(params)] if params else None)

    def query(self, sql: str, params: Sequence[object] = ()) -> list[dict[str, Any]]:
        with self.connection.cursor(adbc_stmt_kwargs=self.query_options) as cursor:
            cursor.execute(sql, tuple(params) or None)
            rows: list[dict[str, Any]] = cursor.fetch_arrow_table().to_pylist()
            return rows

    def close(self) -> None:
        self.connection.close()
