"""The Spark source against Spark's own text reader, in one session on the same cores."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as sql
from pyspark.sql.types import StructField, StructType

import rowcall
import rowcall.spark
from bench.case import Spec
from bench.cases.fixed import BATCHES, ENTRY
from bench.peers import THREADS
from bench.session import Figure, Session


@contextmanager
def local_spark() -> Iterator[SparkSession]:
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    with tempfile.TemporaryDirectory() as scratch:
        settings = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false", "spark.log.level": "ERROR"}
        builder = SparkSession.builder.master(f"local[{THREADS}]").config("spark.sql.warehouse.dir", scratch)
        with builder.config(map=dict(settings)).getOrCreate() as spark:
            rowcall.spark.register(spark)
            yield spark


def sliced(field: Spec, start: int) -> Column:
    """In the narrowest types, which are Spark's fastest."""
    text = sql.substring("value", start, field["width"])
    if field["type"] == "int":
        return text.cast("long")
    if field["type"] == "decimal":
        return (text.cast(f"decimal({field['width']},0)") * sql.expr("0.01")).cast(f"decimal({field['width']},2)")
    return sql.trim(text) if field.get("required") else sql.nullif(sql.trim(text), sql.lit(""))


def by_text_reader(spark: SparkSession, path: Path) -> DataFrame:
    tag, *fields = ENTRY["fields"]
    columns, start = [], 1 + len(tag["is"])
    for field in fields:
        if "name" in field:
            columns.append(sliced(field, start).alias(field["name"]))
        start += field["width"]
    return spark.read.text(str(path)).where(sql.col("value").startswith(tag["is"])).select(*columns)


def fingerprint(frame: DataFrame, schema: StructType) -> object:
    """The count, and the sum of a hash of each row."""
    values = [sql.col(field.name).cast(field.dataType) for field in schema]
    return frame.agg(sql.count("*"), sql.sum(sql.xxhash64(*values).cast("decimal(38,0)"))).collect()[0]


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def read_all(frame: DataFrame) -> None:
    frame.write.format("noop").mode("overwrite").save()


def spark(session: Session) -> Iterator[Figure]:
    if BATCHES not in session.cases:
        return
    path = session.file(BATCHES)
    split_bytes = path.stat().st_size // THREADS + 1
    options = {"layout": str(path.with_name("layout.json")), "record": ENTRY["name"], "split_bytes": str(split_bytes)}
    with local_spark() as cluster:
        theirs = partial(by_text_reader, cluster, path)

        def ours(schema: StructType | None = None) -> DataFrame:
            return cluster.read.load(str(path), "rowcall", schema, **options)

        same_schema = StructType([StructField(field.name, field.dataType) for field in theirs().schema])
        if len({fingerprint(frame, same_schema) for frame in (theirs(), ours(), ours(same_schema))}) != 1:
            raise SystemExit("the rows of Spark's text reader differ from rowcall's")
        jobs: dict[str, Callable[[], object]] = {
            "theirs": lambda: read_all(theirs()),
            "ours": lambda: read_all(ours()),
            "same schema": lambda: read_all(ours(same_schema)),
            "driver": lambda: ours().rdd.getNumPartitions(),
            "split": lambda: rowcall.split(path, BATCHES.layout, split_bytes, threads=THREADS, progress=False),
        }
        rounds = [{name: seconds(job) for name, job in jobs.items()} for _ in range(session.rounds)]
        peer = f"Spark {cluster.version}'s text reader"
    best = {name: min(each[name] for each in rounds) for name in jobs}
    for what, value, unit, goal in [
        ("The Spark source", path.stat().st_size / best["ours"] / 1e6, "MB/s", None),
        (f"Against {peer}", best["theirs"] / best["ours"], "x", 2),
        ("The same, with that reader's `schema`", best["theirs"] / best["same schema"], "x", 2),
        ("Serial share: all that comes before the tasks", 100 * best["driver"] / best["ours"], "%", None),
        ("Serial share: the splitting pass alone", 100 * best["split"] / best["ours"], "%", None),
    ]:
        yield Figure(what, BATCHES.name, value, unit, at_least=goal)
