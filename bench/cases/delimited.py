"""Delimited inputs."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import polars as pl

from bench.case import Case, Peer, Piece, Spec, field, required
from bench.draw import CITIES, COMPANIES, ENGLISH, Draw, vocabulary
from bench.peers import both_engines
from bench.peers import delimited as peers

Columns = Callable[[Draw, int], list[pl.Series]]


def table_case(
    name: str,
    title: str,
    fields: list[Spec],
    columns: Columns,
    *,
    goal: float = 1,
    peers: Mapping[str, Peer] = peers.ALL,
    line_end: str = "\n",
    **keys: object,
) -> Case:
    """One table, `row`, under a header. `keys` are the layout's."""
    layout: Spec = {"format": "delimited", "delimiter": ",", "quote": '"', **keys}
    layout["records"] = [{"name": "row", "header": True, "fields": fields}]
    names = [field["name"] for field in fields if "expr" not in field]

    def piece(draw: Draw, n: int) -> Piece:
        text = pl.DataFrame(dict(zip(names, columns(draw, n), strict=True))).write_csv(
            include_header=False, separator=layout["delimiter"], line_terminator=line_end, datetime_format="%F %T"
        )
        return text, {"rows": n}

    return Case(name, title, goal, layout, piece, peers, head=layout["delimiter"].join(names) + line_end)


SALE_FIELDS = [
    required("id", "int"),
    required("store", "int"),
    required("sku"),
    field("city"),
    required("quantity", "int"),
    field("amount", "decimal"),
    required("sold", "date"),
]


def sales(draw: Draw, n: int, cities: list[str] = CITIES) -> list[pl.Series]:
    city, amount = draw.sparse(draw.pick(n, cities), 0.03), draw.sparse(draw.money(n, negative_share=0.04), 0.1)
    return [draw.serial(n), draw.ints(n, 5), draw.codes(n, 6), city, draw.ints(n, 3), amount, draw.dates(n)]


def with_intro_and_footer(case: Case) -> Case:
    intro = {"name": "intro", "pattern": "Sales extract of {day:%Y-%m-%d}"}
    footer = {"name": "footer", "pattern": "Rows sent: {rows:int}", "checks": ["rows = count(row)"]}
    layout = case.layout | {"structure": "intro row* footer", "records": [intro, *case.layout["records"], footer]}
    return replace(case, layout=layout, head="Sales extract of 2026-03-01\n" + case.head, tail="Rows sent: {rows}\n")


PIPE = with_intro_and_footer(
    table_case("pipe", "Pipe-delimited, with intro and footer", SALE_FIELDS, sales, goal=4, delimiter="|", quote=None)
)

PROSE = [*ENGLISH, "however,", "pallets,", "café", '"urgent"', "noted.", '3/4"', "again.\r\nSee", "today,"]


def tickets(draw: Draw, n: int) -> list[pl.Series]:
    company = draw.words(n, COMPANIES, 1, 3) + draw.pick(n, ["", " plc", ", Inc.", " GmbH", ", S.A."])
    status = draw.pick(n, ["closed", "open", "waiting on carrier", "new"])
    note, minutes = draw.sparse(draw.words(n, PROSE, 1, 30), 0.08), draw.sparse(draw.ints(n, 4), 0.2)
    return [draw.serial(n), draw.timestamps(n), company, status, note, minutes]


QUOTED = table_case(
    "quoted",
    "CSV with quoted text and line breaks",
    [
        required("id", "int"),
        required("opened", "datetime"),
        required("company"),
        required("status"),
        field("note"),
        field("minutes", "int"),
    ],
    tickets,
    goal=4,
    line_end="\r\n",
    multiline=True,
)


def readings(draw: Draw, n: int) -> list[pl.Series]:
    """Six columns of rounded measurements, and two of computed values at full precision, some with an exponent."""
    rounded = [draw.floats(n, *places) for places in [(1, 2), (1, 4), (2, 6), (5, 7), (0, 9), (3, 3)]]
    computed = [pl.Series(draw.rng.random(n)), pl.Series(draw.rng.lognormal(-4, 5, n))]
    return [draw.sparse(column, 0.02) for column in rounded + computed]


FLOATS = table_case("floats", "CSV of floats", [field(f"x{i}", "float") for i in range(8)], readings, goal=3)

WIDE_KINDS: list[tuple[str, Callable[[Draw, int], pl.Series]]] = [
    ("int", lambda draw, n: draw.ints(n, 6)),
    ("text", lambda draw, n: draw.pick(n, CITIES)),
    ("float", lambda draw, n: draw.floats(n, 1, 4)),
    ("decimal", Draw.money),
    ("date", Draw.dates),
] * 100

NOT_ASCII = vocabulary("Москва 東京 Αθήνα 서울 Київ 北京市 القاهرة Θεσσαλονίκη दिल्ली กรุงเทพ 部品 склад 倉庫 доставка")

# Each as the layout and DuckDB spell it, and as Polars does.
sku, city, quantity, amount = pl.col("sku"), pl.col("city"), pl.col("quantity"), pl.col("amount")
DERIVED = {
    "total": ("amount * quantity", amount * quantity),
    "paid": ("coalesce(amount, 0)", amount.fill_null(0)),
    "size": ("abs(amount)", amount.abs()),
    "refund": ("amount < 0", amount < 0),
    "shard": ("id % 16", pl.col("id") % 16),
    "cartons": ("quantity / 8", quantity / 8),
    "place": ("upper(city)", city.str.to_uppercase()),
    "family": ("substr(sku, 1, 2)", sku.str.head(2)),
    "plain_sku": ("replace(sku, '-', '')", sku.str.replace_all("-", "", literal=True)),
    "tag": ("city || ':' || sku", pl.concat_str(city, sku, separator=":")),
    "letters": ("length(city)", city.str.len_chars()),
    "band": (
        "case when quantity < 10 then 'single' when quantity < 100 then 'box' else 'pallet' end",
        pl.when(quantity < 10)
        .then(pl.lit("single"))
        .when(quantity < 100)
        .then(pl.lit("box"))
        .otherwise(pl.lit("pallet")),
    ),
}


def damaged_sales(draw: Draw, n: int) -> list[pl.Series]:
    """One row in ten has a quantity or a date that cannot be read."""
    columns = sales(draw, n)
    for index, wrong in [(4, ["n/a", "12 pcs", "1O"]), (6, ["2025-02-30", "unknown", "2024-13-01"])]:
        columns[index] = draw.pick(n, wrong).zip_with(draw.chance(n, 0.0513), columns[index].cast(pl.String))
    return columns


SHAPES = [
    table_case(
        "500-columns",
        "500 columns",
        [field(f"c{i}", kind) for i, (kind, _) in enumerate(WIDE_KINDS)],
        lambda draw, n: [draw.sparse(column(draw, n), 0.1) for _, column in WIDE_KINDS],
    ),
    table_case(
        "2-columns",
        "2 columns",
        [required("id", "int"), field("count", "int")],
        lambda draw, n: [draw.ints(n, 7), draw.sparse(draw.ints(n, 3), 0.05)],
    ),
    table_case(
        "long-fields",
        "100 KB fields",
        [required("id", "int"), field("document")],
        lambda draw, n: [draw.serial(n), draw.words(n, PROSE, 8_000, 25_000)],
        line_end="\r\n",
        multiline=True,
    ),
    table_case(
        "not-ascii",
        "All text outside ASCII",
        [required("id", "int"), field("place"), field("note")],
        lambda draw, n: [draw.serial(n), draw.pick(n, NOT_ASCII), draw.sparse(draw.words(n, NOT_ASCII, 1, 9), 0.05)],
    ),
    table_case("utf-16", "UTF-16", SALE_FIELDS, sales, encoding="utf-16"),
    table_case(
        "windows-1252",
        "Windows-1252",
        SALE_FIELDS,
        partial(sales, cities=[*CITIES, "L’Aquila", "Œuilly"]),
        encoding="windows-1252",
        peers={**both_engines(peers.polars), "pyarrow": peers.arrow},  # DuckDB needs an extension for this encoding.
    ),
    table_case(
        "rejects",
        "10% rejects",
        SALE_FIELDS,
        damaged_sales,
        max_rejects="unlimited",
        peers={**both_engines(peers.polars_with_rejects), "duckdb": peers.duckdb_with_rejects},
    ),
    table_case(
        "derived",
        f"{len(DERIVED)} derived columns",
        SALE_FIELDS + [{"name": name, "expr": sql} for name, (sql, _) in DERIVED.items()],
        sales,
        peers={
            **both_engines(partial(peers.polars, derived=[expr.alias(name) for name, (_, expr) in DERIVED.items()])),
            "duckdb": peers.duckdb,
        },
    ),
]
