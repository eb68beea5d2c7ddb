"""Turns a caller's source into inputs that the native module can read."""

from __future__ import annotations

import errno
import io
import os
import stat
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from copy import copy
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from . import _native
from ._paths import as_text, matches, require_distinct, shown, with_home

if TYPE_CHECKING:
    from typing_extensions import Buffer


class BinaryFile(Protocol):
    def read(self, size: int, /) -> bytes | None: ...


class UnopenedFile(Protocol):
    """What `fsspec.open` gives."""

    fs: Any
    path: str

    def __enter__(self) -> Any: ...


OneSource: TypeAlias = "str | os.PathLike[str] | Buffer | BinaryFile | UnopenedFile"
Source: TypeAlias = "OneSource | Iterable[OneSource]"

_TEXT_MODE = 'the source gives text, not bytes: open it with "rb", and set `encoding` if it is not UTF-8'
_PIECES = (
    "an iterator of bytes may be one file in pieces, or several: pass a file object for one, or a list for several"
)
_ONCE_ONLY = "a query may read its source more than once, and {} cannot be read again: use `read` or `batches`"


class Input:
    """One file's bytes, which the native module takes as they are: a regular file's path, or a buffer."""

    __slots__ = ("name", "size", "source")

    def __init__(self, source: Any, name: str | None, size: int | None) -> None:
        self.source = source
        self.name = name
        self.size = size

    def opened(self) -> AbstractContextManager[_native._Source]:
        return nullcontext(self.source)

    def repeatable(self) -> Input:
        """The same bytes for any number of reads, even at once. Raises `ValueError` if that cannot be."""
        return self


class _Pipe(Input):
    """Python opens and reads a path that may stall, since its own waits hear Ctrl-C."""

    @contextmanager
    def opened(self) -> Iterator[_native._Source]:
        with open(self.source, "rb", buffering=0) as file:
            yield _read_function(file)

    def repeatable(self) -> Input:
        raise ValueError(_ONCE_ONLY.format(shown(self.source)))


class _Unopened(Input):
    @contextmanager
    def opened(self) -> Iterator[_native._Source]:
        own = copy(self.source)  # An fsspec `OpenFile` holds the files that it has open.
        with own as file:
            self.size = _bytes_left(file)
            yield _read_function(file)


class _Open(Input):
    def opened(self) -> AbstractContextManager[_native._Source]:
        return nullcontext(_read_function(self.source))

    def repeatable(self) -> Input:
        if not (hasattr(self.source, "seekable") and self.source.seekable()):
            raise ValueError(_ONCE_ONLY.format("a file object that is not seekable"))
        return _Rewound(self.source, self.name, self.size)


class _Rewound(Input):
    """Each read has a position of its own in one seekable file."""

    def __init__(self, source: Any, name: str | None, size: int | None) -> None:
        super().__init__(source, name, size)
        self._start = source.tell()
        self._lock = threading.Lock()

    def opened(self) -> AbstractContextManager[_native._Source]:
        position, read_on = self._start, _read_function(self.source)

        def read(size: int) -> bytes:
            nonlocal position
            with self._lock:
                self.source.seek(position)
                piece = read_on(size)
            position += len(piece)
            return piece

        return nullcontext(read)


def inputs_of(source: Any) -> Input | list[Input]:
    """A list, with distinct names, for a pattern or a collection, however few files it holds."""
    found = _one_or_matches(source)
    if found is None:
        if not isinstance(source, Iterable) or isinstance(source, Mapping):
            raise _wrong_type(source)
        found = []
        for item in source:
            if (inputs := _one_or_matches(item)) is None:
                raise _wrong_type(item)
            if isinstance(source, Iterator) and isinstance(item, bytes | bytearray | memoryview):
                raise TypeError(_PIECES)
            found += inputs if isinstance(inputs, list) else [inputs]
    if isinstance(found, list):
        require_distinct(labels_of(found))
    return found


def labels_of(inputs: list[Input]) -> list[str]:
    """What tells each from the others: its path, or else its place."""
    return [as_text(each.name) if each.name else f"<source {place}>" for place, each in enumerate(inputs, 1)]


def _wrong_type(source: object) -> TypeError:
    return TypeError(f"a source is a path, bytes, a binary file object or a list of them, not {type(source).__name__}")


def _one_or_matches(source: Any) -> Input | list[Input] | None:
    # A file object that also has a path, as fsspec's local ones do, is still read from where it stands.
    if isinstance(source, str) or (hasattr(source, "__fspath__") and not hasattr(source, "readinto")):
        path = os.fsdecode(source)
        try:
            return _at(path)
        except FileNotFoundError:
            path = with_home(path)
        return _at(path) if os.path.exists(path) else [_at(match) for match in matches(path)]
    try:
        view = memoryview(source)
    except TypeError:
        pass
    else:
        with view:  # One that a traceback kept would stop an `mmap` from closing.
            return Input(source if view.c_contiguous else view.tobytes(), None, view.nbytes)
    if isinstance(source, io.TextIOBase):
        raise TypeError(_TEXT_MODE)
    if hasattr(source, "read"):
        return _Open(source, _name_of(source), _bytes_left(source))
    if hasattr(source, "path") and hasattr(source, "fs") and hasattr(source, "__enter__"):
        if "r" not in getattr(source, "mode", "r"):  # To open it might empty it.
            raise ValueError(f'the source is set up for writing, with mode {source.mode!r}: open it with "rb"')
        return _Unopened(source, source.path, None)
    return None


def _at(path: str) -> Input:
    status = os.stat(path)
    return Input(path, path, status.st_size) if stat.S_ISREG(status.st_mode) else _Pipe(path, path, None)


def _read_function(file: Any) -> Callable[[int], bytes]:
    def read(size: int) -> bytes:
        piece = file.read(size)
        if isinstance(piece, str):
            raise TypeError(_TEXT_MODE)
        if piece is None:
            raise BlockingIOError(errno.EAGAIN, "the source is non-blocking, and has no bytes ready")
        return piece if isinstance(piece, bytes) else memoryview(piece).tobytes()

    return read


def _name_of(file: object) -> str | None:
    name = getattr(file, "name", None) or getattr(file, "path", None)  # A number, if it was opened by descriptor.
    return os.fsdecode(name) if isinstance(name, str | bytes | os.PathLike) else None


def _bytes_left(file: Any) -> int | None:
    """Only for showing progress, and only where it costs nothing: to seek the end may mean to decompress it all."""
    if isinstance(getattr(file, "raw", file), io.FileIO):
        size = os.fstat(file.fileno()).st_size
    else:
        size = getattr(file, "size", 0) if hasattr(file, "fs") else 0
    return size - file.tell() if size and file.seekable() else None
