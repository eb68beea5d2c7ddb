"""What one run of the benchmarks was asked for, and where it finds things."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from bench.case import Case

ROOT = Path(__file__).parent.parent


def library(peer: str) -> str:
    """A peer's name is its library's, and then perhaps that of a variant."""
    return peer.split()[0]


def compiler(build: Path) -> dict[str, str]:
    """The `path`, `id` and `version` of the one that CMake used."""
    return dict(json.loads((build / "compiler.json").read_text()))


@dataclass(frozen=True)
class Session:
    build: Path
    size: int
    rounds: int
    cases: list[Case]
    peers: list[str] | None  # None for all.
    features: list[str] = field(default_factory=list)
    best_peers: dict[str, str | None] = field(default_factory=dict)  # By input, as the races at full size find them.

    @property
    def folder(self) -> Path:
        return self.build / "bench"

    def file(self, case: Case, size: int | None = None) -> Path:
        return case.file(self.folder, size or self.size)

    def among(self, cases: list[Case]) -> list[Case]:
        return [case for case in cases if case in self.cases]

    def wants_peer(self, name: str) -> bool:
        return self.peers is None or library(name) in self.peers


@dataclass(frozen=True)
class Figure:
    """One measurement, with its goal where it has one."""

    what: str
    input: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
