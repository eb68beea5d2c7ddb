"""One feature at a time, each added to the data of a main input."""

from collections.abc import Callable

import numpy as np
import polars as pl

from bench.case import Spec, required
from bench.cases import fixed, keyvalue
from bench.cases.delimited import SALE_FIELDS, sales
from bench.draw import COMPANIES, ENGLISH
from bench.features.feature import Feature, Writer

ROWS = 5000  # In one piece of a file.
NAMES = [field["name"] for field in SALE_FIELDS]

Change = Callable[[Writer, pl.DataFrame], pl.DataFrame]


def sales_feature(
    name: str,
    title: str,
    change: Change = lambda out, rows: rows,
    *,
    fields: list[Spec] = SALE_FIELDS,
    compression: str | None = None,
    **keys: object,
) -> Feature:
    """`change` takes and gives the values as text, and may add a column `above` of whole lines. Nulls are empty."""
    layout: Spec = {"format": "delimited", "delimiter": "|", **keys}
    layout["records"] = [{"name": "row", "header": True, "fields": fields}]

    def write(out: Writer) -> None:
        out.put(layout["delimiter"].join(NAMES) + "\n")
        while out.has_room:
            rows = pl.DataFrame(dict(zip(NAMES, sales(out.draw, ROWS), strict=True))).cast(pl.String)
            rows = change(out, rows.with_columns(above=pl.lit(""))).fill_null("")
            lines = pl.col("above") + pl.concat_str(NAMES, separator=layout["delimiter"]) + "\n"
            out.put(rows.select(lines.str.join()).item(), row=ROWS)

    return Feature(name, title, layout, write, compression)


def with_comments(out: Writer, rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(above=out.draw.sparse("# " + out.draw.words(ROWS, ENGLISH, 2, 9) + "\n", 0.95))


def with_bad_values(out: Writer, rows: pl.DataFrame) -> pl.DataFrame:
    bad = out.draw.chance(ROWS, 0.05)
    out.warnings["value"] += int(bad.sum())
    return rows.with_columns(amount=out.draw.pick(ROWS, ["n/a", "12 EUR", "1O.50"]).zip_with(bad, rows["amount"]))


def as_people_spell(out: Writer, rows: pl.DataFrame) -> pl.DataFrame:
    """Such as `(1,234.50)`, `+12` and `5 Mar 2024`."""
    amount = pl.col("amount").str.replace(r"(\d)(\d{3}\.)", "${1},${2}").str.replace("^-(.*)", "(${1})")
    sold = pl.col("sold").str.to_date().dt.to_string("%-d %b %Y")
    return rows.with_columns(amount, sold, quantity="+" + pl.col("quantity"))


def sets_feature(name: str, title: str, before: str, after: str, **keys: str) -> Feature:
    def write(out: Writer) -> None:
        while out.has_room:
            sets = keyvalue.sets(out.draw, ROWS // 5)[0].split("\n\n")[:-1]
            text = "".join(f"{before}{pairs}\n{after}" for pairs in sets)
            metrics = sum(text.count(f"\n{key} = ") - text.count(f"\n{key} = 0\n") for key in keyvalue.METRICS)
            out.put(text, run=len(sets), metric=metrics)

    return Feature(name, title, keyvalue.SETS.layout | keys, write)


def unbroken_batches(out: Writer) -> None:
    case, totals = fixed.BATCHES, {"batches": 0, "entries": 0, "cents": 0}
    out.put(case.head[:-1], file_start=1)
    while out.has_room:
        text, added = case.piece(out.draw, ROWS // 50)
        totals = {name: total + added[name] for name, total in totals.items()}
        counts = {"batch": added["batches"], "batch_end": added["batches"], "entry": added["entries"]}
        out.put(text.replace("\n", ""), **counts, note=text.count("\n7"))
    out.put(case.tail.format_map(totals)[:-1], file_end=1)


def ragged(out: Writer) -> None:
    while out.has_room:
        ids, skus = out.draw.serial(ROWS), out.draw.codes(ROWS, 8)
        notes = out.draw.sparse(out.draw.words(ROWS, ENGLISH, 1, 9), 0.3)
        lines = fixed.lines(ITEM, ids, skus, out.draw.money(ROWS), out.draw.dates(ROWS), notes)
        out.put((lines.str.strip_chars_end() + "\n").str.join().item(), item=ROWS)


ITEM = fixed.record(
    "item",
    "I",
    required("id", "int", width=10),
    required("sku", width=12),
    fixed.money("amount", width=10),
    fixed.day("day"),
    {"name": "note", "type": "text", "width": 53},
)
OWNERS = [
    fixed.record(name, name[0].upper(), required("id", "int", width=10), required("company", width=30))
    for name in ("order", "return")
]


def several_parents(out: Writer) -> None:
    draw, n = out.draw, ROWS // 5
    while out.has_room:
        is_return, owners = draw.chance(n, 0.2).to_numpy(), np.arange(n).repeat(draw.rng.geometric(0.25, n))
        places, rows = [(~is_return).nonzero()[0], is_return.nonzero()[0]], len(owners)
        heads = [
            (fixed.lines(spec, draw.serial(len(at)), draw.words(len(at), COMPANIES, 1, 3)), at)
            for spec, at in zip(OWNERS, places, strict=True)
        ]
        values = [draw.serial(rows), draw.codes(rows, 8), draw.money(rows), draw.dates(rows)]
        items = fixed.lines(ITEM, *values, draw.words(rows, ENGLISH, 1, 9))
        out.put(fixed.merged(*heads, (items, owners)), item=rows, order=len(places[0]), **{"return": len(places[1])})


FEATURES = [
    sets_feature("set-separator", "`keyvalue`, with a line between sets", "", "%%\n", set_separator="%%"),
    sets_feature(
        "set-start-end", "`keyvalue`, with a start and an end", "BEGIN\n", "END\n", set_start="BEGIN", set_end="END"
    ),
    Feature(
        "parents",
        "Items under either of two parents",
        {"format": "fixed", "records": [*OWNERS, ITEM | {"parent": ["order", "return"]}]},
        several_parents,
    ),
    Feature(
        "ragged",
        "94 columns, less the blanks at the end",
        {"format": "fixed", "length": 94, "ragged": True, "records": [ITEM]},
        ragged,
    ),
    Feature("no-line-ends", "`batches`, with no line ends", fixed.BATCHES.layout, unbroken_batches),
    sales_feature("plain", "The rows of `pipe`, which those below vary"),
    sales_feature("comments", "A comment above 5% of the rows", with_comments, comment="#"),
    sales_feature("long-delimiter", "A delimiter of three characters", delimiter="~|~"),
    sales_feature(
        "on-error",
        "5% of amounts are bad, and become null",
        with_bad_values,
        fields=[field | {"on_error": "null"} if field["name"] == "amount" else field for field in SALE_FIELDS],
    ),
    sales_feature("spellings", "Every row like `+12`, `(1,234.50)` and `5 Mar 2024`", as_people_spell),
    sales_feature("gzip", "Compressed with gzip", compression="gzip"),
    sales_feature("zstd", "Compressed with zstd", compression="zstd"),
]
