"""Tables as pandas frames in which no value changes."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from ._optional import require

if TYPE_CHECKING:
    import pandas

    from ._table import Table

_AS_OBJECTS = frozenset({"decimal", "date", "time"})


def nullable_ints(names: list[str]) -> dict[str, str]:
    """Schema metadata under which pyarrow gives pandas these columns as `Int64`. With a null, they would be floats."""
    if not names:
        return {}
    columns = [
        {"name": name, "field_name": name, "pandas_type": "int64", "numpy_type": "Int64", "metadata": None}
        for name in names
    ]
    return {"pandas": json.dumps({"index_columns": [], "column_indexes": [], "columns": columns})}


def to_pandas(table: Table) -> pandas.DataFrame:
    pd, pa, np = (require(package, "Table.to_pandas") for package in ("pandas", "pyarrow", "numpy"))
    schema = table.schema
    # pyarrow makes each `Decimal` from its text, at several times the cost.
    objects = [place for place, column in enumerate(schema) if column.type in _AS_OBJECTS]
    others = table._pick([place for place, column in enumerate(schema) if column.type not in _AS_OBJECTS])
    nullable = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
    frame = others._in_long_chunks().to_arrow().to_pandas(types_mapper=nullable.get, ignore_metadata=True)
    if not objects:
        return frame
    cells = np.empty((len(objects), len(table)), dtype=object)
    for place, column_cells in zip(objects, cells, strict=True):
        table._table.fill_objects(place, column_cells)
    made = pd.DataFrame(cells.T, columns=[schema[place].name for place in objects], dtype=object, copy=False)
    return pd.concat([frame, made], axis="columns")[table.column_names]
