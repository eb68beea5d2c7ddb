"""`rowcall.read` against its peers and the read-and-copy limit."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import polars as pl

import rowcall
from bench import cases
from bench.case import Case, Job, Spec
from bench.measure import best_seconds, comparable, read_and_copy, require_equal
from bench.peers import THREADS
from bench.session import Session

SMALL_BYTES = 20_000
SMALL_GOAL = 3
SLOW_FACTOR = 3
SLOW_SECONDS = 1  # Below this, a first read may be slow only because it is the first.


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


def rowcall_job(layout: Spec, path: Path) -> Callable[[], rowcall.Result]:
    return partial(rowcall.read, path, rowcall.Layout(layout), threads=THREADS)


def first_round(case: Case, read: Callable[[], rowcall.Result], peers: Mapping[str, Job]) -> dict[str, float]:
    """Each peer's seconds for one read, whose tables must be rowcall's."""
    result, seconds = read(), {}

    @cache
    def ours(table: str) -> pl.DataFrame:
        return comparable(pl.DataFrame(result.rejects).select("line") if table == "rejects" else result[table])

    for name, job in peers.items():
        start = time.perf_counter()
        tables = job()
        seconds[name] = time.perf_counter() - start
        for table in tables:
            require_equal(ours(table), tables[table], f"{case.name}: the table {table} from {name}")
        del tables
    return seconds


def contenders(seconds: Mapping[str, float]) -> list[str]:
    """The peers that further rounds could make the fastest."""
    return [name for name in seconds if seconds[name] <= max(SLOW_FACTOR * min(seconds.values()), SLOW_SECONDS)]


def race(session: Session, case: Case, size: int, goal: float) -> Race:
    path = session.file(case, size)
    read = rowcall_job(case.layout, path)
    peers = {name: peer(case.layout, path) for name, peer in case.peers.items() if session.wants_peer(name)}
    first = first_round(case, read, peers)
    jobs = {"rowcall": read, **{name: peers[name] for name in contenders(first)}, "limit": read_and_copy(path, THREADS)}
    later = best_seconds(jobs, session.rounds)
    seconds = later | {name: min(first[name], later.get(name, first[name])) for name in peers}
    if size == session.size:
        session.best_peers[case.name] = min(peers, key=seconds.__getitem__, default=None)

    size = path.stat().st_size
    rates = {name: size / best / 1e6 for name, best in seconds.items()}
    return Race(case.name, case.title, size, goal, rates.pop("rowcall"), rates.pop("limit"), rates)


def tuned(session: Session) -> Iterator[Race]:
    return (race(session, case, session.size, case.goal) for case in session.among(cases.TUNED))


def small(session: Session) -> Iterator[Race]:
    return (race(session, case, SMALL_BYTES, SMALL_GOAL) for case in session.among(cases.MAIN))


def shapes(session: Session) -> Iterator[Race]:
    return (race(session, case, session.size // 2, case.goal) for case in session.among(cases.SHAPES))
