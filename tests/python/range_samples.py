"""A file whose rows depend on those before them, for the tests of ranges and of Spark."""

ROUNDS = {
    "format": "delimited",
    "delimiter": "|",
    "max_rejects": "unlimited",
    "structure": "(van parcel*)+ end",
    "params": [{"name": "depot", "default": "north"}],
    "records": [
        {"name": "van", "fields": [{"is": "V"}, {"name": "van", "type": "int", "required": True}]},
        {
            "name": "parcel",
            "parent": "van",
            "fields": [
                {"is": "P"},
                {"name": "id", "type": "int", "required": True},
                {"name": "note"},
                {"name": "kilos", "type": "decimal", "scale": 3},
                {"name": "in_van", "expr": "van.van"},
                {"name": "at_line", "expr": "line_number"},
                {"name": "from_depot", "expr": "param.depot"},
                {"name": "day", "expr": "today()"},
            ],
        },
        {
            "name": "end",
            "fields": [{"is": "E"}, {"name": "n", "type": "int"}],
            "checks": [{"name": "counted", "rule": "n = count(parcel)"}],
        },
    ],
}


def rounds(count, claimed=None):
    """Some notes hold line breaks, some parcels are rejected, and so is one van, which leaves orphans."""
    lines = []
    for i in range(count):
        if i % 37 == 0:
            lines.append("V|lost" if i == 74 else f"V|{i}")
        note = ["Málaga", "", '"two\nP|0|lines|1"'][i % 3]
        lines.append(f"P|{i}|{note}|{'heavy' if i % 100 == 5 else i / 8}")
    return "\n".join([*lines, f"E|{count if claimed is None else claimed}\n"]).encode()
