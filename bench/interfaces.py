"""The speed of the command, of Python objects, and of a second thread."""

import csv
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

import rowcall
from bench import cases
from bench.cases.delimited import PIPE, QUOTED
from bench.measure import best_seconds, require_equal
from bench.peers import SQL_TYPES, THREADS, database, delimited, typed
from bench.session import Figure, Session


def command(session: Session, verb: str, data: Path, *options: object) -> list[str]:
    words = [session.build / "rowcall", verb, data.with_name("layout.json"), data, "--threads", THREADS, *options]
    return [str(word) for word in words]


def run(words: list[str]) -> None:
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL)


def speedup(session: Session, ours: Callable[[], object], theirs: Callable[[], object]) -> float:
    seconds = best_seconds({"ours": ours, "theirs": theirs}, session.rounds)
    return seconds["theirs"] / seconds["ours"]


def check(session: Session) -> Iterator[Figure]:
    for case in session.among(cases.MAIN):
        path = session.file(case)
        read = partial(rowcall.read, path, rowcall.Layout(case.layout), threads=THREADS)
        ratio = speedup(session, partial(run, command(session, "check", path)), read)
        yield Figure("`rowcall check` against `read`", case.name, ratio, "x", at_least=1)


def threads(session: Session) -> Iterator[Figure]:
    if THREADS < 2:
        return
    for case in session.among(cases.MAIN):
        read = partial(rowcall.read, session.file(case), rowcall.Layout(case.layout))
        ratio = speedup(session, partial(read, threads=2), partial(read, threads=1))
        yield Figure("Two threads against one", case.name, ratio, "x", at_least=1.7)


def convert(session: Session) -> Iterator[Figure]:
    for case in session.among([PIPE, QUOTED]):
        path, columns = session.file(case, session.size // 2), typed(delimited.table_of(case.layout), SQL_TYPES)
        for kind, reader in [("csv", "read_csv"), ("jsonl", "read_ndjson")]:
            with tempfile.TemporaryDirectory(dir=session.folder) as folder:
                ours, theirs = Path(folder, f"row.{kind}"), Path(folder, f"polars.{kind}")
                our_job = partial(run, command(session, "convert", path, "--to", kind, "--out", folder))
                their_jobs = delimited.polars_converters(case.layout, path, kind, theirs)
                seconds = best_seconds({"ours": our_job, **their_jobs}, session.rounds)
                # The two spell dates and decimals differently, so a third party reads both back.
                left, right = (database().sql(f"from {reader}('{out}', columns = {columns})") for out in (ours, theirs))
                require_equal(left.to_arrow_table(), right.to_arrow_table(), f"{case.name}: Polars' {kind}")
            ratio = min(seconds[name] for name in their_jobs) / seconds["ours"]
            yield Figure(f"`rowcall convert --to {kind}` against Polars", case.name, ratio, "x", at_least=2)


def csv_module_parse(path: Path, take: Callable[[dict[str, Any]], object]) -> None:
    with path.open(newline="", encoding="utf-8") as file:
        rows = csv.reader(file, delimiter="|", quoting=csv.QUOTE_NONE)
        next(rows), next(rows)
        for row in rows:
            if len(row) == 1:  # The footer.
                break
            number, store, sku, city, quantity, amount, sold = row
            take(
                {
                    "id": int(number),
                    "store": int(store),
                    "sku": sku,
                    "city": city or None,
                    "quantity": int(quantity),
                    "amount": Decimal(amount) if amount else None,
                    "sold": date.fromisoformat(sold),
                }
            )


def objects(session: Session) -> Iterator[Figure]:
    """On one thread and a tenth of the size, as a row of Python objects is some ten times its text."""
    if PIPE not in session.cases:
        return
    path, layout = session.file(PIPE, session.size // 10), rowcall.Layout(PIPE.layout)

    def rowcall_parse(path: Path, take: Callable[[dict[str, Any]], object]) -> None:
        rowcall.parse(path, layout, on={"row": take}, threads=1)

    def to_pylist() -> list[dict[str, Any]]:
        return rowcall.read(path, layout, threads=1)["row"].to_pylist()

    def listed(parse: Callable[..., None]) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = []
        parse(path, rows.append)
        return rows

    def discard(row: dict[str, Any]) -> None:
        pass

    if not listed(csv_module_parse) == listed(rowcall_parse) == to_pylist():
        raise SystemExit("the csv module's rows differ from rowcall's")
    ratio = speedup(session, partial(rowcall_parse, path, discard), partial(csv_module_parse, path, discard))
    yield Figure("`rowcall.parse` against the `csv` module", PIPE.name, ratio, "x", at_least=2)
    ratio = speedup(session, to_pylist, partial(listed, csv_module_parse))
    yield Figure("`read` and `to_pylist` against the `csv` module", PIPE.name, ratio, "x", at_least=2)
