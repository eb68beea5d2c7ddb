"""`spark.read.format("rowcall")`, a data source for PySpark 4. It needs `pip install rowcall[spark]`."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

__all__ = ["register"]


def register(spark: SparkSession) -> None:
    """Let this session read `format("rowcall")`. The driver and every executor need rowcall, in the same version."""
    from ._source import RowcallSource

    spark.dataSource.register(RowcallSource)
