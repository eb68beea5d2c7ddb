"""rowcall's rate on each feature's input."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pyarrow as pa

import rowcall
from bench import features
from bench.cases.fixed import BATCHES
from bench.features.feature import Feature
from bench.features.nacha import NACHA
from bench.measure import best_seconds
from bench.peers import THREADS
from bench.session import Session

NACHA_GOAL = 1000  # MB/s; a slower machine needs this share of its rate on `batches`:
SHARE_OF_BATCHES_RATE = 0.4


@dataclass(frozen=True)
class FeatureRates:
    """In MB/s of text."""

    input: str
    title: str
    read: float
    check: float
    beside: dict[str, float]
    check_goal: float | None


def decompress(path: Path, compression: str) -> None:
    buffer = bytearray(1 << 18)
    with pa.input_stream(path, compression=compression) as stream:
        while stream.readinto(buffer):
            pass


def rates(session: Session, feature: Feature) -> FeatureRates:
    made, layout = feature.make(session.folder, session.size // 4), rowcall.Layout(feature.layout)
    read = partial(rowcall.read, made.data, layout, threads=THREADS)
    check = partial(rowcall.check, made.data, layout, threads=1)
    made.require(check())
    made.require(read().report)

    jobs: dict[str, Callable[[], object]] = {"read": read, "check": check}
    sizes, plain = {}, "`check` of `batches`"
    if feature.compression:
        jobs["Decompression alone"] = partial(decompress, made.data, feature.compression)
    if feature is NACHA:
        path = session.file(BATCHES)
        jobs[plain] = partial(rowcall.check, path, rowcall.Layout(BATCHES.layout), threads=1)
        sizes[plain] = path.stat().st_size
    seconds = best_seconds(jobs, session.rounds)
    found = {name: sizes.get(name, made.text_bytes) / seconds[name] / 1e6 for name in jobs}
    goal = min(NACHA_GOAL, SHARE_OF_BATCHES_RATE * found[plain]) if feature is NACHA else None
    return FeatureRates(feature.name, feature.title, found.pop("read"), found.pop("check"), found, goal)


def feature_rates(session: Session) -> Iterator[FeatureRates]:
    return (rates(session, feature) for feature in features.ALL if feature.name in session.features)
