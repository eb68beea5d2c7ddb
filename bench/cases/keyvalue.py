"""Key=value input: test runs, with some keys for the columns of one table and the rest for the rows of another."""

import polars as pl

from bench.case import Case, Piece, field, required
from bench.draw import CITIES, ENGLISH, Draw
from bench.peers import both_engines
from bench.peers import keyvalue as peers

CLOCK = "%Y/%m/%d %H:%M:%S"
RUN_FIELDS = [
    required("id", "int", key="Run.Id"),
    required("suite", key="Suite.Name"),
    required("started", "datetime", key="Run.Started", format=CLOCK),
    field("ended", "datetime", key="Run.Ended", format=CLOCK),
    required("result", key="Run.Result"),
    field("error", key="Error.Message"),
    required("probe", key="Probe.Code"),
    field("region", key="Probe.Region"),
    field("server", key="Server", default="main"),
    field("cost", "decimal", key="Run.Cost"),
]
METRICS = [
    f"{layer}.{measure}"
    for layer in ("Dns", "Tcp.Connect", "Http", "Radio.Uplink")
    for measure in ("Ms", "Retries", "Bytes.Sent", "Jitter", "PacketLossPercent")
]


def sets(draw: Draw, n: int) -> Piece:
    """A key without a value is left out, so hardly two sets have the same keys."""
    claimed = [
        draw.serial(n),
        draw.words(n, ENGLISH, 1, 4),
        draw.timestamps(n).dt.to_string(CLOCK),
        draw.sparse(draw.timestamps(n).dt.to_string(CLOCK), 0.05),
        draw.pick(n, ["Passed", "Failed", "Inconclusive"]),
        draw.sparse(draw.words(n, ENGLISH, 3, 12), 0.75),
        draw.codes(n, 7),
        draw.sparse(draw.pick(n, CITIES), 0.1),
        draw.sparse(draw.codes(n, 2), 0.5),
        draw.sparse(draw.money(n), 0.3),
    ]
    values = dict(zip([field["key"] for field in RUN_FIELDS], claimed, strict=True))
    for index, key in enumerate(METRICS):
        reading = draw.floats(n, 1, 3).abs() if index % 5 > 2 else draw.ints(n, 1 + index % 6) - 1
        values[key] = draw.sparse(reading, 0.1 + 0.15 * (index % 4))
    pairs = [pl.lit(f"{key} = ") + pl.lit(column).cast(pl.String) + "\n" for key, column in values.items()]
    return pl.select(pl.concat_str(*pairs, pl.lit("\n"), ignore_nulls=True).str.join()).item(), {}


SETS = Case(
    "keyvalue",
    "Key=value sets, to a wide and a tall table",
    10,
    {
        "format": "keyvalue",
        "records": [
            {
                "name": "run",
                "fields": [
                    *RUN_FIELDS,
                    {"name": "passed", "expr": "result = 'Passed'"},
                    {"name": "day", "expr": "date(started)"},
                ],
            },
            {
                "name": "metric",
                "parent": "run",
                "other_keys": True,
                "where": "value <> '0'",
                "fields": [
                    {"name": "run_id", "expr": "run.id"},
                    {"name": "metric", "expr": "replace(key, '.', '_')"},
                    {"name": "reading", "expr": "value"},
                ],
            },
        ],
    },
    sets,
    both_engines(peers.polars),
)
