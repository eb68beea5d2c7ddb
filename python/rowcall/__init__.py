"""Read fixed-width, delimited and key=value files into typed tables, and prove them complete.

A layout describes one kind of file. `read` gives its tables, `check` only the verdict, `batches` the tables a piece
at a time, and `parse` calls a function with each row. `scan_polars` gives a lazy frame, and `write_parquet` files.
"""

from . import spark as spark
from ._batches import Batches
from ._draft import Draft
from ._drafting import import_copybook, import_ssis, import_table, infer
from ._errors import Error, InvalidFile, LayoutError
from ._layout import Layout, builtin_layouts
from ._parquet import write_parquet
from ._paths import find_files
from ._polars import scan_polars
from ._ranges import Range, Split, can_split, join_reports, split
from ._reading import batches, check, parse, read
from ._report import Problem, RecordCounts, Report
from ._result import Result
from ._selector import FileSelector
from ._table import Column, Table

__all__ = [
    "Batches",
    "Column",
    "Draft",
    "Error",
    "FileSelector",
    "InvalidFile",
    "Layout",
    "LayoutError",
    "Problem",
    "Range",
    "RecordCounts",
    "Report",
    "Result",
    "Split",
    "Table",
    "batches",
    "builtin_layouts",
    "can_split",
    "check",
    "find_files",
    "import_copybook",
    "import_ssis",
    "import_table",
    "infer",
    "join_reports",
    "parse",
    "read",
    "scan_polars",
    "split",
    "write_parquet",
]

# Tracebacks and pickles name the classes by their public home.
for _name in __all__:
    globals()[_name].__module__ = __name__
