"""Layouts and files that several tests use."""

import datetime as dt
from decimal import Decimal


def table_of(*fields, **settings):
    """A delimited layout of one record, `r`, with no header."""
    return {"format": "delimited", "delimiter": "|", "records": [{"name": "r", "fields": list(fields)}], **settings}


EVERY_TYPE = table_of(
    {"name": "id", "type": "int", "required": True},
    {"name": "text"},
    {"name": "int", "type": "int"},
    {"name": "money", "type": "decimal", "scale": 2},
    {"name": "float", "type": "float"},
    {"name": "bool", "type": "bool"},
    {"name": "date", "type": "date"},
    {"name": "time", "type": "time"},
    {"name": "local", "type": "datetime"},
    {"name": "instant", "type": "datetime", "utc": True},
)

EVERY_TYPE_DATA = (
    "1|plain|9007199254740993|1.23|0.5|yes|2024-02-29|23:59:59.999999|1969-12-31 23:59:59.5|2024-01-01T01:00:00+02:00\n"
    "2|||||||||\n"
    f"3|Zoë 東京 🙂|-9223372036854775808|-{'9' * 36}.99|-1e300|no|9999-12-31|00:00:00|0001-01-01 00:00:00|"
    "1970-01-01T00:00:00Z\n"
).encode()

_NAMES = [field["name"] for field in EVERY_TYPE["records"][0]["fields"]]
_FIRST = [
    *(1, "plain", 2**53 + 1, Decimal("1.23"), 0.5, True, dt.date(2024, 2, 29), dt.time(23, 59, 59, 999999)),
    *(dt.datetime(1969, 12, 31, 23, 59, 59, 500000), dt.datetime(2023, 12, 31, 23, tzinfo=dt.timezone.utc)),
]
_LAST = [
    *(3, "Zoë 東京 🙂", -(2**63), Decimal(f"-{'9' * 36}.99"), -1e300, False, dt.date.max, dt.time.min),
    *(dt.datetime.min, dt.datetime(1970, 1, 1, tzinfo=dt.timezone.utc)),
]
EVERY_TYPE_ROWS = [dict(zip(_NAMES, row, strict=True)) for row in (_FIRST, [2, *[None] * 9], _LAST)]

PARCELS = {
    "format": "delimited",
    "delimiter": "|",
    "max_rejects": "unlimited",
    "records": [
        {"name": "van", "fields": [{"is": "V"}, {"name": "van", "type": "int"}]},
        {
            "name": "parcel",
            "fields": [
                {"is": "P"},
                {"name": "id", "type": "int"},
                {"name": "town"},
                {"name": "kilos", "type": "decimal", "scale": 3},
            ],
        },
        {"name": "end", "fields": [{"is": "E"}, {"name": "n", "type": "int"}], "checks": ["n = count(parcel)"]},
    ],
}


def parcels(count, claimed=None):
    """A file for `PARCELS`, and what it holds in file order: (record, row), or ("reject", line)."""
    lines, events = [], []
    for i in range(count):
        if i % 37 == 0:
            lines.append(f"V|{i}")
            events.append(("van", {"van": i}))
        if i % 1000 == 5:
            lines.append(f"P|{i}|Nowhere|heavy")
            events.append(("reject", len(lines)))
            continue
        town = ["Ys", "Málaga", None, "Llanfair" * (i % 23 + 1)][i % 4]
        kilos = None if i % 7 == 0 else Decimal(i - 500).scaleb(-3)
        lines.append(f"P|{i}|{town or ''}|{'' if kilos is None else kilos}")
        events.append(("parcel", {"id": i, "town": town, "kilos": kilos}))
    claimed = count if claimed is None else claimed
    return "\n".join([*lines, f"E|{claimed}\n"]).encode(), [*events, ("end", {"n": claimed})]


def only(kind, events):
    return [value for name, value in events if name == kind]


# Many blocks, and enough output to come from huge pages.
LARGE, LARGE_EVENTS = parcels(60_000)
