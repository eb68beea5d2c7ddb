"""`read` and `to_pandas` against `pandas.read_fwf`."""

import io
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from pathlib import Path

import pandas as pd

import rowcall
from bench.case import Spec
from bench.cases.fixed import BATCHES, SINGLE
from bench.interfaces import speedup
from bench.peers import THREADS
from bench.peers.fixed import placed
from bench.session import Figure, Session

GOAL = 20
TYPES = {"text": "str", "int": "int64", "float": "float64"}


def read_fwf(record: Spec, path: Path) -> pd.DataFrame:
    """With the types given. It knows one record type, so the lines of others are taken out first."""
    fields = [field for field, _ in placed(record)]
    source: Path | io.StringIO = path
    if tag := record["fields"][0].get("is"):
        with path.open(encoding="utf-8") as file:
            source = io.StringIO("".join(line for line in file if line.startswith(tag)))
    return pd.read_fwf(
        source,
        colspecs=[(start, start + field["width"]) for field, start in placed(record)],
        names=[field["name"] for field in fields],
        dtype={field["name"]: type_of(field) for field in fields if field["type"] in TYPES},
        converters={field["name"]: cents for field in fields if field["type"] == "decimal"},
        keep_default_na=False,
        na_values=[""],
    )


def type_of(field: Spec) -> str:
    return "Int64" if field["type"] == "int" and not field.get("required") else TYPES[field["type"]]


def cents(text: str) -> Decimal:
    return Decimal(text + "E-2")


def to_pandas(layout: rowcall.Layout, record: str, path: Path) -> pd.DataFrame:
    return rowcall.read(path, layout, threads=THREADS)[record].to_pandas()


def require_same(ours: pd.DataFrame, theirs: pd.DataFrame, what: str) -> None:
    """Only the kind of an int column may differ, and rowcall also gives the links to parents."""
    alike = theirs.astype(dict.fromkeys(theirs.select_dtypes("int64"), "Int64"))
    try:
        pd.testing.assert_frame_equal(ours.drop(columns="_parent_line", errors="ignore"), alike, check_exact=True)
    except AssertionError as difference:
        raise SystemExit(f"{what}: the frame from read_fwf differs from rowcall's (left): {difference}") from None


def frames(session: Session) -> Iterator[Figure]:
    """On a tenth of the size, as `read_fwf` is slow."""
    for case in session.among([SINGLE, BATCHES]):
        name = "entry" if case is BATCHES else "stock"
        record = next(record for record in case.layout["records"] if record["name"] == name)
        path = session.file(case, session.size // 10)
        ours, theirs = partial(to_pandas, rowcall.Layout(case.layout), name, path), partial(read_fwf, record, path)
        require_same(ours(), theirs(), case.name)
        ratio = speedup(session, ours, theirs)
        yield Figure("`read` and `to_pandas` against `pandas.read_fwf`", case.name, ratio, "x", at_least=GOAL)
