"""What every source of files can do, and what the remote ones share: retries, time limits and checked downloads."""

from __future__ import annotations

import datetime as dt
import os
import ssl
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias, TypeVar
from urllib.parse import SplitResult

from .._errors import LoadError, StillWriting, message_of
from .._local_file import LocalFile

T = TypeVar("T")
Write: TypeAlias = Callable[[bytes], object]

PIECE_BYTES = 256 << 10
_LONGEST_SILENCE = 60.0
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 30.0


class NotThere(LoadError):
    """The address names no folder and no file."""


@dataclass(frozen=True)
class Entry:
    """A file in a listing. Two are equal if nothing shows that the file changed between them."""

    name: str
    size: int | None = None
    modified: dt.datetime | None = None
    created: dt.datetime | None = field(default=None, compare=False)
    accessed: dt.datetime | None = field(default=None, compare=False)
    read_only: bool | None = field(default=None, compare=False)

    @property
    def modified_micros(self) -> int | None:
        return None if self.modified is None else round(self.modified.timestamp() * 1e6)

    @property
    def has_safe_name(self) -> bool:
        """It cannot leave a folder, or end a command."""
        return self.name not in ("", ".", "..") and not any(c in "/\\" or c < " " for c in self.name)


def from_timestamp(seconds: float | None) -> dt.datetime | None:
    return None if seconds is None else dt.datetime.fromtimestamp(seconds, dt.timezone.utc)


class Source(ABC):
    key: str  # The same for two feeds that read the same place. It holds no login.

    @abstractmethod
    def entries(self) -> list[Entry]:
        """The folder's files, or the one that the address names. Raises `NotThere`."""

    @abstractmethod
    def fetch(self, entry: Entry, scratch: Path) -> LocalFile:
        """Raises `StillWriting` unless the file is as it was listed."""

    @abstractmethod
    def remove(self, entry: Entry, file: LocalFile) -> None:
        """Does nothing if another file has taken its place since it was fetched."""

    def discard(self, file: LocalFile) -> None:
        """Frees what `fetch` made."""
        return

    def is_open_for_writing(self, entry: Entry) -> bool:
        return False

    def close(self) -> None:
        """A later call connects again."""
        return


class Access(NamedTuple):
    user: str | None
    password: str | None
    ca_file: Path | None
    known_hosts: Path | None
    key_file: Path | None
    trust_unsized: bool
    timeout: float
    retries: int


class Remote(Source):
    """A subclass gives single attempts. It raises `LoadError` for what another attempt would not cure."""

    def __init__(self, address: SplitResult, access: Access) -> None:
        self.address, self.access = address, access
        self.host = address.hostname or ""
        self.key = f"{address.scheme}://{address.netloc.rpartition('@')[2]}{address.path.rstrip('/')}"
        self.silence = min(access.timeout, _LONGEST_SILENCE)
        self._deadline = 0.0

    @abstractmethod
    def _list(self) -> list[Entry]: ...

    @abstractmethod
    def _look_again(self, entry: Entry) -> Entry | None: ...

    @abstractmethod
    def _download(self, entry: Entry, write: Write) -> None: ...

    @abstractmethod
    def _delete(self, entry: Entry) -> None: ...

    def entries(self) -> list[Entry]:
        return self._with_retries(self._list)

    def fetch(self, entry: Entry, scratch: Path) -> LocalFile:
        path = Path(tempfile.mkdtemp(dir=scratch), "download")  # The remote name is never part of this path.
        try:
            self._with_retries(lambda: self._download_whole(entry, path))
        except BaseException:
            path.unlink(missing_ok=True)
            raise
        if entry.modified:
            os.utime(path, (time.time(), entry.modified.timestamp()))
        return LocalFile(entry.name, path)

    def remove(self, entry: Entry, file: LocalFile) -> None:
        self._with_retries(lambda: self._delete(entry) if self._look_again(entry) == entry else None)

    def discard(self, file: LocalFile) -> None:
        file.path.unlink(missing_ok=True)

    def check_deadline(self) -> None:
        if time.monotonic() > self._deadline:
            raise TimeoutError(f'the transfer took longer than its "timeout" of {self.access.timeout:g} s')

    def _download_whole(self, entry: Entry, path: Path) -> None:
        with path.open("wb") as file:

            def write(piece: bytes) -> None:
                self.check_deadline()
                file.write(piece)

            self._download(entry, write)
        if self._look_again(entry) != entry:
            raise StillWriting("it changed while it was downloaded")
        if entry.size not in (None, size := path.stat().st_size):
            raise ConnectionError(f"the download has {size} of {entry.size} bytes")

    def _with_retries(self, attempt: Callable[[], T]) -> T:
        failures = 0
        while True:
            self._deadline = time.monotonic() + self.access.timeout
            try:
                return attempt()
            except (LoadError, StillWriting):
                self.close()
                raise
            except Exception as error:
                self.close()
                failures += 1
                if failures > self.access.retries or isinstance(error, ssl.SSLCertVerificationError):
                    tries = f" ({failures} attempts)" if failures > 1 else ""
                    raise LoadError(f"{self.host}: {message_of(error)}{tries}") from error
            time.sleep(min(_FIRST_PAUSE * 2 ** (failures - 1), _LONGEST_PAUSE))
