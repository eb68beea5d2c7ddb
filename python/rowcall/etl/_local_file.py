"""A file on this machine, pinned to the content that was hashed."""

from __future__ import annotations

import hashlib
from pathlib import Path

from ._errors import StillWriting

_PIECE_BYTES = 256 << 10


def sha256_of(path: Path) -> str:
    digest, piece = hashlib.sha256(), memoryview(bytearray(_PIECE_BYTES))
    with path.open("rb", buffering=0) as file:
        while size := file.readinto(piece):
            digest.update(piece[:size])
    return digest.hexdigest()


class LocalFile:
    """Raises `StillWriting` if the file goes away, or changes while it is hashed."""

    def __init__(self, name: str, path: Path) -> None:
        self.name, self.path = name, path
        try:
            self._version = self._current_version()
            self.hash = sha256_of(path)
        except FileNotFoundError:
            raise StillWriting("it was moved away") from None
        self.size = self._version[1]
        self.require_unchanged()

    def is_unchanged(self) -> bool:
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
