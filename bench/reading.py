"""`rowcall.read` against its peers and the read-and-copy limit."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import polars as pl

import rowcall
from bench import cases
from bench.case import Case
from bench.measure import best_seconds, read_and_copy, require_equal
from bench.peers import THREADS
from bench.session import Session

SMALL_BYTES = 20_000
SMALL_GOAL = 3


@dataclass(frozen=True)
class Race:
    """Rates are in MB/s."""

    input: str
    title: str
    bytes: int
    goal: float
    rowcall: float
    limit: float
    peers: dict[str, float]

    @property
    def best_peer(self) -> str:
        return max(self.peers, key=self.peers.__getitem__)

    @property
    def ratio(self) -> float:
        return self.rowcall / self.peers[self.best_peer]


def race(session: Session, case: Case, size: int, goal: float) -> Race:
    path = session.file(case, size)
    read = partial(rowcall.read, path, rowcall.Layout(case.layout), threads=THREADS)
    peers = {name: peer(case.layout, path) for name, peer in case.peers.items() if session.wants_peer(name)}
    for name, job in peers.items():
        ours = read()
        for table, theirs in job().items():
            mine = pl.DataFrame(ours.rejects).select("line") if table == "rejects" else ours[table]
            require_equal(mine, theirs, f"{case.name}: the table {table} from {name}")
    ours = mine = theirs = None  # Nobody is timed with another's tables in memory.

    size = path.stat().st_size
    jobs = {"rowcall": read, **peers, "limit": partial(read_and_copy, str(path), size, THREADS)}
    rates = {name: size / seconds / 1e6 for name, seconds in best_seconds(jobs, session.rounds).items()}
    return Race(case.name, case.title, size, goal, rates.pop("rowcall"), rates.pop("limit"), rates)


def tuned(session: Session) -> Iterator[Race]:
    return (race(session, case, session.size, case.goal) for case in session.among(cases.TUNED))


def small(session: Session) -> Iterator[Race]:
    return (race(session, case, SMALL_BYTES, SMALL_GOAL) for case in session.among(cases.MAIN))


def shapes(session: Session) -> Iterator[Race]:
    return (race(session, case, session.size, case.goal) for case in session.among(cases.SHAPES))
