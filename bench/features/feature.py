"""A feature's input: a layout, and a generator that counts the rows that a reader must find."""

import gzip
import hashlib
import json
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import TextIO

import pyarrow as pa

import rowcall
from bench.case import SEED, Spec, size_name
from bench.draw import Draw

# At the levels that their commands use by default.
COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "gzip": lambda text: gzip.compress(text, 6, mtime=0),
    "zstd": lambda text: pa.Codec("zstd", 3).compress(text, asbytes=True),
}


class Writer:
    """A file in the making, with seeded values for it: `draw` gives columns, and `rng` one at a time."""

    def __init__(self, file: TextIO, size: int) -> None:
        self.draw, self.rng = Draw(SEED), random.Random(SEED)
        self.kept: Counter[str] = Counter()
        self.warnings: Counter[str] = Counter()
        self._file, self._left = file, size

    @property
    def has_room(self) -> bool:
        return self._left > 0

    def put(self, text: str, **kept: int) -> None:
        """Writes text that gives each named table so many rows."""
        self._left -= self._file.write(text)
        self.kept.update(kept)

    def words(self, choices: Sequence[str], fewest: int, most: int) -> str:
        return " ".join(self.rng.choices(choices, k=self.rng.randint(fewest, most)))

    def cents(self) -> int:
        return min(int(self.rng.lognormvariate(9.5, 2)) + 1, 99_999_999)

    def few(self, most: int) -> int:
        """Mostly some twenty, and now and then hundreds."""
        return min(int(self.rng.lognormvariate(3, 1.1)) + 1, most)

    def day(self) -> date:
        return date(2015, 1, 1) + timedelta(self.rng.randrange(4000))


@dataclass(frozen=True)
class Made:
    data: Path
    text_bytes: int
    kept: dict[str, int]
    warnings: dict[str, int]

    def require(self, report: rowcall.Report) -> None:
        kept = {name: counts.kept for name, counts in report.records.items() if counts.kept}
        found = (report.ok, report.rejected, kept, dict(report.problem_counts))
        if found != (expected := (True, 0, self.kept, self.warnings)):
            raise SystemExit(f"{self.data}: expected (ok, rejects, rows, problems) {expected}, found {found}\n{report}")


@dataclass(frozen=True)
class Feature:
    name: str
    title: str
    layout: Spec | str
    write: Callable[[Writer], None]
    compression: str | None = None

    def make(self, folder: Path, size: int) -> Made:
        """Leaves folder/NAME-SIZE/data.txt beside its layout.json. It is made again when the generators change."""
        home = folder / f"{self.name}-{size_name(size)}"
        data, stamp, digest = home / "data.txt", home / "made.json", _generators_digest()
        if not (stamp.exists() and json.loads(stamp.read_text())[0] == digest):
            home.mkdir(parents=True, exist_ok=True)
            stamp.unlink(missing_ok=True)
            with data.open("w", encoding="utf-8", newline="") as file:
                self.write(out := Writer(file, size))
            text_bytes = data.stat().st_size
            if self.compression:
                data.write_bytes(COMPRESSORS[self.compression](data.read_bytes()))
            stamp.write_text(json.dumps([digest, text_bytes, +out.kept, +out.warnings]))
        spec = self.layout
        if isinstance(spec, str):
            spec = rowcall.builtin_layouts()[spec.removeprefix("builtin:")]
        (home / "layout.json").write_text(json.dumps(spec, indent=1))
        return Made(data, *json.loads(stamp.read_text())[1:])


def _generators_digest() -> str:
    bench = Path(__file__).parent.parent
    sources = [bench / "draw.py", *sorted(bench.glob("cases/*.py")), *sorted(bench.glob("features/*.py"))]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
