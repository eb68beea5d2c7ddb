"""A file's tables as Parquet files."""

from __future__ import annotations

import datetime as dt
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from . import _native
from ._arguments import Levels, Params
from ._blocks import Blocks
from ._errors import InvalidFile
from ._job import Job
from ._layout import LayoutLike
from ._optional import require
from ._pandas import nullable_ints
from ._paths import PathLike, is_url, with_home
from ._progress import Progress
from ._report import Report
from ._sources import Source
from ._staging import staged
from ._table import Table

_GROUP_ROWS = 1 << 20
_HELD_BYTES = 64 << 20  # By all tables together. It also keeps each write, which does not hear Ctrl-C, short.


def write_parquet(
    source: Source,
    layout: LayoutLike | None,
    folder: PathLike,
    *,
    compression: str = "snappy",
    threads: int | None = None,
    name: str | None = None,
    params: Params | None = None,
    encoding: str | None = None,
    as_of: dt.date | str | None = None,
    levels: Levels | None = None,
    progress: Progress = True,
) -> Report:
    """Write each table as `RECORD.parquet` in `folder`, and any rejects as `_rejects.parquet`, in bounded memory.

    The files appear, in place of earlier ones, only if the input is ok. Otherwise it raises `InvalidFile`, and after
    that or any other exception the folder is as it was. It needs pyarrow, which names the kinds of `compression`.
    Other arguments are as in `read`.
    """
    require("pyarrow", "write_parquet")
    if is_url(os.fsdecode(folder)) or not os.fspath(folder):
        raise ValueError(f"folder must be the path of a local folder, not {folder!r}")
    target = Path(with_home(os.fsdecode(folder)))
    job = Job(source, layout, threads, name, params, encoding, as_of, levels, progress)
    names = [f"{stem}.parquet" for stem in job.layout._compiled.file_stems()]
    with staged(target, names) as hidden, ExitStack() as open_files:
        files = [_File(hidden / file_name, compression, open_files) for file_name in names]
        blocks = Blocks(job, rejects=True)
        try:
            _hold_and_write(blocks, files)
        finally:
            report = blocks.finish()
        if not report.ok:
            raise InvalidFile(report)
        for file in files if report.rejected else files[:-1]:
            file.write_held()
    return report


def _hold_and_write(blocks: Blocks, files: list[_File]) -> None:
    failed = False
    while (block := blocks.next()) is not None:
        failed = failed or (bool(blocks.found) and not blocks.found[-1].ok)
        if failed:
            continue  # The other files are read only for the report.
        for file, table in zip(files, block, strict=True):
            if table is not None:
                file.hold(table)
        while sum(file.held_bytes for file in files) > _HELD_BYTES:
            max(files, key=lambda file: file.held_bytes).write_held()


class _File:
    """Gathers one table's rows into row groups."""

    def __init__(self, path: Path, compression: str, open_files: ExitStack) -> None:
        self._path, self._compression, self._open_files = path, compression, open_files
        self._writer: Any = None
        self._held: list[_native.Table] = []
        self._held_rows = self.held_bytes = 0

    def hold(self, table: _native.Table) -> None:
        if self._held_rows + table.rows() > _GROUP_ROWS and self._held:
            self.write_held()
        if table.rows() or not self._held:
            self._held.append(table)
        self._held_rows += table.rows()
        self.held_bytes += table.bytes()

    def write_held(self) -> None:
        if self._writer is not None and not self._held_rows:
            return
        table = Table(_native.concatenate(self._held[0], self._held[1:]))
        self._held, self._held_rows, self.held_bytes = [], 0, 0
        rows = table._in_long_chunks().to_arrow()
        if self._writer is None:
            self._writer = self._open(table, rows.schema)
        if len(table):
            self._writer.write_table(rows, row_group_size=len(table))

    def _open(self, table: Table, schema: Any) -> Any:
        ints = [column.name for column in table.schema if column.type == "int" and column.nullable]
        # A file object, since pyarrow would take some paths for URLs.
        file = self._open_files.enter_context(self._path.open("xb"))
        writer = require("pyarrow.parquet", "write_parquet").ParquetWriter(
            file, schema.with_metadata(nullable_ints(ints)), compression=self._compression
        )
        return self._open_files.enter_context(writer)
