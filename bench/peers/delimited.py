"""One delimited table under a header, perhaps between an intro line and a footer."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow.csv

from bench.case import Job, Spec, Tables
from bench.peers import ARROW_TYPES, POLARS_TYPES, SQL_TYPES, Engine, both_engines, database, typed


def table_of(layout: Spec) -> Spec:
    records: list[Spec] = layout["records"]
    return next(record for record in records if record.get("header"))


def has_footer(layout: Spec) -> bool:
    """A file here that has a footer has one intro line too."""
    return "structure" in layout


def polars_scan(layout: Spec, path: Path, schema: dict[str, Any], **options: Any) -> pl.LazyFrame:
    if has_footer(layout):  # Reading it as a last row of nulls is faster than taking it for a comment.
        options |= {"skip_lines": 1, "ignore_errors": True, "missing_columns": "insert"}
    source = path.read_text(layout["encoding"]).encode() if "encoding" in layout else path
    return pl.scan_csv(source, schema=schema, separator=layout["delimiter"], quote_char=layout["quote"], **options)


def polars(layout: Spec, path: Path, engine: Engine, derived: Sequence[pl.Expr] = ()) -> Job:
    table = table_of(layout)
    schema = typed(table, POLARS_TYPES)

    def job() -> Tables:
        rows = polars_scan(layout, path, schema).with_columns(derived).collect(engine=engine)
        return {table["name"]: rows.head(-1) if has_footer(layout) else rows}

    return job


def polars_with_rejects(layout: Spec, path: Path, engine: Engine) -> Job:
    """Unreadable values become null, so a null in a required column marks a reject."""
    table = table_of(layout)
    schema = typed(table, POLARS_TYPES)
    good = pl.all_horizontal(pl.col(field["name"]).is_not_null() for field in table["fields"] if field.get("required"))

    def job() -> Tables:
        rows = polars_scan(layout, path, schema, ignore_errors=True).collect(engine=engine)
        return {table["name"]: rows.filter(good), "rejects": rows.select(line=pl.arg_where(~good) + 2)}

    return job


def polars_converters(layout: Spec, path: Path, kind: str, target: Path) -> dict[str, Callable[[], None]]:
    """Two ways to write the table as `csv` or `jsonl`: as it is read, and after."""
    table = table_of(layout)
    schema, read = typed(table, POLARS_TYPES), polars(layout, path, "auto")
    writers: dict[str, tuple[Callable[..., None], Callable[..., None]]] = {
        "csv": (pl.LazyFrame.sink_csv, pl.DataFrame.write_csv),
        "jsonl": (pl.LazyFrame.sink_ndjson, pl.DataFrame.write_ndjson),
    }
    sink, write = writers[kind]

    def streamed() -> None:
        rows = polars_scan(layout, path, schema)
        sink(rows.drop_nulls(next(iter(schema))) if has_footer(layout) else rows, target)

    return {"sink": streamed, "write": lambda: write(read()[table["name"]], target)}


def arrow(layout: Spec, path: Path) -> Job:
    table = table_of(layout)
    options = (
        pyarrow.csv.ReadOptions(skip_rows=int(has_footer(layout)), encoding=layout.get("encoding", "utf8")),
        pyarrow.csv.ParseOptions(
            delimiter=layout["delimiter"],
            quote_char=layout["quote"] or False,
            newlines_in_values=layout.get("multiline", False),
            invalid_row_handler=(lambda _: "skip") if has_footer(layout) else None,
        ),
        pyarrow.csv.ConvertOptions(column_types=typed(table, ARROW_TYPES), null_values=[""], strings_can_be_null=True),
    )
    return lambda: {table["name"]: pyarrow.csv.read_csv(path, *options)}


def duckdb_query(layout: Spec, path: Path, options: str = "") -> str:
    table = table_of(layout)
    # A layout's expressions are SQL as they stand.
    derived = "".join(f", {field['expr']} as {field['name']}" for field in table["fields"] if "expr" in field)
    if has_footer(layout):
        options += ", skip = 1, ignore_errors = true"
    return f"""
        select *{derived} from read_csv('{path}', auto_detect = false, header = true,
            columns = {typed(table, SQL_TYPES)}, delim = '{layout["delimiter"]}', quote = '{layout["quote"] or ""}',
            escape = '{layout["quote"] or ""}', encoding = '{layout.get("encoding", "utf-8")}'{options})"""


def duckdb(layout: Spec, path: Path) -> Job:
    name, query = table_of(layout)["name"], duckdb_query(layout, path)
    return lambda: {name: database().sql(query).to_arrow_table()}


def duckdb_with_rejects(layout: Spec, path: Path) -> Job:
    name, query = table_of(layout)["name"], duckdb_query(layout, path, ", store_rejects = true")

    def job() -> Tables:
        with database().cursor() as session:  # The table of rejects ends with the session.
            rows = session.sql(query).to_arrow_table()
            rejects = session.sql("select distinct line from reject_errors order by line").to_arrow_table()
        return {name: rows, "rejects": rejects}

    return job


ALL = {**both_engines(polars), "pyarrow": arrow, "duckdb": duckdb}
