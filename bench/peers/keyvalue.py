"""Key=value sets in Polars: split each line, number the sets, pivot the wanted keys and keep the rest as rows."""

from pathlib import Path

import polars as pl

from bench.case import Job, Spec, Tables
from bench.peers import POLARS_TYPES, Engine


def polars(layout: Spec, path: Path, engine: Engine) -> Job:
    fields = [field for field in layout["records"][0]["fields"] if "key" in field]
    keys = [field["key"] for field in fields]
    key, value = pl.col("key"), pl.col("value")
    opens_set = key == keys[0]

    def column(field: Spec) -> pl.Expr:
        text = pl.col(field["key"])
        if field["type"] == "datetime":
            return text.str.to_datetime(field["format"], time_unit="us", cache=False)
        return text.fill_null(field["default"]) if "default" in field else text.cast(POLARS_TYPES[field["type"]])

    columns = [column(field).alias(field["name"]) for field in fields]

    def job() -> Tables:
        pairs = (
            pl.scan_lines(path, name="line", row_index_name="_line", row_index_offset=1)
            .filter(pl.col("line") != "")
            .select("_line", pl.col("line").str.splitn(" = ", 2).struct.rename_fields(["key", "value"]).struct.unnest())
            .with_columns(
                _line=pl.when(opens_set).then("_line").forward_fill(),
                run_id=pl.when(opens_set).then(value).cast(pl.Int64).forward_fill(),
                claimed=key.is_in(keys),
            )
        )
        wide = (
            pairs.filter("claimed")
            .pivot("key", keys, index="_line", values="value", aggregate_function="first", maintain_order=True)
            .select(*columns, "_line")
            .with_columns(passed=pl.col("result") == "Passed", day=pl.col("started").dt.date())
        )
        tall = pairs.filter(~pl.col("claimed"), value != "0").select(
            "run_id", metric=key.str.replace_all(".", "_", literal=True), reading=value, _parent_line="_line"
        )
        return dict(zip(["run", "metric"], pl.collect_all([wide, tall], engine=engine), strict=True))

    return job
