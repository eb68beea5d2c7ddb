"""What `read` gives."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _html, _native
from ._layout import Layout
from ._preview import counted, rows_as_text, visible
from ._report import Report
from ._table import Table

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow

_TABLES_SHOWN = 10


class Held(NamedTuple):
    """Stands in for a native result, for several files or in another process. The rejects are the last table."""

    tables: list[_native.Table]
    report: Report

    def table(self, index: int) -> _native.Table:
        return self.tables[index]


class Result(Mapping[str, Table]):
    """The tables of a read by record name, in the layout's order, with its rejects and its report. It pickles.

    With only one table, `to_pandas`, `to_polars`, `to_arrow` and `to_pylist` are that table's.
    """

    def __init__(self, layout: Layout, result: _native.Result | Held) -> None:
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
        return self._result.report if isinstance(self._result, Held) else Report(self._result.report())

    def to_pylist(self) -> list[dict[str, Any]]:
        """As `Table.to_pylist`, for the only table. Raises `ValueError` if there are several."""
        return self[self._layout._only_record()].to_pylist()

    def to_arrow(self) -> pyarrow.Table:
        """As `Table.to_arrow`, for the only table. Raises `ValueError` if there are several."""
        return self[self._layout._only_record()].to_arrow()

    def to_polars(self) -> polars.DataFrame:
        """As `Table.to_polars`, for the only table. Raises `ValueError` if there are several."""
        return self[self._layout._only_record()].to_polars()

    def to_pandas(self) -> pandas.DataFrame:
        """As `Table.to_pandas`, for the only table. Raises `ValueError` if there are several."""
        return self[self._layout._only_record()].to_pandas()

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
        tables = [
            f"{visible(name)}: {counted(len(table), 'row')}{rows_as_text(table, 5) if len(table) else ''}"
            for name, table in list(self.items())[:_TABLES_SHOWN]
        ]
        more = [f"and {counted(len(self) - len(tables), 'more table')}"] if len(self) > len(tables) else []
        return "\n".join([self.report._titled("Result", ".report"), *tables, *more])

    def _repr_html_(self) -> str:
        return _html.result_view(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._layout, [*self.values(), self.rejects], self.report)


def _restore(layout: Layout, tables: list[Table], report: Report) -> Result:
    return Result(layout, Held([table._table for table in tables], report))
