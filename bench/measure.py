"""Timing, and the comparison of tables that comes before it."""

import math
import mmap
import os
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import polars as pl
from polars.testing import assert_frame_equal

TURN_SECONDS = 0.05
LONG_SECONDS = 0.3
HUGE_PAGE = 2 << 20


def wait_until_idle() -> None:
    """Polars' allocator gives memory back on threads of its own for a second or so, on the next library's cores."""
    for _ in range(8):
        before = time.process_time()
        time.sleep(0.25)
        if time.process_time() - before < 0.002:
            return


def best_seconds(jobs: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """The jobs take turns, so that a slow spell of the machine falls on all.

    A turn is at least two runs, since the first finds the caches full of another's data. A quick job has more.
    """
    best = dict.fromkeys(jobs, math.inf)
    for _ in range(rounds):
        for name, job in jobs.items():
            turn_ends = time.perf_counter() + TURN_SECONDS
            runs = 0
            while (start := time.perf_counter()) < turn_ends or runs < 2:
                runs += 1
                result = job()
                best[name] = min(best[name], time.perf_counter() - start)
                del result  # Freeing it is timed for nobody.
            if best[name] > LONG_SECONDS:
                wait_until_idle()
    return best


def comparable(table: Any) -> pl.DataFrame:
    """Libraries differ in how wide they make a number; its kind, scale and value must agree."""
    frame = pl.DataFrame(table)
    widest = {
        name: pl.Decimal(38, dtype.scale) if isinstance(dtype, pl.Decimal) else pl.Int64()
        for name, dtype in frame.schema.items()
        if dtype.is_decimal() or dtype.is_integer()
    }
    return frame.with_columns(pl.col(name).cast(dtype) for name, dtype in widest.items())


def require_equal(ours: object, theirs: object, what: str) -> None:
    try:
        assert_frame_equal(comparable(ours), comparable(theirs), check_exact=True, check_column_order=False)
    except AssertionError as difference:
        raise SystemExit(f"{what} differs from rowcall's (left): {difference}") from None


def read_and_copy(path: Path, threads: int) -> Callable[[], None]:
    """The limit: the file's bytes into memory that is already mapped, with no parsing."""
    size, step = path.stat().st_size, 2 * HUGE_PAGE
    memory = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    memory.madvise(mmap.MADV_HUGEPAGE)
    view = memoryview(memory)

    def job() -> None:
        file = os.open(path, os.O_RDONLY)
        try:
            if size <= step:
                copied = os.preadv(file, [view], 0)
            else:
                with ThreadPoolExecutor(threads) as pool:
                    copied = sum(pool.map(lambda at: os.preadv(file, [view[at : at + step]], at), range(0, size, step)))
        finally:
            os.close(file)
        assert copied == size

    job()  # Touches every page.
    return job
