"""The time of one run."""

from __future__ import annotations

import datetime as dt


class Clock:
    """`now` is a reading of the wall clock in the job's zone, or with none in the machine's."""

    def __init__(self, zone: dt.tzinfo | None, as_of: dt.date | str | None) -> None:
        self._zone = zone
        self.is_rerun = as_of is not None
        moment = dt.datetime.fromisoformat(as_of) if isinstance(as_of, str) else as_of or utc_now()
        if not isinstance(moment, dt.datetime):
            moment = dt.datetime.combine(moment, dt.time())
        self.now = self.reading_at(moment) if moment.tzinfo else moment

    def reading_at(self, instant: dt.datetime) -> dt.datetime:
        return instant.astimezone(self._zone).replace(tzinfo=None)


def utc_now() -> dt.datetime:
    return dt.datetime.now(dt.timezone.utc)
