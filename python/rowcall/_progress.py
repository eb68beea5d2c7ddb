"""Shows how far a long read has come, where someone is looking."""

from __future__ import annotations

import html
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, TypeAlias

from . import _native

Progress: TypeAlias = bool | Callable[[int, int | None], object]

_FIRST_DELAY = 0.5
_PERIOD = 0.1
_WIPE_LINE = "\r\x1b[K"

_drawing = threading.Lock()  # One line at a time, however many threads read.


class Meter:
    """Adds up the bytes of a read's inputs, one after another, and tells a function or draws a line."""

    def __init__(self, progress: Progress, label: str) -> None:
        self.total: int | None = None
        self._line = None if callable(progress) else _Line(label)
        self._tell = progress if callable(progress) else self._line
        self._before = self._done = 0

    def __call__(self, done: int) -> None:
        self._done = self._before + done
        if self._tell is not None:
            self._tell(self._done, self.total)

    def next_input(self) -> None:
        self._before = self._done

    def close(self) -> None:
        if self._line is not None:
            self._line.close()


class _Line:
    def __init__(self, label: str) -> None:
        self._label = label
        self._start = time.monotonic()
        self._due = self._start + _FIRST_DELAY
        self._place: _Terminal | _Notebook | None = None

    def __call__(self, done: int, total: int | None) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        self._due = now + _PERIOD
        if self._place is None:
            place = _place_to_draw()
            if place is None or not _drawing.acquire(blocking=False):
                return
            self._place = place
        seconds, label = now - self._start, _native.visible(self._label, 40)
        if total and 0 < done <= total:
            left = seconds * (total - done) / done
            self._place.draw(f"{label}: {done / total:.0%} of {total / 1e6:.1f} MB, {left:.0f} s left", done / total)
        else:
            self._place.draw(f"{label}: {done / 1e6:.1f} MB, {done / 1e6 / seconds:.1f} MB/s", None)

    def close(self) -> None:
        place, self._place = self._place, None
        if place is not None:
            _drawing.release()
            place.wipe()


class _Terminal:
    def draw(self, text: str, share: float | None) -> None:
        columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        # A line that wrapped could not be wiped.
        print(_WIPE_LINE + _native.visible(text, max(columns - 1, 4)), end="", file=sys.stderr, flush=True)

    def wipe(self) -> None:
        print(_WIPE_LINE, end="", file=sys.stderr, flush=True)


class _Notebook:
    def __init__(self) -> None:
        self._output: Any = None

    def draw(self, text: str, share: float | None) -> None:
        value = "" if share is None else f' value="{share:.3f}"'
        bar = f'<div class="tex2jax_ignore mathjax_ignore"><progress{value}></progress> {html.escape(text)}</div>'
        self._show({"text/plain": text, "text/html": bar})

    def wipe(self) -> None:
        self._show({"text/plain": "", "text/html": ""})

    def _show(self, content: dict[str, str]) -> None:
        if self._output is None:
            self._output = sys.modules["IPython.display"].display(content, raw=True, display_id=True)
        else:
            self._output.update(content, raw=True)


def _place_to_draw() -> _Terminal | _Notebook | None:
    if "IPython.display" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel"):
        return _Notebook()
    try:
        is_terminal = os.isatty(sys.stderr.fileno())
    except (AttributeError, OSError, ValueError):  # It is closed, missing, or has been replaced by a logger.
        return None
    return _Terminal() if is_terminal and os.environ.get("TERM") != "dumb" else None
