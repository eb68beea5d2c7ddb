"""`rowcall.FileSelector`."""

import datetime as dt
from decimal import Decimal

import pytest

import rowcall


def layout(pattern):
    return {"format": "delimited", "file_name": pattern, "records": [{"name": "row", "header": True}]}


def test_captures_come_as_python_values():
    selector = rowcall.FileSelector(layout("{who}_{n:int}_{cost:decimal(2)}_{day:%Y%m%d}_{at:%H%M}_{t:%Y%m%d%H%M%z}"))
    assert selector.match("añe_7_1.5_20260302_1730_202603021200+0100") == {
        "who": "añe",
        "n": 7,
        "cost": Decimal("1.50"),
        "day": dt.date(2026, 3, 2),
        "at": dt.time(17, 30),
        "t": dt.datetime(2026, 3, 2, 11, tzinfo=dt.timezone.utc),
    }
    assert list(selector.captures.values()) == ["text", "int", "decimal", "date", "time", "datetime"]
    assert selector.match("other") is selector.match("\udcff") is None


def test_the_condition():
    selector = rowcall.FileSelector(layout("*.csv"), "date(file.modified) = today() and 9 % file.size = 0")
    facts = {"modified": dt.datetime(2026, 3, 2, 23), "as_of": "2026-03-02"}
    assert [selector.selects("a.csv", size=size, **facts) for size in (3, 4, None)] == [True, False, False]
    assert selector.inputs == ["file.modified", "today()", "file.size"]
    with pytest.raises(rowcall.Error, match="cannot be worked out"):
        selector.selects("a.csv", size=0, **facts)
    with pytest.raises(ValueError, match="expected a condition"):
        rowcall.FileSelector(layout("*"), "file.size")
