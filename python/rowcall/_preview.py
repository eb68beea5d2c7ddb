"""What the text and HTML views both show, cut to a size that does not grow with the data."""

from __future__ import annotations

from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from . import _native

if TYPE_CHECKING:
    from ._table import Column, Table

_NUMBERS = frozenset({"int", "decimal", "float"})
_CELL_COLUMNS = 40


class Preview(NamedTuple):
    """A table's first rows and columns. All text is `visible`, and a null is `None`."""

    names: list[str]
    types: list[str]
    to_right: list[bool]
    rows: list[list[str | None]]
    left_out: str  # Such as "and 3 more rows", or nothing.


def visible(text: str, columns: int = _CELL_COLUMNS) -> str:
    """With control characters as escapes, and `...` for an end that does not fit."""
    return _native.visible(text[: 8 * columns], columns)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def type_of(column: Column) -> str:
    return f"decimal({column.scale})" if column.type == "decimal" else "datetime(UTC)" if column.utc else column.type


def preview(table: Table, most_rows: int, most_columns: int) -> Preview:
    schema = table.schema
    shown = schema[:most_columns]
    rows = table._table.first_rows(most_rows)
    more = [(len(table) - len(rows), "more row"), (len(schema) - len(shown), "more column")]
    return Preview(
        [visible(column.name) for column in shown],
        [type_of(column) for column in shown],
        [column.type in _NUMBERS for column in shown],
        [[_cell(row[column.name], column.name) for column in shown] for row in rows],
        " ".join(f"and {counted(count, noun)}" for count, noun in more if count),
    )


def _cell(value: object, name: str) -> str | None:
    if value is None:
        return None
    if isinstance(value, Decimal):
        return format(value, "f")
    if name == "_file" and len(str(value)) > _CELL_COLUMNS:  # Paths differ at their ends.
        return visible("..." + str(value)[3 - _CELL_COLUMNS :])
    return visible(str(value))


def rows_as_text(table: Table, most_rows: int) -> str:
    """Indented lines, each after a line end."""
    names, types, to_right, rows, left_out = preview(table, most_rows, most_columns=12)
    cells = [["null" if cell is None else cell for cell in row] for row in rows]
    lines = _native.draw_grid([names, types, *cells], to_right, 120).split("\n")[:-1] if names else []
    return "".join(f"\n{line}" for line in [*lines, *([f"  {left_out}"] if left_out else [])])
