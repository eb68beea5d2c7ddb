"""Takes files in: those given together are committed together, or not at all. Then they are put away."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import rowcall

from ._audit import Audit, Past
from ._clock import Clock
from ._errors import NOT_OK, StillWriting, Unreadable
from ._feed import Feed
from ._journal import Attempt, Journal
from ._loading import read_into
from ._local_file import LocalFile
from ._mover import Mover
from ._shelf import shelve
from ._sources.base import Entry, Source
from ._tables import empty_tables

_HELD = "another file of its run failed; send that one again, or touch this one to load it without"


@dataclass(frozen=True)
class Workplace:
    """What all feeds of one run share."""

    audit: Audit
    journal: Journal
    mover: Mover
    clock: Clock
    own_files: frozenset[Path]  # The job's, which no feed may take for data.
    scratch: Path
    dry: bool
    progress: bool


@dataclass(eq=False)
class _Fetched:
    attempt: Attempt
    entry: Entry
    file: LocalFile


class _Refused(rowcall.Error):
    """The file may be sound, but the feed's history forbids it."""

    def __init__(self, status: str, message: str) -> None:
        super().__init__(message)
        self.status = status


class Intake:
    def __init__(self, feed: Feed, place: Workplace) -> None:
        self._feed, self._place, self._journal = feed, place, place.journal
        self.last_number: int | None = None  # Taken in this run, which a dry run does not find in the audit.

    def accepted(self) -> list[Past]:
        return [past for past in self._place.audit.history(self._feed.name) if past.status == self._feed.success]

    def take(self, source: Source, entries: Sequence[Entry], number: int | None = None) -> str:
        """Gives "taken", "waiting" or "failed"."""
        attempts = [Attempt(self._feed.name, source.key, entry, number) for entry in entries]
        fetched: list[_Fetched] = []
        self._at = attempts[0]  # The one to blame.
        try:
            for self._at, entry in zip(attempts, entries, strict=True):
                self._at.file = source.fetch(entry, self._place.scratch)
                fetched.append(_Fetched(self._at, entry, self._at.file))
            new = self._commit(fetched)
        except Exception as error:
            return self._give_up(source, attempts, error)
        else:
            self.last_number = number
            for item in fetched:
                self._finish(source, item, item in new)
            return "taken"
        finally:
            for item in fetched:
                source.discard(item.file)

    def _commit(self, fetched: list[_Fetched]) -> list[_Fetched]:
        feed, place = self._feed, self._place
        if not self._new_among(fetched):  # Most runs of a poll end here, with no lock and no write.
            return []
        with place.audit.transaction() as transaction:
            new = self._new_among(fetched)  # Another run may have been first.
            if new and feed.mode == "replace" and not place.dry:
                empty_tables(transaction.database, list(feed.tables.values()))
            for item in new:
                self._at = item.attempt
                item.attempt.load_id = transaction.new_load_id()
                read_into(transaction, feed, item.attempt, item.file, place.clock.now, place.progress)
                if feed.layout is None and feed.archive and not place.dry:
                    shelve(item.file, feed.archive, may_link=False)
                self._journal.write(transaction, item.attempt, feed.success)
        return new

    def _new_among(self, fetched: list[_Fetched]) -> list[_Fetched]:
        accepted = self.accepted()
        new = [item for item in fetched if not self._is_known(item, accepted)]
        if new:
            self._at = new[0].attempt
            self._refuse_a_passed_number(new[0].attempt.number, accepted)
            self._refuse_the_rest_of_a_failed_set(new)
        return self._with_their_set(new, fetched, accepted) if new and self._feed.mode == "replace" else new

    def _with_their_set(self, new: list[_Fetched], fetched: list[_Fetched], accepted: list[Past]) -> list[_Fetched]:
        """A day's files are one set, however they came. So are the files in the table, when one of them changes."""
        if self._feed.is_daily:
            return fetched
        in_table = {past.file_name for past in accepted if past.commit_id == accepted[-1].commit_id}
        if not any(item.attempt.file_name in in_table for item in new):
            return new
        return [item for item in fetched if item in new or item.attempt.file_name in in_table]

    def _is_known(self, item: _Fetched, accepted: list[Past]) -> bool:
        namesakes = [past for past in accepted if past.file_name == item.attempt.file_name]
        if self._feed.location.has_sequence:
            namesakes = [past for past in namesakes if past.sequence_number == item.attempt.number]
        same = [past for past in namesakes if past.hash == item.file.hash]
        if not same or self._feed.mode != "replace" or same[-1].commit_id == accepted[-1].commit_id:
            return bool(same)
        # Its rows were replaced since. They are wanted back if its day is rerun, or its name has that content again.
        return same[-1] is namesakes[-1] and not (self._place.clock.is_rerun and self._feed.is_daily)

    def _refuse_a_passed_number(self, number: int | None, accepted: list[Past]) -> None:
        last = max((past.sequence_number for past in accepted if past.sequence_number is not None), default=None)
        if number is not None and last is not None and number <= last:
            raise _Refused("failed", f"it is new, but its number is {number} and the sequence has reached {last}")

    def _refuse_the_rest_of_a_failed_set(self, new: list[_Fetched]) -> None:
        """Once the bad file is in quarantine, the good ones would pass, and replace the table with part of the set."""
        if self._feed.quarantine is None:
            return
        history = self._place.audit.history(self._feed.name)
        held = {(past.file_name, past.hash, past.file_modified_micros) for past in history if past.status == "held"}
        if held and all((item.attempt.file_name, item.file.hash, item.entry.modified_micros) in held for item in new):
            raise _Refused("held", _HELD)

    def _finish(self, source: Source, item: _Fetched, is_new: bool) -> None:
        attempt, mover = item.attempt, self._place.mover
        folder = None if self._feed.layout is None else self._feed.archive
        if not is_new:
            leaves = mover.removes(self._feed, folder) and not mover.is_shared(self._feed, source, item.entry)
            self._journal.note(attempt, "duplicate", audited=leaves)
        elif self._place.dry:
            attempt.load_id = None
            self._journal.add(attempt, "ready")
        else:
            self._journal.add(attempt, self._feed.success)
        mover.put_away(self._feed, source, item.entry, item.file, folder)

    def _give_up(self, source: Source, attempts: list[Attempt], error: Exception) -> str:
        blamed, feed = self._at, self._feed
        status = error.status if isinstance(error, _Refused) else "failed"
        is_bad_file = isinstance(error, rowcall.InvalidFile | Unreadable | _Refused)
        # First, so that a kill cannot leave the bad file gone and the others not yet held.
        for other in attempts:
            if other is not blamed and is_bad_file:
                self._journal.note(other, "held", _HELD, NOT_OK)
            elif other is not blamed:
                self._journal.note(other, "waiting", f"it goes in together with {blamed.file_name}")
        if isinstance(error, StillWriting):
            self._journal.note(blamed, "waiting", str(error))
            return "waiting"
        if isinstance(error, _Refused):
            self._journal.note(blamed, status, str(error), NOT_OK)
        else:
            self._journal.fail(blamed, error)
        if is_bad_file and status == "failed" and feed.quarantine and blamed.entry and blamed.file:
            self._place.mover.put_away(feed, source, blamed.entry, blamed.file, feed.quarantine)
        return "failed"
