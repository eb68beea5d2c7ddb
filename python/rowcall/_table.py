"""The rows of one record type."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from . import _html, _native, _pandas
from ._optional import require
from ._preview import counted, rows_as_text, visible

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow


class Column(NamedTuple):
    """One column of a table. `type` is as in a layout; `scale` is a decimal's, and `utc` a datetime's."""

    name: str
    type: str
    nullable: bool
    scale: int | None = None
    utc: bool = False


class Table:
    """Rows in file order, held in Arrow's format. It never changes, pickles, and stays valid for as long as it is used.

    Whatever reads the Arrow PyCapsule interface (Polars, pyarrow, DuckDB, pandas) takes it directly, any number
    of times.
    """

    __slots__ = ("_table",)

    def __init__(self, table: _native.Table) -> None:
        self._table = table

    @property
    def name(self) -> str:
        """The record's name."""
        return self._table.name()

    @property
    def schema(self) -> list[Column]:
        """The columns, in order."""
        return [Column(*column) for column in self._table.columns()]

    @property
    def column_names(self) -> list[str]:
        """The columns' names, in order."""
        return [column.name for column in self.schema]

    def to_pylist(self) -> list[dict[str, Any]]:
        """One dict for each row, with `None` for a null. It needs no other package."""
        return self._table.first_rows(len(self))

    def to_arrow(self) -> pyarrow.Table:
        """A pyarrow table over the same memory."""
        # Not `pyarrow.table`, which first imports pandas.
        return require("pyarrow", "Table.to_arrow").RecordBatchReader.from_stream(self).read_all()

    def to_polars(self) -> polars.DataFrame:
        """A Polars frame. It does not need pyarrow."""
        frame: polars.DataFrame = require("polars", "Table.to_polars").DataFrame(self._in_long_chunks())
        return frame

    def to_pandas(self) -> pandas.DataFrame:
        """A pandas frame in which no value changes: ints are `Int64`, bools `boolean`, and decimals `Decimal`s.

        It needs pyarrow too.
        """
        return _pandas.to_pandas(self)

    def _pick(self, places: list[int]) -> Table:
        names = self.column_names
        return Table(self._table.pick([(place, names[place]) for place in places]))

    def _in_long_chunks(self) -> Table:
        """A copy, if the chunks are so short that a consumer would spend longer on taking them."""
        return Table(self._table.in_long_chunks())

    def _metadata(self) -> dict[str, str]:
        return _pandas.nullable_ints(self._table.ints_with_nulls())

    def __arrow_c_schema__(self) -> object:
        return self._table.export_schema(self._metadata())

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """A new stream from the first row. As the interface allows, `requested_schema` is left to the consumer."""
        return self._table.export_stream(self._metadata())

    def __len__(self) -> int:
        return self._table.rows()

    def __repr__(self) -> str:
        size = f"{counted(len(self), 'row')}, {counted(len(self.schema), 'column')}"
        return f"<rowcall.Table {visible(self.name)}: {size}>{rows_as_text(self, 10)}"

    def _repr_html_(self) -> str:
        return _html.table_view(self)

    def __getstate__(self) -> tuple[Any, ...]:
        return self._table.state()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._table = _native.restore_table(state)
