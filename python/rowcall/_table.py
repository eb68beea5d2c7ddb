"""The rows of one record type."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from . import _native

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


def _optional(package: str, method: str) -> Any:
    try:
        return importlib.import_module(package)
    except ModuleNotFoundError as error:
        if error.name != package:
            raise
        raise ModuleNotFoundError(f"Table.{method} needs {package}: pip install {package}", name=package) from None


class Table:
    """Rows in file order, held in Arrow's format. It never changes, and stays valid for as long as it is used.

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
        return self._table.to_pylist()

    def to_arrow(self) -> pyarrow.Table:
        """A pyarrow table over the same memory."""
        # Not `pyarrow.table`, which first imports pandas.
        return _optional("pyarrow", "to_arrow").RecordBatchReader.from_stream(self).read_all()

    def to_polars(self) -> polars.DataFrame:
        """A Polars frame. It does not need pyarrow."""
        frame: polars.DataFrame = _optional("polars", "to_polars").DataFrame(self)
        return frame

    def to_pandas(self) -> pandas.DataFrame:
        """A pandas frame in which no value changes: ints are `Int64`, bools `boolean`, and decimals `Decimal`s.

        It needs pyarrow too.
        """
        pd, pa = _optional("pandas", "to_pandas"), _optional("pyarrow", "to_pandas")
        nullable = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
        return self.to_arrow().to_pandas(types_mapper=nullable.get)

    def __arrow_c_schema__(self) -> object:
        return self._table.export_schema()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """A new stream from the first row. As the interface allows, `requested_schema` is left to the consumer."""
        return self._table.export_stream()

    def __len__(self) -> int:
        return self._table.rows()

    def __repr__(self) -> str:
        columns = ", ".join(f"{column.name}: {column.type}" for column in self.schema)
        return f"<rowcall.Table {self.name}, {len(self)} rows ({columns})>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a rowcall.Table does not pickle: send its to_arrow(), to_polars() or to_pylist()")
