"""Which files the driver splits or checks, and which it leaves to their tasks."""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass

from pyspark.sql.datasource import InputPartition

import rowcall

from ._options import Options

_USUAL_SPLIT_BYTES = 128 << 20
_ENOUGH_PARTITIONS = 64
_OPENING_BYTES = 64 << 10  # What it costs to open a file, in bytes that could be checked meanwhile.


@dataclass
class Partition(InputPartition):
    path: str
    range: rowcall.Range | None  # None for a whole file that is not checked yet.


def plan(options: Options) -> list[Partition]:
    """Raises `InvalidFile` for a file that the driver reads, and finds not ok."""
    sizes = {path: os.path.getsize(path) for path in options.files()}
    split_bytes = options.split_bytes or _USUAL_SPLIT_BYTES
    # Splitting costs the driver a pass, which gains nothing for a file that is a small share of the job.
    most_unsplit = options.split_bytes or max(split_bytes, sum(sizes.values()) // _ENOUGH_PARTITIONS)
    whole = {path for path, size in sizes.items() if size <= most_unsplit or not rowcall.can_split(path)}
    cheap = sum(max(sizes[path], _OPENING_BYTES) for path in whole) <= options.driver_check_bytes
    partitions = []
    for path in sizes:
        if path not in whole:
            partitions += [Partition(path, each) for each in _split(path, options, split_bytes, None)]
        else:
            partitions.append(Partition(path, checked_whole(path, options, None) if cheap else None))
    return partitions


def checked_whole(path: str, options: Options, threads: int | None) -> rowcall.Range:
    (only,) = _split(path, options, sys.maxsize, threads)
    return only


def _split(path: str, options: Options, split_bytes: int, threads: int | None) -> list[rowcall.Range]:
    found = rowcall.split(path, options.layout, split_bytes, strict=False, threads=threads, **options.reading)
    if options.strict and not found.report.ok:
        error = rowcall.InvalidFile(found.report)
        error.__notes__ = [f"The file is {path}"]  # The report has its name alone.
        raise error
    return found.ranges
