import io
import os
import sys
from types import SimpleNamespace

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from samples import EVERY_TYPE, EVERY_TYPE_DATA, EVERY_TYPE_ROWS, PARCELS, parcels, table_of

import rowcall
from rowcall import _polars

# Older versions of Polars wrap what a source raises.
FAILURE = (rowcall.Error, pl.exceptions.ComputeError)
SOME, _ = parcels(30_000)
LONG = b"P|1|Ys|heavy\n" * 9 + b"P|1|Ys%s|2\n" % (b" " * 200) * 30_000

QUERIES = {
    "all": lambda frame: frame,
    "columns": lambda frame: frame.select("kilos", "id"),
    "count": lambda frame: frame.select(pl.len()),
    "filter": lambda frame: frame.filter(pl.col("kilos") > 20).select("town"),
    "filter by any column": lambda frame: frame.filter(pl.any_horizontal(pl.all().is_null())).select("id"),
    "filter that keeps none": lambda frame: frame.filter(pl.col("id") < 0),
    "filter by the whole column": lambda frame: frame.filter(pl.col("id") > pl.col("id").mean()),
    "no rows": lambda frame: frame.head(0),
    "limit": lambda frame: frame.head(20_001),
    "limit past the end": lambda frame: frame.head(10**6),
    "limit, filter": lambda frame: frame.head(9).filter(pl.col("town") == "Ys"),
    "filter, limit": lambda frame: frame.filter(pl.col("town") == "Ys").head(9),
    "slice": lambda frame: frame.slice(15_000, 5),
    "tail": lambda frame: frame.tail(3),
    "row index": lambda frame: frame.with_row_index().filter(pl.col("town") == "Ys"),
    "row index alone": lambda frame: frame.with_row_index().select("index"),
    "row index of some": lambda frame: frame.filter(pl.col("town") == "Ys").with_row_index().select("index"),
    "self-join": lambda frame: frame.join(frame, on="id").sort("id"),
}


@pytest.fixture(autouse=True)
def short_steps(monkeypatch):
    monkeypatch.setattr(_polars, "_STEP_BYTES", 200_000)


class Counted(io.BytesIO):
    taken = 0

    def read(self, size):
        self.taken += len(piece := super().read(size))
        return piece


@pytest.mark.parametrize("engine", ["in-memory", "streaming"])
@pytest.mark.parametrize("query", QUERIES.values(), ids=QUERIES)
def test_a_query_gives_what_it_does_on_the_whole_table(query, engine):
    whole = rowcall.read(SOME, PARCELS)["parcel"].to_polars()
    assert_frame_equal(
        query(rowcall.scan_polars(io.BytesIO(SOME), PARCELS, "parcel")).collect(engine=engine), query(whole)
    )


def test_rows_with_no_columns_are_counted():
    assert rowcall.scan_polars(b"X\nX\n", table_of({"is": "X"})).select(pl.len()).collect().item() == 2


def test_every_type_twice():
    scan = rowcall.scan_polars(EVERY_TYPE_DATA, EVERY_TYPE)
    assert scan.collect().to_dicts() == scan.collect().to_dicts() == EVERY_TYPE_ROWS


def test_nothing_is_read_before_a_query_and_little_for_a_limit():
    file = Counted(b"P|1|Ys|2\n" * 1_000_000)
    scan = rowcall.scan_polars(file, PARCELS, "parcel", threads=1)
    assert (scan.collect_schema().names(), file.taken) == (["id", "town", "kilos"], 0)
    assert len(scan.head(3).collect()) == 3
    assert file.taken < 3_000_000


@pytest.mark.parametrize("engine", ["in-memory", "streaming"])
@pytest.mark.parametrize("query", ["all", "count", "filter that keeps none", "limit past the end"])
def test_a_bad_file_fails_the_query(query, engine):
    scan = rowcall.scan_polars([SOME, parcels(30_000, claimed=1)[0]], PARCELS, "parcel")
    with pytest.raises(FAILURE, match=r"n is 1, but count\(parcel\) is 30000"):
        QUERIES[query](scan).collect(engine=engine)


def test_a_limit_fails_on_a_bad_file_of_one_step():
    with pytest.raises(FAILURE, match="not ok"):
        rowcall.scan_polars(parcels(100, claimed=1)[0], PARCELS, "parcel").head(1).collect()


@pytest.mark.parametrize("engine", ["in-memory", "streaming"])
@pytest.mark.parametrize("query", ["limit, filter", "filter, limit", "slice"])
@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        ({"max_rejects": 0}, "too_many_rejects"),
        ({"max_rejects": "0.01%"}, "too_many_rejects"),
        ({"structure": "parcel* end"}, "structure"),
        ({"file_name": "parcels.txt"}, "file_name"),
    ],
)
def test_a_query_that_stops_early_does_not_pass_over_what_fails_the_file(keys, fault, query, engine):
    scan = rowcall.scan_polars(b"V|1\nP|1|Ys|heavy\n" + LONG, {**PARCELS, **keys}, "parcel", name="vans.txt")
    with pytest.raises(FAILURE, match=fault):
        QUERIES[query](scan).collect(engine=engine)


def test_rejects_within_the_limit_do_not_make_a_limit_read_on():
    file = Counted(b"P|1|Ys|heavy\n" + b"P|1|Ys|2\n" * 1_000_000)
    assert len(rowcall.scan_polars(file, PARCELS, "parcel", threads=1).head(3).collect()) == 3
    assert file.taken < 3_000_000


def test_a_share_of_rejects_is_judged_by_the_whole_file():
    data = b"P|1|Ys|heavy\n" * 200 + b"P|1|Ys|2\n" * 200_000 + b"E|200200\n"
    assert len(rowcall.scan_polars(data, {**PARCELS, "max_rejects": "0.1%"}, "parcel").head(3).collect()) == 3


def test_several_files_with_no_layout():
    scan = rowcall.scan_polars([b"a,b\n", b"b,a\n1,2\n", b"a,b\n3,4\n"])
    assert scan.collect().rows() == [("2", "1", "<source 2>"), ("3", "4", "<source 3>")]
    assert scan.filter(pl.col("_file") == "<source 3>").select("b").collect().rows() == [("4",)]


def test_a_header_that_changes_under_a_scan(tmp_path):
    (tmp_path / "a.csv").write_text("a,b\n1,2\n")
    scan = rowcall.scan_polars(tmp_path / "a.csv")
    assert scan.collect().rows() == [("1", "2")]
    (tmp_path / "a.csv").write_text("b,a\n2,1\n")
    with pytest.raises(FAILURE, match="header has changed"):
        scan.collect()


def test_what_is_refused_at_once(tmp_path, monkeypatch):
    os.mkfifo(tmp_path / "pipe")
    for source in (tmp_path / "pipe", SimpleNamespace(read=io.BytesIO(SOME).read)):
        with pytest.raises(ValueError, match="cannot be read again"):
            rowcall.scan_polars(source, PARCELS, "parcel")
    with pytest.raises(ValueError, match="name one: van, parcel, end"):
        rowcall.scan_polars(SOME, PARCELS)
    with pytest.raises(ValueError, match="parcel"):
        rowcall.scan_polars(SOME, PARCELS, "parcl")
    monkeypatch.setitem(sys.modules, "polars", None)
    with pytest.raises(ModuleNotFoundError, match="scan_polars needs polars: pip install polars"):
        rowcall.scan_polars(SOME)
