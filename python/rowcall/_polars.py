"""A file as a Polars `LazyFrame`."""

from __future__ import annotations

import datetime as dt
import signal
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

from . import _native
from ._arguments import Levels, Params
from ._blocks import Blocks
from ._errors import Error, InvalidFile
from ._job import Job
from ._layout import LayoutLike
from ._optional import require
from ._progress import Progress
from ._report import Report
from ._several import Stacker
from ._sources import Source
from ._table import Table

if TYPE_CHECKING:
    import polars

_STEP_BYTES = 16 << 20


def scan_polars(
    source: Source,
    layout: LayoutLike | None = None,
    record: str | None = None,
    *,
    threads: int | None = None,
    name: str | None = None,
    params: Params | None = None,
    encoding: str | None = None,
    as_of: dt.date | str | None = None,
    levels: Levels | None = None,
    progress: Progress = True,
) -> polars.LazyFrame:
    """The table of `record`, which may be left out if the layout has only one, as a Polars `LazyFrame`.

    Each query reads the source, and keeps only the columns and rows that it asks for. A file that is not ok fails
    the query. One that stops early, as `head` may, proves nothing of the file: only `check` or a whole read does.
    Other arguments are as in `read`, but a file object must be seekable.
    """
    plugins = require("polars", "scan_polars").io.plugins
    job = Job(source, layout, threads, name, params, encoding, as_of, levels, progress)
    job.inputs = [each.repeatable() for each in job.inputs]
    job.options(job.inputs[0])  # A wrong argument is heard of here, not in some later query.
    scan = _Scan(job, job.layout._index_of(job.layout._only_record() if record is None else record))
    frame: polars.LazyFrame = plugins.register_io_source(scan.frames, schema=scan.schema)
    return frame


def _watch_for_ctrl_c() -> _native.InterruptWatch | None:
    """Polars reads on a thread of its own, which Python tells of no signal; and Jupyter removes Polars' own handler."""
    is_told = threading.get_ident() == threading.main_thread().ident
    if is_told or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        return None
    return _native.InterruptWatch()


class _Scan:
    def __init__(self, job: Job, place: int) -> None:
        self._job, self._place = job, place
        self._schema: polars.Schema | None = None

    def schema(self) -> polars.Schema:
        if self._schema is None:
            self._schema = Table(self._some_table()).to_polars().schema
        return self._schema

    def frames(
        self, columns: list[str] | None, predicate: polars.Expr | None, limit: int | None, batch_size: int | None
    ) -> Iterator[polars.DataFrame]:
        """Polars applies none of them again. The limit counts rows before the predicate."""
        blocks = Blocks(self._job, rejects=False)
        try:
            for table in self._steps(blocks, _STEP_BYTES):
                frame = self._wanted(table, columns, predicate).to_polars()
                if limit is not None:
                    frame = frame.head(limit)
                    limit -= table.rows()
                    if limit <= 0:
                        self._stop_early(blocks)
                frame = frame if predicate is None else frame.filter(predicate)
                yield frame if columns is None else frame.select(frame.get_column(name) for name in columns)
                if limit is not None and limit <= 0:
                    return
        finally:
            blocks.finish()

    def _wanted(self, table: _native.Table, columns: list[str] | None, predicate: polars.Expr | None) -> Table:
        whole = Table(table)
        if whole.column_names != self.schema().names():
            raise Error("the file's header has changed since the scan took its columns: call `scan_polars` again")
        if not columns:
            return whole
        names = {*columns, *([] if predicate is None else predicate.meta.root_names())}
        return whole._pick([place for place, name in enumerate(whole.column_names) if name in names])

    def _some_table(self) -> _native.Table:
        """Only columns that a header decides need any of the source."""
        table = self._job.layout._compiled.empty_table(self._place)
        if not table.from_header():
            return table if self._job.labels is None else Stacker(self._job.layout).fit(self._place, table, "")
        blocks = Blocks(self._job, rejects=False)
        try:
            return next(self._steps(blocks, 0))
        finally:
            blocks.finish()

    def _steps(self, blocks: Blocks, step_bytes: int) -> Iterator[_native.Table]:
        """The record's rows, for each `step_bytes` of any record's. It raises at the end of a file that is not ok."""
        held: list[_native.Table] = []
        size = 0
        interrupt = _watch_for_ctrl_c()
        while (block := blocks.next()) is not None:
            if interrupt is not None and interrupt.heard():
                raise KeyboardInterrupt
            size += sum(table.bytes() for table in block if table is not None)
            if (wanted := block[self._place]) is not None:
                held.append(wanted)
            if blocks.found and not blocks.found[-1].ok:
                raise InvalidFile(blocks.finish())
            if held and (size >= step_bytes or len(blocks.found) == len(self._job.inputs)):
                yield _native.concatenate(held[0], held[1:])
                held, size = [], 0

    def _stop_early(self, blocks: Blocks) -> None:
        """Whether an error fails its file is known only at the end, so a file that has shown one is checked whole."""
        blocks.finish()
        last = Report(blocks.found[-1])
        if not last.complete and any(problem.level == "error" for problem in last.problems):
            each = self._job.inputs[len(blocks.found) - 1]
            with each.opened() as source:
                whole = _native.check(self._job.layout._compiled, source, self._job.options(each), None)
            if not whole.ok:
                raise InvalidFile(self._job.report([*blocks.found[:-1], whole]))
