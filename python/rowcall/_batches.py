"""What `batches` gives."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Iterator

from . import _native
from ._arguments import RowFunction
from ._blocks import Blocks
from ._errors import InvalidFile
from ._report import Report
from ._table import Table


class Batches(Iterator[tuple[str, Table]]):
    """An iterator of (record name, table) pairs, and a context manager. Threads may share it.

    Closing it, or dropping the last reference to it, stops the read and its threads.
    """

    def __init__(self, cursor: _native.Cursor | Blocks, strict: bool, on_reject: RowFunction | None) -> None:
        self._state: _native.Cursor | Blocks | Report = cursor
        self._strict = strict
        self._on_reject = on_reject
        self._waiting: deque[_native.Table] = deque()
        self._lock = threading.RLock()
        self._advancing = False  # The lock lets in a callback or a signal handler on the same thread; this does not.

    @property
    def report(self) -> Report:
        """The report, once the iterator is spent or closed. That of a read closed early is not complete or ok."""
        if not isinstance(self._state, Report):
            raise RuntimeError("there is no report until the batches are all read, or closed")
        return self._state

    def close(self) -> None:
        """Stop reading. Tables already given stay valid."""
        with self._lock:
            self._refuse_reentry()
            self._finish()

    def __next__(self) -> tuple[str, Table]:
        with self._lock:
            self._refuse_reentry()
            self._advancing = True
            try:
                while not self._waiting and not isinstance(self._state, Report):
                    self._read_block(self._state)
            except StopIteration as error:
                self._finish()
                raise RuntimeError("a callback raised StopIteration, which would pass for the file's end") from error
            except BaseException:
                self._finish()  # Rows may have been lost, so the read must not go on to an ok report.
                raise
            finally:
                self._advancing = False
            if not self._waiting:
                raise StopIteration
            table = self._waiting.popleft()
            return table.name(), Table(table)

    def _read_block(self, cursor: _native.Cursor | Blocks) -> None:
        block = cursor.next()
        if block is None:
            self._finish()
            if self._strict and not self.report.ok:
                raise InvalidFile(self.report)
            return
        *tables, rejects = block
        self._waiting.extend(table for table in tables if table is not None and table.rows())
        if rejects is not None and self._on_reject is not None:
            for reject in Table(rejects).to_pylist():
                self._on_reject(reject)

    def _finish(self) -> None:
        self._waiting.clear()
        if not isinstance(self._state, Report):
            found = self._state.finish()
            self._state = found if isinstance(found, Report) else Report(found)

    def _refuse_reentry(self) -> None:
        if self._advancing:
            raise RuntimeError("the batches cannot be advanced or closed from within their own callback")

    def __enter__(self) -> Batches:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
