"""Reading one file in parts, in any processes, with the result that one read gives."""

from __future__ import annotations

import datetime as dt
import operator
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from . import _native
from ._arguments import Levels, Params, RowFunction, native_options, require_function
from ._batches import Batches
from ._errors import InvalidFile
from ._job import Job
from ._layout import Layout, LayoutLike
from ._progress import Progress
from ._report import Report
from ._result import Result
from ._sources import Input, OneSource, inputs_of
from ._table import Table

_LARGEST_SPLIT = 2**63


class Range:
    """The records of a file from byte `begin` to `end`, and all that a read must know of those before. It pickles.

    It keeps the layout and options that the file was split with. Its methods take that file, or a copy of it, and
    raise `OSError` before they give a row from bytes that have changed. The report of a range is never `ok`.
    """

    def __init__(self, layout: Layout, begin: int, end: int, state: bytes) -> None:
        self.layout = layout
        self.begin = begin
        self.end = end
        self._state = state

    def read(self, source: OneSource, *, threads: int | None = None) -> Result:
        """As `rowcall.read`. It raises `InvalidFile` only if the range has too many rejects to hold."""
        found = _native.read(self.layout._compiled, _rereadable(source), self._options(threads), None)
        if not (report := found.report()).receipt:  # It stopped early, which a report that is never ok cannot show.
            raise InvalidFile(Report(report))
        return Result(self.layout, found)

    def batches(
        self, source: OneSource, *, on_reject: RowFunction | None = None, threads: int | None = None
    ) -> Batches:
        """As `rowcall.batches`."""
        require_function(on_reject, "on_reject")
        return Batches(self._cursor(source, threads, rejects=on_reject is not None), False, on_reject)

    def rejects(self, source: OneSource, *, threads: int | None = None) -> Iterator[Table]:
        """The rejects alone, a table at a time, in constant memory."""
        cursor = self._cursor(source, threads, rejects=True)
        return (Table(block[-1]) for block in iter(cursor.next, None) if block[-1] is not None)

    def _cursor(self, source: OneSource, threads: int | None, *, rejects: bool) -> _native.Cursor:
        return _native.Cursor(self.layout._compiled, _rereadable(source), self._options(threads), rejects)

    def _options(self, threads: int | None) -> _native.Options:
        options = native_options(self.layout, threads, None, None, None, None, None)
        return _native.with_range(options, self.begin, self.end, self._state)

    def __repr__(self) -> str:
        return f"<rowcall.Range of bytes {self.begin:,} to {self.end:,}>"


class Split(NamedTuple):
    """The ranges of a file in order, of which there is at least one, and the report of the whole file."""

    ranges: list[Range]
    report: Report


def split(
    source: OneSource,
    layout: LayoutLike | None = None,
    split_bytes: int = 128 << 20,
    *,
    strict: bool = True,
    threads: int | None = None,
    name: str | None = None,
    params: Params | None = None,
    encoding: str | None = None,
    as_of: dt.date | str | None = None,
    levels: Levels | None = None,
    progress: Progress = True,
) -> Split:
    """Check one file or bytes in one pass, and end a range at a record about every `split_bytes`.

    A file that is not ok raises `InvalidFile`, unless `strict` is false. Other arguments are as in `read`.
    """
    if operator.index(split_bytes) < 1:
        raise ValueError(f"split_bytes must be 1 or more, not {split_bytes}")
    _rereadable(source)
    job = Job(source, layout, threads, name, params, encoding, as_of, levels, progress)
    ((ranges, found),) = job.run(_native.split, [min(split_bytes, _LARGEST_SPLIT)])
    if strict and not found.ok:
        raise InvalidFile(Report(found))
    return Split([Range(job.layout, *each) for each in ranges], Report(found))


def can_split(source: OneSource) -> bool:
    """False for a file that can only be read from its start, such as a compressed one: `split` gives it one range."""
    return _native.can_split(_rereadable(source))


def join_reports(reports: Iterable[Report]) -> Report:
    """The whole file's report, from those of all its ranges in order.

    Raises `ValueError` if one is missing, doubled, out of order, of another split, or was not read to its end.
    """
    return Report(_native.join_reports([report._found.receipt for report in reports]))


def _rereadable(source: OneSource) -> _native._Source:
    """Refuses a source that cannot be read twice."""
    found = inputs_of(source)
    if type(found) is not Input:
        raise ValueError("ranges are of one regular file's path, or of bytes: not of a stream, a pattern or a list")
    native: _native._Source = found.source
    return native
