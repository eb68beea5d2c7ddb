"""Timing, and the comparison of tables that comes before it."""

import math
import mmap
import os
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

import polars as pl
from polars.testing import assert_frame_equal

TURN_SECONDS = 0.05
HUGE_PAGE = 2 << 20


def best_seconds(jobs: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """The jobs take turns, so that a slow spell of the machine falls on all. A quick job repeats within its turn."""
    best = dict.fromkeys(jobs, math.inf)
    for _ in range(rounds):
        for name, job in jobs.items():
            turn_ends = time.perf_counter() + TURN_SECONDS
            while (start := time.perf_counter()) < turn_ends:
                result = job()
                best[name] = min(best[name], time.perf_counter() - start)
                del result  # Freeing it is timed for nobody.
    return best


def comparable(table: object) -> pl.DataFrame:
    """Libraries differ in how wide they make a number; its kind, scale and value must agree."""
    frame = pl.DataFrame(table)
    widest = {
        name: pl.Decimal(38, dtype.scale) if isinstance(dtype, pl.Decimal) else pl.Int64()
        for name, dtype in frame.schema.items()
        if dtype.is_decimal() or dtype.is_integer()
    }
    return frame.cast(widest)


def require_equal(ours: object, theirs: object, what: str) -> None:
    try:
        assert_frame_equal(comparable(ours), comparable(theirs), check_exact=True, check_column_order=False)
    except AssertionError as difference:
        raise SystemExit(f"{what} differs from rowcall's (left): {difference}") from None


def read_and_copy(path: str, size: int, threads: int) -> object:
    """The limit: the file's bytes into new memory, with no parsing."""
    file = os.open(path, os.O_RDONLY)
    try:
        if size < HUGE_PAGE:
            return os.read(file, size)
        memory = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
        memory.madvise(mmap.MADV_HUGEPAGE)
        view, step = memoryview(memory), 2 * HUGE_PAGE
        with ThreadPoolExecutor(threads) as pool:
            copied = sum(pool.map(lambda at: os.preadv(file, [view[at : at + step]], at), range(0, size, step)))
        assert copied == size
        return memory
    finally:
        os.close(file)
