"""A whole load into SQLite and PostgreSQL, against pandas and against the driver with nothing left to parse."""

import math
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

import pyarrow as pa
import pyarrow.compute as pc

import rowcall
from bench import postgres
from bench.case import size_name
from bench.cases.delimited import PIPE
from bench.session import Figure, Session

FILE_FACTOR = 200 / 240  # 200 MB in a full run.
TOTALS = (
    "select count(*), cast(sum(id) as bigint), cast(sum(round(cast(amount as numeric) * 100)) as bigint) from sales"
)


@dataclass(frozen=True)
class Target:
    name: str
    address: str  # For rowcall and the driver.
    alchemy: str  # For pandas.
    connect: Callable  # The ADBC driver's.
    rows: pa.Table  # As the loader stores them.
    pandas_share: float = 1  # Of the rows, from the first on.

    def ask(self, sql: str) -> tuple | None:
        with self.connect(self.address, autocommit=True) as connection, connection.cursor() as cursor:
            return cursor.execute(sql).fetchone() if sql.startswith("select") else cursor.executemany(sql, None)

    def empty(self) -> None:
        if self.name == "SQLite":
            Path(self.address).unlink(missing_ok=True)
        else:
            self.ask("drop table if exists sales, rowcall_loads, rowcall_rejects, rowcall_lock")
            self.ask("checkpoint")
        os.sync()


def by_rowcall(target: Target, path: Path) -> None:
    import rowcall.etl

    tables = {"row": "sales", "intro": None, "footer": None}
    feed = {"name": "sales", "source": str(path), "layout": PIPE.layout, "tables": tables, "settle": 0}
    if not (run := rowcall.etl.run({"database": target.address, "feeds": [feed]})):
        raise SystemExit(str(run))


def by_driver(target: Target, path: Path) -> None:
    with target.connect(target.address) as connection, connection.cursor() as cursor:
        cursor.adbc_ingest("sales", target.rows)
        connection.commit()


def by_pandas(target: Target, path: Path) -> None:
    """It is told the number of rows, as skipping a footer would need its slow parser."""
    import sqlite3

    import pandas
    import sqlalchemy

    frame = pandas.read_csv(path, sep="|", skiprows=1, nrows=target.rows.num_rows, keep_default_na=False, na_values="")
    if target.name == "SQLite":  # Its own path for sqlite3 is faster than SQLAlchemy's, and dates stay text.
        connection = sqlite3.connect(target.address)
    else:
        frame["sold"] = pandas.to_datetime(frame["sold"], format="%Y-%m-%d")
        connection = sqlalchemy.create_engine(target.alchemy, poolclass=sqlalchemy.NullPool).connect()
    frame.to_sql("sales", connection, index=False, chunksize=100_000)
    connection.commit()
    connection.close()


def totals_of(rows: pa.Table) -> tuple:
    amounts = rows["amount"].cast(pa.decimal128(38, 2))  # They are text for SQLite.
    return rows.num_rows, pc.sum(rows["id"]).as_py(), int(pc.sum(amounts).as_py() * 100)


def race(target: Target, path: Path, session: Session) -> Iterator[Figure]:
    """pandas has one turn, as it is slow. Its time is scaled from its share of the rows to all of them."""
    with_pandas = session.wants_peer("pandas")
    for_pandas = replace(target, rows=target.rows.slice(0, math.ceil(target.rows.num_rows * target.pandas_share)))
    if with_pandas:  # Untimed, or its imports would be scaled up too.
        target.empty()
        by_pandas(replace(target, rows=target.rows.slice(0, 1)), path)
    best: dict[Callable, float] = {}
    for job in [by_rowcall, by_driver] * session.rounds + [by_pandas] * with_pandas:
        part = for_pandas if job is by_pandas else target
        target.empty()
        start = time.perf_counter()
        job(part, path)
        seconds = (time.perf_counter() - start) * target.rows.num_rows / part.rows.num_rows
        if job not in best and (found := target.ask(TOTALS)) != (totals := totals_of(part.rows)):
            raise SystemExit(f"{target.name}: the totals after {job.__name__} are {found}, not {totals}")
        best[job] = min(best.get(job, math.inf), seconds)
    ours, what = best[by_rowcall], f"Into {target.name}"
    yield Figure(f"{what}, {size_name(round(session.size * FILE_FACTOR))}", PIPE.name, ours, "s")
    if with_pandas:
        yield Figure(f"{what}, against pandas", PIPE.name, best[by_pandas] / ours, "x", at_least=3)
    yield Figure(f"{what}, time as a share of the driver's", PIPE.name, 100 * ours / best[by_driver], "%", at_most=120)


def load(session: Session) -> Iterator[Figure]:
    if PIPE not in session.cases:
        return
    from adbc_driver_postgresql import dbapi as postgres_driver
    from adbc_driver_sqlite import dbapi as sqlite_driver

    path = session.file(PIPE, round(session.size * FILE_FACTOR))
    rows = rowcall.read(path, PIPE.layout)["row"].to_arrow()
    rows = rows.append_column("_load_id", pa.repeat(1, rows.num_rows))
    as_text = [field.with_type(pa.string()) if field.name in ("amount", "sold") else field for field in rows.schema]
    with tempfile.TemporaryDirectory(dir=session.folder) as folder:
        sqlite = Target("SQLite", f"{folder}/bench.db", "", sqlite_driver.connect, rows.cast(pa.schema(as_text)))
        yield from race(sqlite, path, session)
    with postgres.server() as port:
        place = f"://{postgres.USER}:{quote(postgres.PASSWORD, safe='')}@127.0.0.1:{port}/postgres"
        server = Target(
            "PostgreSQL",
            f"postgresql{place}",
            f"postgresql+psycopg2{place}",
            postgres_driver.connect,
            rows,
            pandas_share=0.1,
        )
        yield from race(server, path, session)
