"""The four ways to read a file."""

from __future__ import annotations

import datetime as dt
from collections.abc import Mapping

from . import _native
from ._arguments import Levels, Params, Source, prepare
from ._batches import Batches, RowFunction
from ._errors import InvalidFile
from ._layout import LayoutLike
from ._report import Report
from ._result import Result


def read(
    source: Source,
    layout: LayoutLike,
    *,
    strict: bool = True,
    threads: int | None = None,
    name: str | None = None,
    params: Params | None = None,
    encoding: str | None = None,
    as_of: dt.date | str | None = None,
    levels: Levels | None = None,
) -> Result:
    """Read a whole file into one table for each record type.

    Args:
        source: A path, a bytes-like object, or a binary file object, which is read from where it stands and left open.
        layout: A `Layout`, or anything that makes one.
        strict: Raise `InvalidFile` unless the file is ok. With `False`, look at `result.report.ok`.
        threads: How many threads parse. By default, one for each core. It never changes the result.
        name: The file's name, for a source that has none or in place of its own.
        params: Values for the layout's `params`, as text or Python values. `None` leaves one to its default.
        encoding: In place of the layout's `encoding`.
        as_of: What `now()` and `today()` give, in UTC unless it has a zone. By default, the start of the read.
        levels: `"error"`, `"warn"` or `"off"` for named checks, in place of the layout's levels.

    Raises:
        InvalidFile: The file is not ok.
        LayoutError: The layout is wrong.
        OSError: The source or the layout's file cannot be read.
        ValueError: An option does not fit the layout.
    """
    layout, native, options = prepare(source, layout, threads, name, params, encoding, as_of, levels)
    found = _native.read(layout._compiled, native, options)
    if strict and not found.ok():
        report = Report(found.report())
        del found  # The traceback would keep the tables alive.
        raise InvalidFile(report)
    return Result(layout, found)


def check(
    source: Source,
    layout: LayoutLike,
    *,
    threads: int | None = None,
    name: str | None = None,
    params: Params | None = None,
    encoding: str | None = None,
    as_of: dt.date | str | None = None,
    levels: Levels | None = None,
) -> Report:
    """Give the report alone, in constant memory. A file that is not ok raises nothing. Arguments are as in `read`."""
    layout, native, options = prepare(source, layout, threads, name, params, encoding, as_of, levels)
    return Report(_native.check(layout._compiled, native, options))


def batches(
    source: Source,
    layout: LayoutLike,
    *,
    on_reject: RowFunction | None = None,
    strict: bool = True,
    threads: int | None = None,
    name: str | None = None,
    params: Params | None = None,
    encoding: str | None = None,
    as_of: dt.date | str | None = None,
    levels: Levels | None = None,
) -> Batches:
    """Iterate over (record name, table) pairs, in constant memory.

    No table is empty, and the tables of one record come in file order. They are provisional until the end, where a
    file that is not ok raises `InvalidFile` unless `strict` is false. `on_reject` is called with each reject as a
    dict; with or without it, the iterator's `report` counts them all. Other arguments are as in `read`.
    """
    _require_function(on_reject, "on_reject")
    layout, native, options = prepare(source, layout, threads, name, params, encoding, as_of, levels)
    return Batches(_native.Cursor(layout._compiled, native, options, on_reject is not None), strict, on_reject)


def parse(
    source: Source,
    layout: LayoutLike,
    on: Mapping[str, RowFunction] | None = None,
    on_reject: RowFunction | None = None,
    *,
    strict: bool = True,
    threads: int | None = None,
    name: str | None = None,
    params: Params | None = None,
    encoding: str | None = None,
    as_of: dt.date | str | None = None,
    levels: Levels | None = None,
) -> Report:
    """Call `on[record](row)` with each row and `on_reject(reject)` with each reject, in constant memory.

    Each gets a dict of its own, on the caller's thread, in file order across record types. An exception stops the
    read and passes through. Rows are provisional until the end, where a file that is not ok raises `InvalidFile`
    unless `strict` is false. Other arguments are as in `read`.
    """
    _require_function(on_reject, "on_reject")
    layout, native, options = prepare(source, layout, threads, name, params, encoding, as_of, levels)
    functions: list[RowFunction | None] = [None] * len(layout._indexes)
    for record, function in (on or {}).items():
        _require_function(function, f"on[{record!r}]")
        functions[layout._index_of(record)] = function
    report = Report(_native.parse(layout._compiled, native, options, [*functions, on_reject]))
    if strict and not report.ok:
        raise InvalidFile(report)
    return report


def _require_function(function: object, what: str) -> None:
    if function is not None and not callable(function):
        raise TypeError(f"{what} must be a function, not {type(function).__name__}")
