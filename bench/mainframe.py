"""EBCDIC records with packed numbers, against the same records as ASCII text."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

import rowcall
from bench.case import SEED, size_name
from bench.draw import COMPANIES, ENGLISH, Draw
from bench.measure import best_seconds, require_equal
from bench.peers import THREADS
from bench.session import Figure, Session

GOAL = 70  # Percent of the records a second.
TEXTS = {"account": 12, "holder": 30, "currency": 3, "memo": 24}  # By width.
NUMBERS = {"serial": (9, 0), "opened": (7, 0), "units": (5, 0), "amount": (11, 2), "balance": (15, 2), "rate": (7, 5)}
ASCII_BYTES = sum(TEXTS.values()) + sum(digits + 1 for digits, _ in NUMBERS.values()) + 1
ROWS_AT_A_TIME = 100_000
TO_EBCDIC = np.frombuffer(bytes(range(256)).decode("latin-1").encode("cp037"), np.uint8)

Bytes = NDArray[np.uint8]  # A row for each record.


def layout(form: str) -> rowcall.Layout:
    fields: list[dict[str, Any]] = [{"name": name, "width": width} for name, width in TEXTS.items()]
    for name, (digits, scale) in NUMBERS.items():
        kind = {"type": "decimal", "scale": scale, "implied": True} if scale else {"type": "int"}
        stored = {"width": digits + 1} if form == "ascii" else {"width": digits // 2 + 1, "storage": "packed"}
        fields.append({"name": name, **kind, **stored})
    keys = {"framing": "lines"} if form == "ascii" else {"framing": form, "encoding": "IBM037"}
    length = sum(field["width"] for field in fields)
    return rowcall.Layout({"format": "fixed", **keys, "length": length, "records": [{"name": "row", "fields": fields}]})


def constant(n: int, *values: int) -> Bytes:
    return np.tile(np.array(values, np.uint8), (n, 1))


def padded(column: pl.Series, width: int) -> Bytes:
    text = column.str.slice(0, width).str.pad_end(width).str.join("").item()
    return np.frombuffer(text.encode(), np.uint8).reshape(-1, width)


def records(draw: Draw, n: int) -> dict[str, Bytes]:
    words = [
        draw.codes(n, 8),
        draw.words(n, COMPANIES, 1, 3),
        draw.pick(n, ["EUR", "USD", "GBP"]),
        draw.words(n, ENGLISH, 0, 4),
    ]
    text = np.hstack([padded(column, width) for column, width in zip(words, TEXTS.values(), strict=True)])
    written, packed = [text], [TO_EBCDIC[text]]
    for count, scale in NUMBERS.values():
        digits = (draw.ints(n, count).to_numpy()[:, None] // 10 ** np.arange(count)[::-1] % 10).astype(np.uint8)
        minus = draw.chance(n, 0.3 if scale == 2 else 0).to_numpy()[:, None]
        written += [np.where(minus, ord("-"), ord("0")).astype(np.uint8), digits + ord("0")]
        halves = np.hstack([digits, np.where(minus, 0xD, 0xC).astype(np.uint8)])
        packed.append(halves[:, ::2] * 16 + halves[:, 1::2])
    fixed = np.hstack(packed)
    described = np.hstack([constant(n, 0, fixed.shape[1] + 4, 0, 0), fixed])
    return {"ascii": np.hstack([*written, constant(n, ord("\n"))]), "length": fixed, "rdw": described}


def write_files(folder: Path, rows: int) -> dict[str, Path]:
    folder.mkdir(parents=True, exist_ok=True)
    draw, paths = Draw(SEED), {form: folder / f"{form}.dat" for form in ("ascii", "length", "rdw")}
    for done in range(0, rows, ROWS_AT_A_TIME):
        for form, data in records(draw, min(ROWS_AT_A_TIME, rows - done)).items():
            with paths[form].open("ab" if done else "wb") as file:
                file.write(data.tobytes())
    return paths


def mainframe(session: Session) -> Iterator[Figure]:
    size = session.size // 2
    rows = size // ASCII_BYTES + 1
    paths = write_files(session.folder / f"mainframe-{size_name(size)}", rows)
    jobs = {form: partial(rowcall.read, path, layout(form), threads=THREADS) for form, path in paths.items()}
    for form in ("length", "rdw"):
        require_equal(jobs["ascii"]()["row"], jobs[form]()["row"], f"EBCDIC by {form}")
    seconds = best_seconds(jobs, session.rounds)
    yield Figure("ASCII lines", "", rows / seconds["ascii"] / 1e6, "million records/s")
    for form, what in (("length", "of fixed length"), ("rdw", "with descriptor words")):
        yield Figure(f"EBCDIC and packed, {what}", "", 100 * seconds["ascii"] / seconds[form], "%", at_least=GOAL)
