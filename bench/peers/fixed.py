"""Fixed-width records. Polars and DuckDB read whole lines, filter them by tag, and slice them."""

from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

import polars as pl

from bench.case import Job, Spec, Tables
from bench.peers import POLARS_TYPES, SQL_TYPES, THREADS, Engine, both_engines, database


def tag_of(record: Spec) -> str:
    return record["fields"][0]["is"]


def placed(record: Spec) -> Iterator[tuple[Spec, int]]:
    """Each named field, with its offset."""
    offset = 0
    for field in record["fields"]:
        if "name" in field:
            yield field, offset
        offset += field["width"] if "width" in field else len(field["is"])


def wanted(layout: Spec) -> list[Spec]:
    """A peer has no use for the lines that open and close the file."""
    return [record for record in layout["records"] if record["name"] not in ("file_start", "file_end")]


def parents(layout: Spec) -> dict[str, Spec]:
    names = {record.get("parent") for record in layout["records"]}
    return {record["name"]: record for record in layout["records"] if record["name"] in names}


def polars_column(field: Spec, offset: int) -> pl.Expr:
    text, strict = pl.col("line").str.slice(offset, field["width"]), field.get("required", False)
    if field["type"] == "text":
        value = text.str.strip_chars_end(" ")
        return value if strict else value.replace("", None)
    if field["type"] == "date":
        return text.str.to_date(field["format"], strict=strict)
    if field["type"] == "decimal":
        return text.cast(pl.Int64, strict=strict).cast(pl.Decimal(18, 0)) * Decimal("0.01")
    return text.cast(POLARS_TYPES[field["type"]], strict=strict)


def polars(layout: Spec, path: Path, engine: Engine) -> Job:
    records, groups = wanted(layout), parents(layout)
    tag = pl.col("line").str.head(len(tag_of(records[0])))
    open_groups = {
        name: pl.when(pl.col("line").str.starts_with(tag_of(record))).then("_line").forward_fill()
        for name, record in groups.items()
    }
    columns = {}
    for record in records:
        columns[record["name"]] = [polars_column(*at).alias(at[0]["name"]) for at in placed(record)]
        if record["name"] in groups:
            columns[record["name"]].append(pl.col("_line"))
        if "parent" in record:
            columns[record["name"]].append(pl.col(record["parent"]).alias("_parent_line"))

    def job() -> Tables:
        lines = pl.scan_lines(path, name="line", row_index_name="_line" if groups else None, row_index_offset=1)
        lines = lines.with_columns(**open_groups)
        if len(records) > 8:  # Then one pass that sorts the lines beats a filter for each type.
            parts = lines.with_columns(tag=tag).collect(engine=engine).partition_by("tag", as_dict=True)
            chosen = [parts.get((tag_of(record),), lines.clear()).lazy() for record in records]
        else:
            chosen = [lines.filter(pl.col("line").str.starts_with(tag_of(record))) for record in records]
        queries = [part.select(select) for part, select in zip(chosen, columns.values(), strict=True)]
        return dict(zip(columns, pl.collect_all(queries, engine=engine), strict=True))

    return job


def duckdb_column(field: Spec, offset: int) -> str:
    text, strict = f"substr(line, {offset + 1}, {field['width']})", field.get("required", False)
    attempt = "" if strict else "try_"
    if field["type"] == "text":
        return f"rtrim({text})" if strict else f"nullif(rtrim({text}), '')"
    if field["type"] == "date":
        return f"{attempt}strptime({text}, '{field['format']}')::date"
    if field["type"] == "decimal":
        return f"{attempt}cast({text} as bigint)::decimal(16, 0) * 0.01"
    return f"{attempt}cast({text} as {SQL_TYPES[field['type']]})"


def duckdb(layout: Spec, path: Path) -> Job:
    groups = parents(layout)
    lines = f"read_csv('{path}', auto_detect = false, columns = {{'line': 'VARCHAR'}}, delim = '\t', quote = '')"
    if groups:
        open_groups = ", ".join(
            f"max(if(starts_with(line, '{tag_of(record)}'), _line, null)) over (rows unbounded preceding) as {name}"
            for name, record in groups.items()
        )
        lines = f"(select *, {open_groups} from (select line, row_number() over () as _line from {lines}))"
    queries = {}
    for record in wanted(layout):
        columns = [f'{duckdb_column(*at)} as "{at[0]["name"]}"' for at in placed(record)]
        if record["name"] in groups:
            columns.append("_line")
        if "parent" in record:
            columns.append(f"{record['parent']} as _parent_line")
        queries[record["name"]] = f"select {', '.join(columns)} from lines where starts_with(line, '{tag_of(record)}')"
    # Keeping the lines pays only where they would be numbered again, or read many times.
    kind = "table" if groups or len(queries) > 2 else "view"

    def job() -> Tables:
        with database().cursor() as session:
            session.execute(f"create temporary {kind} lines as from {lines}")
            return {name: session.sql(query).to_arrow_table() for name, query in queries.items()}

    return job


def ffwf(layout: Spec, path: Path) -> Job:
    import ffwf as peer

    (record,) = layout["records"]
    types = {"text": "str", "int": "i64", "float": "f64"}
    specs = [peer.FieldSpec(field["name"], at, field["width"], types[field["type"]]) for field, at in placed(record)]
    return lambda: {record["name"]: peer.read_fwf_arrow(str(path), specs, parallel=THREADS > 1)}


def fixedwidthparser(layout: Spec, path: Path) -> Job:
    import fixedwidth as peer

    (record,) = layout["records"]
    types = {"text": peer.String, "int": peer.Int64, "float": peer.Float64}
    columns = [
        peer.Column(field["name"], at, field["width"], types[field["type"]], nullable=not field.get("required"))
        for field, at in placed(record)
    ]
    loaded, options = peer.Layout(columns), peer.ReadOptions(degree_of_parallelism=THREADS)
    return lambda: {record["name"]: peer.read_arrow(path, loaded, options)}


SLICERS = {**both_engines(polars), "duckdb": duckdb}
