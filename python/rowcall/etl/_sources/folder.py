"""A folder on this machine, or one file in it."""

from __future__ import annotations

import contextlib
import os
import stat
from pathlib import Path

from .._errors import StillWriting
from .._local_file import LocalFile
from . import linux
from .base import Entry, NotThere, Source, from_timestamp


class Folder(Source):
    def __init__(self, path: Path) -> None:
        self._only = path.name if os.path.isfile(path) else None
        self._folder = path.parent if self._only else path
        self.key = os.path.realpath(self._folder)

    def entries(self) -> list[Entry]:
        try:
            names = [self._only] if self._only else os.listdir(self._folder)
        except FileNotFoundError:
            raise NotThere(f"there is no {self._folder}") from None
        return [entry for name in names if (entry := self._entry(name))]

    def fetch(self, entry: Entry, scratch: Path) -> LocalFile:
        file = LocalFile(entry.name, self._folder / entry.name)
        if self._entry(entry.name) != entry:
            raise StillWriting("it changed since it was listed")
        return file

    def remove(self, entry: Entry, file: LocalFile) -> None:
        if file.is_unchanged():
            file.path.unlink(missing_ok=True)

    def is_open_for_writing(self, entry: Entry) -> bool:
        return linux.is_open_for_writing(self._folder / entry.name)

    def _entry(self, name: str) -> Entry | None:
        path = self._folder / name
        with contextlib.suppress(FileNotFoundError):  # Another run has just moved it, or it is a link to nothing.
            status = path.stat()
            if stat.S_ISREG(status.st_mode):
                return Entry(
                    name,
                    status.st_size,
                    modified=from_timestamp(status.st_mtime),
                    created=from_timestamp(getattr(status, "st_birthtime", None) or linux.birth_time(path)),
                    accessed=from_timestamp(status.st_atime),
                    read_only=not status.st_mode & 0o222,
                )
        return None
