"""The same jobs done with other libraries, with the types given. They check no totals and no order of records."""

import os
from collections.abc import Callable
from functools import cache, partial
from typing import Any, Literal

import duckdb
import polars as pl
import pyarrow as pa

from bench.case import Job, Peer, Spec

Engine = Literal["auto", "streaming", "in-memory"]

THREADS = len(os.sched_getaffinity(0))
pa.set_cpu_count(THREADS)

# 18 digits hold every decimal here, and are the fastest choice where a peer has one.
POLARS_TYPES = {
    "text": pl.String(),
    "int": pl.Int64(),
    "decimal": pl.Decimal(18, 2),
    "float": pl.Float64(),
    "date": pl.Date(),
    "datetime": pl.Datetime("us"),
}
ARROW_TYPES = {
    "text": pa.string(),
    "int": pa.int64(),
    "decimal": pa.decimal128(18, 2),
    "float": pa.float64(),
    "date": pa.date32(),
    "datetime": pa.timestamp("us"),
}
SQL_TYPES = {
    "text": "VARCHAR",
    "int": "BIGINT",
    "decimal": "DECIMAL(18,2)",
    "float": "DOUBLE",
    "date": "DATE",
    "datetime": "TIMESTAMP",
}


@cache
def database() -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config={"threads": THREADS, "autoinstall_known_extensions": False})
    connection.execute("set enable_progress_bar = false")
    return connection


def both_engines(polars_peer: Callable[..., Job]) -> dict[str, Peer]:
    """Which of Polars' engines is faster depends on the job and its size, so both run."""
    return {f"polars {engine}": partial(polars_peer, engine=engine) for engine in ("streaming", "in-memory")}


def typed(record: Spec, types: dict[str, Any]) -> dict[str, Any]:
    """The columns that are read from the file, each with a peer's name for its type."""
    return {field["name"]: types[field["type"]] for field in record["fields"] if "type" in field}
