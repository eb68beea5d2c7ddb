"""Other libraries take a table directly. Going through pyarrow first would hide what each of them misreads."""

import gc
import pickle
import random
import sys
from decimal import Decimal, localcontext

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from samples import EVERY_TYPE, EVERY_TYPE_DATA, EVERY_TYPE_ROWS, LARGE, LARGE_EVENTS, PARCELS, only, table_of

import rowcall


def by_duckdb(table):
    return duckdb.connect().from_arrow(table).arrow().read_all().to_pylist()


def rows_of_frame(frame):
    return [{key: None if pd.isna(value) else value for key, value in row.items()} for row in frame.to_dict("records")]


CONSUMERS = {
    "pyarrow": lambda table: pa.table(table).to_pylist(),
    "polars": lambda table: pl.DataFrame(table).to_dicts(),
    "duckdb": by_duckdb,
    "to_arrow": lambda table: table.to_arrow().to_pylist(),
    "to_polars": lambda table: table.to_polars().to_dicts(),
    "to_pylist": lambda table: table.to_pylist(),
    "to_pandas": lambda table: rows_of_frame(table.to_pandas()),
    "pickle": lambda table: pickle.loads(pickle.dumps(table)).to_arrow().to_pylist(),
}
each_consumer = pytest.mark.parametrize("rows_of", CONSUMERS.values(), ids=CONSUMERS)


@pytest.fixture
def every_type():
    return rowcall.read(EVERY_TYPE_DATA, EVERY_TYPE)["r"]


@each_consumer
def test_every_type_twice(rows_of, every_type):
    assert rows_of(every_type) == EVERY_TYPE_ROWS
    assert rows_of(every_type) == EVERY_TYPE_ROWS


@each_consumer
def test_many_chunks(rows_of):
    assert rows_of(rowcall.read(LARGE, PARCELS, threads=3)["parcel"]) == only("parcel", LARGE_EVENTS)


@each_consumer
def test_no_rows(rows_of):
    assert rows_of(rowcall.read(b"E|0\n", PARCELS)["parcel"]) == []


@each_consumer
def test_a_column_of_only_nulls_or_empty_text(rows_of):
    table = rowcall.read(b'1||""\n', table_of({"name": "a"}, {"name": "b"}, {"name": "c"}))["r"]
    assert rows_of(table) == [{"a": "1", "b": None, "c": ""}]


def test_rows_with_no_columns():
    table = rowcall.read(b"X\nX\n", table_of({"is": "X"}))["r"]
    assert table.to_pylist() == [{}, {}]
    assert table.to_arrow().shape == table.to_pandas().shape == (2, 0)
    assert len(pickle.loads(pickle.dumps(table))) == 2


def test_duckdb_finds_a_table_by_name_twice(every_type):
    for _ in range(2):
        assert duckdb.sql("select count(*), max(money) from every_type").fetchall() == [(3, Decimal("1.23"))]


@pytest.mark.skipif(not hasattr(pd.DataFrame, "from_arrow"), reason="needs pandas 3")
def test_pandas_takes_a_table_twice(every_type):
    for _ in range(2):
        frame = pd.DataFrame.from_arrow(every_type)
        assert rows_of_frame(frame) == EVERY_TYPE_ROWS


def test_to_pandas_changes_no_value(every_type):
    with localcontext(prec=2):
        frame = every_type.to_pandas()
    assert list(frame) == every_type.column_names
    assert [str(frame[name].dtype) for name in ("id", "int", "bool", "money")] == [
        "Int64",
        "Int64",
        "boolean",
        "object",
    ]
    assert rows_of_frame(frame) == EVERY_TYPE_ROWS


def test_a_pandas_frame_can_be_changed_and_the_table_is_not(every_type):
    frame = every_type.to_pandas()
    frame.loc[0] = frame.loc[2]
    assert rows_of_frame(frame)[0] == EVERY_TYPE_ROWS[2]
    assert every_type.to_pylist() == EVERY_TYPE_ROWS


def test_decimals_that_differ_only_in_their_high_half():
    values = [Decimal(1), Decimal(2**64 + 1), Decimal(1)]
    table = rowcall.read(
        "".join(f"{n}\n" for n in values).encode(), table_of({"name": "d", "type": "decimal", "scale": 0})
    )
    assert table.to_pandas()["d"].tolist() == values


def test_short_chunks_of_every_type_are_joined():
    draw, lines = random.Random(6), EVERY_TYPE_DATA.splitlines(keepends=True)
    picks = [draw.choices(range(3), k=draw.randint(1, 20)) for _ in range(60)]
    table = rowcall.read([b"".join(lines[i] for i in file) for file in picks], EVERY_TYPE)["r"]
    frame, pickled = table.to_polars(), pickle.loads(pickle.dumps(table)).to_arrow()
    pickled.validate(full=True)
    assert (table.to_arrow()["id"].num_chunks, frame.n_chunks(), pickled["id"].num_chunks) == (60, 1, 1)
    rows = [EVERY_TYPE_ROWS[i] for file in picks for i in file]
    assert frame.drop("_file").to_dicts() == pickled.drop("_file").to_pylist() == rows


def test_a_result_pickles():
    result = rowcall.read(LARGE, PARCELS, name="vans.txt")
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(result))))
    assert (copy.report, copy._repr_html_()) == (result.report, result._repr_html_())
    assert copy.rejects.to_pylist() == result.rejects.to_pylist()
    assert all(copy[name].to_arrow() == table.to_arrow() for name, table in result.items())


def test_schema(every_type):
    schema = pa.schema(every_type)
    assert schema.types == [
        *(pa.int64(), pa.utf8(), pa.int64(), pa.decimal128(38, 2), pa.float64(), pa.bool_(), pa.date32()),
        *(pa.time64("us"), pa.timestamp("us"), pa.timestamp("us", "UTC")),
    ]
    assert [field.name for field in schema if not field.nullable] == ["id"]
    assert schema == every_type.to_arrow().schema


def test_buffers_are_valid_aligned_and_shared():
    table = rowcall.read(LARGE, PARCELS)["parcel"]
    first, second = table.to_arrow(), table.to_arrow()
    first.validate(full=True)

    def addresses(arrow):
        return [buffer.address for column in arrow for chunk in column.chunks for buffer in chunk.buffers() if buffer]

    assert addresses(first) == addresses(second)
    assert all(address % 16 == 0 for address in addresses(first))
    assert all(chunk.buffers()[0] is None for chunk in first["id"].chunks)


def test_a_column_outlives_its_table_result_and_source():
    source = bytearray(LARGE)
    towns = rowcall.read(source, PARCELS)["parcel"].to_arrow()["town"]
    source[:] = bytes(len(source))
    gc.collect()
    rowcall.read(LARGE.replace(b"Llan", b"Xxxx"), PARCELS)
    assert towns.to_pylist() == [row["town"] for row in only("parcel", LARGE_EVENTS)]


def test_streams_are_independent():
    table = rowcall.read(LARGE, PARCELS)["parcel"]
    begun = pa.RecordBatchReader.from_stream(table)
    head = begun.read_next_batch()
    assert pa.table(table).num_rows == len(table)
    del table
    assert head.num_rows + begun.read_all().num_rows == len(only("parcel", LARGE_EVENTS))


@pytest.mark.parametrize(
    ("method", "package"),
    [("to_arrow", "pyarrow"), ("to_polars", "polars"), ("to_pandas", "pandas"), ("to_pandas", "pyarrow")],
)
def test_a_missing_package_is_named(method, package, every_type, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(ModuleNotFoundError, match=f"{method} needs {package}: pip install {package}"):
        getattr(every_type, method)()
