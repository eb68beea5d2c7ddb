"""Which files of a listing a feed takes, in which order, and which of them are still being written."""

from __future__ import annotations

import datetime as dt
import time
from collections.abc import Sequence
from typing import Any

from ._clock import Clock, utc_now
from ._errors import LoadError
from ._feed import Feed
from ._sources.base import Entry, Source

_UNFINISHED = (".part", ".partial", ".filepart", ".crdownload", ".tmp")
_LONGEST_PAUSE = 2.0
_REMOTE_TICK = 1.0  # FTP and SFTP give whole seconds.


def is_scratch(entry: Entry) -> bool:
    """Hidden, or named as uploaders name a file until it is whole."""
    return entry.has_safe_name and (entry.name.startswith(".") or entry.name.lower().endswith(_UNFINISHED))


def fits(feed: Feed, entry: Entry) -> bool:
    if not entry.has_safe_name or is_scratch(entry) or entry.name.lower().startswith(feed.leaves):
        return False
    return feed.selector.match(entry.name) is not None


def selected(feed: Feed, entries: Sequence[Entry], clock: Clock) -> list[Entry]:
    """In order."""
    chosen = [entry for entry in entries if fits(feed, entry) and _is_selected(feed, entry, clock)]
    if len(chosen) > 1 and _orders_by_time(feed) and not all(entry.modified for entry in chosen):
        raise LoadError('the source gives no times to put its files in order; set "order_by"')
    return sorted(chosen, key=lambda entry: rank(feed, entry.name, entry.modified_micros))


def rank(feed: Feed, name: str, modified_micros: int | None) -> tuple[Any, ...]:
    if _orders_by_time(feed):
        return modified_micros or 0, name
    captures = feed.selector.match(name) or {}
    return *(captures[key] for key in _ordering_captures(feed)), name


def number_of(feed: Feed, entry: Entry) -> int:
    return int((feed.selector.match(entry.name) or {})[feed.sequence or ""])


def still_being_written(feed: Feed, source: Source, entries: Sequence[Entry]) -> set[Entry]:
    """A file must have rested for `settle`. A short rest is waited out, by listing the source again after it."""
    location, now = feed.location, utc_now()
    if location.is_web:
        return set()
    young = {entry: age for entry in entries if (age := _age(entry, now, bool(location.scheme))) < location.settle}
    unready = {entry for entry, age in young.items() if age > 0 and location.settle > _LONGEST_PAUSE}
    if doubtful := young.keys() - unready:
        time.sleep(min(location.settle, _LONGEST_PAUSE) - min(young[entry] for entry in doubtful))
        unready |= doubtful - set(source.entries())
    return unready | {entry for entry in entries if source.is_open_for_writing(entry)}


def _age(entry: Entry, now: dt.datetime, is_remote: bool) -> float:
    """0 where it is not known, or the file's time is ahead of this machine's clock."""
    if entry.modified is None:
        return 0
    return max(0, (now - entry.modified).total_seconds() - (_REMOTE_TICK if is_remote else 0))


def _is_selected(feed: Feed, entry: Entry, clock: Clock) -> bool:
    times = {"created": entry.created, "modified": entry.modified, "accessed": entry.accessed}
    facts: dict[str, Any] = {name: time and clock.reading_at(time) for name, time in times.items()}
    facts |= {"size": entry.size, "read_only": entry.read_only}
    for name, fact in facts.items():
        if fact is None and f"file.{name}" in feed.selector.inputs and name not in feed.selector.captures:
            raise LoadError(f'"select" reads file.{name}, which the source does not give for {entry.name}')
    return feed.selector.selects(entry.name, as_of=clock.now, **facts)


def _ordering_captures(feed: Feed) -> list[str]:
    captures = feed.selector.captures
    if key := feed.sequence or feed.order_by:
        return [key] if key in captures else []
    return [name for kind in ("datetime", "date", "time", "int") for name in captures if captures[name] == kind]


def _orders_by_time(feed: Feed) -> bool:
    by_default = feed.order_by is None and feed.pick == "latest"
    return (feed.order_by == "modified" or by_default) and not _ordering_captures(feed)
