"""What `read` gives."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property

from . import _native
from ._layout import Layout
from ._report import Report
from ._table import Table


class Result(Mapping[str, Table]):
    """The tables of one file by record name, in the layout's order, with its rejects and its report."""

    def __init__(self, layout: Layout, result: _native.Result) -> None:
        self._layout = layout
        self._result = result
        self._tables: dict[str, Table] = {}

    @cached_property
    def rejects(self) -> Table:
        """One row for each rejected record: `line`, `offset`, `record`, `field`, `code`, `message` and `raw`."""
        return Table(self._result.table(len(self)))

    @cached_property
    def report(self) -> Report:
        """The verdict, the counts and the problems."""
        return Report(self._result.report())

    def __getitem__(self, record: str) -> Table:
        if record not in self._tables:
            try:
                self._tables[record] = Table(self._result.table(self._layout._index_of(record)))
            except ValueError as error:
                raise KeyError(str(error)) from None
        return self._tables[record]

    def __contains__(self, record: object) -> bool:
        return record in self._layout._indexes

    def __iter__(self) -> Iterator[str]:
        return iter(self._layout._indexes)

    def __len__(self) -> int:
        return len(self._layout._indexes)

    def __repr__(self) -> str:
        sizes = [f"{name}: {len(table)} rows" for name, table in self.items()]
        verdict = "ok" if self.report.ok else "not ok"
        return f"<rowcall.Result {', '.join([verdict, *sizes, f'{len(self.rejects)} rejects'])}>"
