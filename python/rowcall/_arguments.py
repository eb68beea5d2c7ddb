"""Turns a caller's source and options into what the native module takes."""

from __future__ import annotations

import datetime as dt
import errno
import io
import os
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias

from . import _native
from ._layout import Layout, LayoutLike

if TYPE_CHECKING:
    from typing_extensions import Buffer


class BinaryFile(Protocol):
    def read(self, size: int, /) -> bytes | None: ...


Source: TypeAlias = "str | os.PathLike[str] | Buffer | BinaryFile"
Params: TypeAlias = Mapping[str, str | int | float | bool | Decimal | dt.date | dt.time | None]
Levels: TypeAlias = Mapping[str, Literal["error", "warn", "off"]]

_DEFAULTS = _native.Options(0, None, {}, None, None, {})
_EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.timezone.utc)
_TEXT_MODE = 'the source gives text, not bytes: open it with "rb", and set `encoding` if it is not UTF-8'


def prepare(
    source: Source,
    layout: LayoutLike,
    threads: int | None,
    name: str | None,
    params: Params | None,
    encoding: str | None,
    as_of: dt.date | str | None,
    levels: Levels | None,
) -> tuple[Layout, _native._Source, _native.Options]:
    if not isinstance(layout, Layout):
        layout = Layout(layout)
    native: _native._Source
    if isinstance(source, (str, bytes)):
        native = source
    else:
        native = _native_source(source)
        if name is None and callable(native):
            name = _name_of(source)
    if (threads, name, params, encoding, as_of, levels) == (None, None, None, None, None, None):
        return layout, native, _DEFAULTS
    if threads is not None and not hasattr(threads, "__index__"):
        raise TypeError(f"threads must be an int, not {type(threads).__name__}")
    if threads is not None and threads < 1:
        raise ValueError(f"threads must be 1 or more, or None for every core, not {threads}")
    options = _native.Options(
        threads or 0,
        None if name is None else os.fsencode(name),
        {key: _param_text(layout, key, value) for key, value in (params or {}).items() if value is not None},
        encoding,
        None if as_of is None else _micros(as_of),
        dict(levels) if levels else {},
    )
    return layout, native, options


def _native_source(source: Any) -> _native._Source:
    if isinstance(source, os.PathLike):
        return os.fsdecode(source)
    try:
        view = memoryview(source)
    except TypeError:
        return _read_function(source)
    return view if view.c_contiguous else view.tobytes()


def _read_function(file: Any) -> Callable[[int], bytes]:
    if isinstance(file, io.TextIOBase):
        raise TypeError(_TEXT_MODE)
    if not hasattr(file, "read"):
        raise TypeError(f"a source is a path, bytes or a binary file object, not {type(file).__name__}")

    def read(size: int) -> bytes:
        piece = file.read(size)
        if isinstance(piece, str):
            raise TypeError(_TEXT_MODE)
        if piece is None:
            raise BlockingIOError(errno.EAGAIN, "the source is non-blocking, and has no bytes ready")
        return piece if isinstance(piece, bytes) else memoryview(piece).tobytes()

    return read


def _name_of(file: object) -> str | None:
    name = getattr(file, "name", None)  # A number, if it was opened by descriptor.
    return os.fsdecode(name) if isinstance(name, str | bytes | os.PathLike) else None


def _param_text(layout: Layout, key: str, value: object) -> str:
    return value if isinstance(value, str) else layout._compiled.spell_param(key, _plain_text(key, value), value)


def _plain_text(key: str, value: object) -> str:
    match value:
        case bool():
            return "true" if value else "false"
        case int() | float():
            return str(value)
        case Decimal():
            return format(value, "f")
        case dt.date() | dt.time():
            return value.isoformat()
    raise TypeError(f"param {key!r} must be text, a number, a bool, a date or a time, not {type(value).__name__}")


def _micros(as_of: dt.date | str) -> int:
    """Since 1970. A moment with no zone is in UTC, and a date stands for its midnight."""
    moment = dt.datetime.fromisoformat(as_of) if isinstance(as_of, str) else as_of
    if not isinstance(moment, dt.date):
        raise TypeError(f"as_of must be a datetime, a date or ISO 8601 text, not {type(as_of).__name__}")
    if not isinstance(moment, dt.datetime):
        moment = dt.datetime.combine(moment, dt.time())
    if moment.utcoffset() is None:
        moment = moment.replace(tzinfo=dt.timezone.utc)
    return (moment - _EPOCH) // dt.timedelta(microseconds=1)
