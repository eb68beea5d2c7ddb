"""A benchmark case: a layout, a way to make a file of any size for it, and the peers that can read that file."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from bench.draw import Draw

SEED = 2027
PIECE_BYTES = 8_000_000

Spec = dict[str, Any]  # A layout, or a record or field of one.
Tables = Mapping[str, Any]  # By record name: anything that Polars can take as a frame.
Job = Callable[[], Tables]
Peer = Callable[[Spec, Path], Job]  # Does what can be done ahead of time, as loading a layout does for rowcall.
Piece = tuple[str, Mapping[str, int]]  # Whole records, and what they add to the trailer's totals.


@dataclass(frozen=True)
class Case:
    name: str
    title: str
    goal: float  # Times as fast as the fastest peer.
    layout: Spec
    piece: Callable[[Draw, int], Piece]  # Makes so many rows, groups or sets.
    peers: Mapping[str, Peer]
    head: str = ""
    tail: str = ""  # A format string over the totals.

    def write(self, path: Path, size: int, *, repeat: bool = False) -> None:
        """Writes about `size` bytes. With `repeat` one piece is used throughout: quick, but no input to time."""
        encoding = self.layout.get("encoding", "utf-8")
        draw = Draw(SEED)
        totals: Counter[str] = Counter()
        with path.open("w", encoding=encoding, newline="") as file:
            file.write(self.head)
            units, made, misses, text = 1, 0, 0, ""
            while (left := size - file.tell()) > 0 or not made:
                if not repeat or len(text) < PIECE_BYTES / 2:
                    if made:  # Grow slowly, as the size of a unit is only known from those made so far.
                        units = max(1, min(4 * made, min(left, PIECE_BYTES) * made // file.tell()))
                    text, added = self.piece(draw, units)
                if len(text) > left + size / 10 and (misses := misses + 1) < 20:
                    continue  # One large group would take a small file far past its size.
                file.write(text)
                totals.update(added)
                made += units
            file.write(self.tail.format_map(totals))

    def file(self, folder: Path, size: int) -> Path:
        """Gives folder/NAME-SIZE/data.txt, beside its layout.json. It is made again when the generators change."""
        home = folder / f"{self.name}-{size_name(size)}"
        data, stamp = home / "data.txt", home / "generators.sha256"
        digest = _generators_digest()
        if not (stamp.exists() and stamp.read_text() == digest):
            home.mkdir(parents=True, exist_ok=True)
            stamp.unlink(missing_ok=True)
            (home / "layout.json").write_text(json.dumps(self.layout, indent=1))
            self.write(data, size)
            stamp.write_text(digest)
        return data


def _generators_digest() -> str:
    here = Path(__file__).parent
    sources = [here / "case.py", here / "draw.py", *sorted(here.glob("cases/*.py"))]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


def size_name(size: int) -> str:
    unit, name = (10**9, "GB") if size >= 10**9 else (10**6, "MB") if size >= 10**6 else (10**3, "KB")
    return f"{size / unit:.4g}{name}"


def field(name: str, type: str = "text", **keys: Any) -> Spec:
    return {"name": name, "type": type, **({"scale": 2} if type == "decimal" else {}), **keys}


required = partial(field, required=True)
