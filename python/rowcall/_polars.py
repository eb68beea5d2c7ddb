"""A file as a Polars `LazyFrame`."""

from __future__ import annotations

import datetime as dt
import signal
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING

from . import _native
from ._arguments import Levels, Params
from ._blocks import Blocks
from ._errors import Error, InvalidFile
from ._job import Job
from ._layout import LayoutLike
from ._optional import require
from ._progress import Progress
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


@contextmanager
def _hearing_ctrl_c() -> Iterator[Callable[[int], None]]:
    """Gives a function to call between blocks, which raises after Ctrl-C.

    Polars reads on a thread of its own, which Python tells of no signal; and Jupyter removes Polars' own handler.
    """
    is_told = threading.get_ident() == threading.main_thread().ident
    if is_told or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield lambda done: None
        return

    def hear(done: int) -> None:
        if watch.heard():
            raise KeyboardInterrupt

    with closing(_native.InterruptWatch()) as watch:
        yield hear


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
        with closing(self._steps(_STEP_BYTES, vetted=True)) as steps:
            for table in steps:
                frame = self._wanted(table, columns, predicate).to_polars()
                if limit is not None:
                    frame = frame.head(limit)
                    limit -= table.rows()
                frame = frame if predicate is None else frame.filter(predicate)
                yield frame if columns is None else _select(frame, columns)
                if limit is not None and limit <= 0:
                    return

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
        with closing(self._steps(0, vetted=False)) as steps:
            return next(steps)

    def _steps(self, step_bytes: int, *, vetted: bool) -> Generator[_native.Table, None, None]:
        """The record's rows, for each `step_bytes` of any record's. It raises at the end of a file that is not ok.

        Polars may stop after any step, so with `vetted` a file that is failing by then is checked whole first.
        """
        held: list[_native.Table] = []
        size = 0
        checked = -1  # The last input that was.
        with ExitStack() as stack:
            hear = stack.enter_context(_hearing_ctrl_c())
            blocks = Blocks(self._job, rejects=False)
            stack.callback(blocks.finish)
            while (block := blocks.next()) is not None:
                hear(0)
                size += sum(table.bytes() for table in block if table is not None)
                if (wanted := block[self._place]) is not None:
                    held.append(wanted)
                if blocks.found and not blocks.found[-1].ok:
                    raise InvalidFile(blocks.finish())
                if not held or (size < step_bytes and len(blocks.found) < len(self._job.inputs)):
                    continue
                if vetted and checked != len(blocks.found) and blocks.is_failing():
                    checked = len(blocks.found)
                    self._check_whole(blocks.found, hear)
                yield _native.concatenate(held[0], held[1:])
                held, size = [], 0

    def _check_whole(self, before: list[_native.Report], hear: Callable[[int], None]) -> None:
        """The input after those `before`. It may yet be ok, if `max_rejects` is a share."""
        each = self._job.inputs[len(before)]
        with each.opened() as source:
            whole = _native.check(self._job.layout._compiled, source, self._job.options(each), hear)
        if not whole.ok:
            raise InvalidFile(self._job.report([*before, whole]))


def _select(frame: polars.DataFrame, columns: list[str]) -> polars.DataFrame:
    """A name is never a pattern, and with no columns the rows still count."""
    return frame.select(frame.get_column(name) for name in columns) if columns else frame.drop("*")
