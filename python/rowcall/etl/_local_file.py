"""A file on this machine, pinned to the content that was hashed."""

from __future__ import annotations

import hashlib
from concurrent.futures import ThreadPoolExecutor, wait
from io import FileIO
from pathlib import Path

from ._errors import StillWriting

_PIECE_BYTES = 256 << 10
_LARGE_BYTES = 16 << 20


def sha256_of(path: Path) -> str:
    return _hash_and_close(path.open("rb", buffering=0))


def _hash_and_close(file: FileIO) -> str:
    digest, piece = hashlib.sha256(), memoryview(bytearray(_PIECE_BYTES))
    with file:
        while size := file.readinto(piece):
            digest.update(piece[:size])
    return digest.hexdigest()


class LocalFile:
    """A large one is hashed on a thread, while it is loaded. Raises `StillWriting` if it has gone."""

    def __init__(self, name: str, path: Path) -> None:
        self.name, self.path = name, path
        try:
            self._version = self._current_version()
            stream = path.open("rb", buffering=0)
        except FileNotFoundError:
            raise StillWriting("it was moved away") from None
        self.size = self._version[1]
        hasher = ThreadPoolExecutor(1, "rowcall-hash")
        self._hashing = hasher.submit(_hash_and_close, stream)
        hasher.shutdown(wait=self.size < _LARGE_BYTES)

    @property
    def hash(self) -> str:
        return self._hashing.result()

    @property
    def hash_if_readable(self) -> str | None:
        return None if self._hashing.exception() else self.hash

    def is_unchanged(self) -> bool:
        """From before the hash was begun until after it was done."""
        wait([self._hashing])
        try:
            return self._current_version() == self._version
        except FileNotFoundError:
            return False

    def require_unchanged(self) -> None:
        if not self.is_unchanged():
            raise StillWriting("it changed or was moved away while it was read")

    def _current_version(self) -> tuple[int, int, int]:
        status = self.path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
