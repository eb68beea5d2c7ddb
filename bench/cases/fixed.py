"""Fixed-width inputs."""

from functools import partial

import numpy as np
import polars as pl

from bench.case import Case, Piece, Spec, field, required
from bench.draw import CITIES, COMPANIES, ENGLISH, SPANISH, Draw
from bench.peers import fixed as peers

money = partial(required, type="decimal", implied=True)
day = partial(field, type="date", width=8, format="%Y%m%d")


def record(name: str, tag: str, *fields: Spec, **keys: object) -> Spec:
    return {"name": name, **keys, "fields": [{"is": tag}, *fields]}


def cell(spec: Spec) -> pl.Expr:
    """A field as the file holds it: ints and decimals zero-filled, text to the left, and nulls blank."""
    if "name" not in spec:
        return pl.lit(spec["is"] if "is" in spec else " " * spec["width"])
    value, width = pl.col(spec["name"]), spec["width"]
    if spec["type"] == "date":
        value = value.dt.to_string(spec["format"])
    elif spec["type"] == "float":
        value = value.cast(pl.String).str.pad_start(width)
    elif spec["type"] != "text":
        value = value.to_physical().cast(pl.String).str.zfill(width)
    else:
        value = value.str.head(width)
    return value.fill_null("").str.pad_end(width)


def lines(spec: Spec, *columns: pl.Series) -> pl.Series:
    """The records' text, from one column for each named field."""
    names = [field["name"] for field in spec["fields"] if "name" in field]
    frame = pl.DataFrame(dict(zip(names, columns, strict=True)))
    return frame.select(pl.concat_str(*map(cell, spec["fields"]), pl.lit("\n"))).to_series()


def merged(*parts: tuple[pl.Series, np.ndarray]) -> str:
    """Lines in the order of their places. Of those with the same place, the earlier part's come first."""
    order = np.concatenate([places for _, places in parts]).argsort(kind="stable")
    return pl.concat([text.alias("line") for text, _ in parts]).gather(order).str.join().item()


BATCH = record(
    "batch",
    "5",
    required("service", "int", width=3),
    required("company", width=16),
    field("memo", width=20),
    required("company_id", width=10),
    required("kind", width=3),
    required("purpose", width=10),
    day("effective", required=True),
    {"width": 16},
    required("number", "int", width=7),
)
ENTRY = record(
    "entry",
    "6",
    required("code", "int", width=2),
    required("routing", "int", width=9),
    required("account", width=17),
    money("amount", width=10),
    field("reference", width=15),
    required("payee", width=22),
    {"width": 3},
    required("trace", "int", width=15),
    parent="batch",
)
NOTE = record("note", "7", {"width": 2}, required("text", width=80), required("trace", "int", width=11), parent="batch")
BATCH_END = record(
    "batch_end",
    "8",
    {"width": 3},
    required("records", "int", width=6),
    required("hash", "int", width=14),
    money("total", width=14),
    {"width": 56},
    parent="batch",
    checks=["records = count(entry) + count(note)", "hash = sum(entry.routing)", "total = sum(entry.amount)"],
)
FILE_END = record(
    "file_end",
    "9",
    required("batches", "int", width=8),
    required("entries", "int", width=10),
    money("total", width=18),
    {"width": 57},
    checks=["batches = count(batch)", "entries = count(entry)", "total = sum(entry.amount)"],
)


def batches(draw: Draw, n: int) -> Piece:
    """Most batches are small and a few are large: about 35 entries on average. One entry in seven has a note."""
    sizes = draw.rng.lognormal(3, 1.1, n).clip(1, 2000).astype(np.int64)
    firsts, rows = sizes.cumsum() - sizes, int(sizes.sum())
    routing, amount, trace = draw.between(rows, 10_000_000, 329_999_999), draw.money(rows), draw.serial(rows)
    has_note = draw.chance(rows, 0.15).to_numpy()
    noted = has_note.nonzero()[0]

    def per_batch(column: np.ndarray) -> pl.Series:
        return pl.Series(np.add.reduceat(column.astype(np.int64), firsts))

    cents = amount.to_physical().cast(pl.Int64).to_numpy()
    starts = lines(
        BATCH,
        draw.between(n, 200, 225),
        draw.words(n, COMPANIES, 1, 3),
        draw.sparse(draw.words(n, ENGLISH, 1, 3), 0.5),
        draw.codes(n, 6),
        draw.pick(n, ["PPD", "CCD", "WEB"]),
        draw.pick(n, ["INVOICE", "RENT", "UTILITIES", "FEE"]),
        draw.dates(n),
        draw.ints(n, 7),
    )
    entries = lines(
        ENTRY,
        draw.between(rows, 22, 37),
        routing,
        (draw.ints(rows, 14) + 10_000).cast(pl.String),
        amount,
        draw.sparse(draw.codes(rows, 10), 0.25),
        draw.words(rows, COMPANIES, 1, 3),
        trace + 91_000_010_000_000,
    )
    notes = lines(NOTE, draw.words(rows, ENGLISH, 2, 12).gather(noted), trace.gather(noted))
    ends = lines(BATCH_END, per_batch(has_note + 1), per_batch(routing.to_numpy()), per_batch(cents))
    text = merged((starts, firsts), (entries, np.arange(rows)), (notes, noted), (ends, firsts + sizes - 1))
    return text, {"batches": n, "entries": rows, "cents": int(cents.sum())}


BATCHES = Case(
    "batches",
    "94-column batches with control totals",
    10,
    {
        "format": "fixed",
        "length": 94,
        "structure": "file_start (batch (entry note?)+ batch_end)+ file_end",
        "records": [record("file_start", "1", required("origin", width=93)), BATCH, ENTRY, NOTE, BATCH_END, FILE_END],
    },
    batches,
    peers.SLICERS,
    head="1Harbour Clearing".ljust(94) + "\n",
    tail="9{batches:08}{entries:010}{cents:018}" + " " * 57 + "\n",
)

ORDER = record(
    "order",
    "OH",
    required("id", "int", width=12),
    required("reference", width=20),
    required("company", width=120),
    required("street", width=160),
    field("building", width=80),
    required("city", width=60),
    field("phone", width=30),
    {"width": 190},
    field("instructions", width=300),
    required("service", width=9),
    day("ordered", required=True),
    day("delivery"),
    money("total", width=12),
    {"width": 130},
    length=1141,
)
DETAIL = record(
    "detail",
    "OD",
    required("order_id", "int", width=12),
    required("sku", width=16),
    required("description", width=60),
    required("quantity", "int", width=6),
    money("price", width=10),
    length=106,
)


def orders(draw: Draw, n: int) -> Piece:
    ids = draw.serial(n)
    owners = np.arange(n).repeat(draw.rng.geometric(0.35, n))
    rows = len(owners)
    heads = lines(
        ORDER,
        ids,
        draw.codes(n, 9),
        draw.words(n, [*COMPANIES, "Ibérica", "Compañía", "Fundición", "Logística"], 2, 5),
        draw.words(n, SPANISH, 3, 9),
        draw.sparse(draw.words(n, SPANISH, 1, 5), 0.5),
        draw.pick(n, CITIES),
        draw.sparse("+34 " + draw.between(n, 600_000_000, 999_999_999).cast(pl.String), 0.15),
        draw.sparse(draw.words(n, SPANISH, 2, 40), 0.35),
        draw.pick(n, ["ESTÁNDAR", "24H", "RECOGIDA"]),
        draw.dates(n),
        draw.sparse(draw.dates(n), 0.2),
        draw.money(n),
    )
    description = draw.words(rows, SPANISH, 1, 7)
    details = lines(DETAIL, ids.gather(owners), draw.codes(rows, 8), description, draw.ints(rows, 3), draw.money(rows))
    return merged((heads, np.arange(n)), (details, owners)), {}


ORDERS = Case(
    "orders",
    "1,141-character UTF-8 records",
    10,
    {"format": "fixed", "records": [ORDER, DETAIL]},
    orders,
    peers.SLICERS,
)

# Only what both fixed-width packages can read: positions in bytes, and text, ints and floats.
STOCK = {
    "name": "stock",
    "fields": [
        required("id", "int", width=10),
        required("sku", width=12),
        required("supplier", width=28),
        required("depot", "int", width=5),
        field("on_hand", "int", width=7),
        required("weight", "float", width=12),
        field("cost", "float", width=10),
    ],
}


def stock(draw: Draw, n: int) -> Piece:
    names = [draw.serial(n), draw.codes(n, 8), draw.words(n, COMPANIES, 1, 3), draw.ints(n, 4)]
    figures = [draw.sparse(draw.ints(n, 6), 0.1), draw.floats(n, 1, 4).abs(), draw.sparse(draw.floats(n, 2, 2), 0.1)]
    return lines(STOCK, *names, *figures).str.join().item(), {}


SINGLE = Case(
    "single",
    "One fixed record type",
    2,
    {"format": "fixed", "length": 84, "records": [STOCK]},
    stock,
    {"ffwf": peers.ffwf, "fixedwidthparser": peers.fixedwidthparser},
)

EVENTS = [
    record(
        f"event_{kind}",
        f"E{kind:02}",
        required("id", "int", width=9 + kind % 3),
        required("text", width=10 + kind % 7 * 6),
        money("amount", width=8 + kind % 5),
        day("day"),
    )
    for kind in range(50)
]


def events(draw: Draw, n: int) -> Piece:
    kinds = draw.rng.integers(0, len(EVENTS), n)
    columns = [draw.serial(n), draw.words(n, ENGLISH, 1, 6), draw.money(n), draw.sparse(draw.dates(n), 0.1)]
    places = [(kinds == kind).nonzero()[0] for kind in range(len(EVENTS))]
    parts = [
        (lines(spec, *(column.gather(at) for column in columns)), at) for spec, at in zip(EVENTS, places, strict=True)
    ]
    return merged(*parts), {}


MANY_TYPES = Case(
    "50-types", "50 record types, interleaved", 1, {"format": "fixed", "records": EVENTS}, events, peers.SLICERS
)
