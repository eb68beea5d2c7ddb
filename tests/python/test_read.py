"""`read` and `check`, what they give, and their options."""

import datetime as dt
import decimal
import gc
import pickle
import sys
from decimal import Decimal

import pytest
from samples import EVERY_TYPE, EVERY_TYPE_DATA, EVERY_TYPE_ROWS, LARGE, LARGE_EVENTS, PARCELS, only, parcels, table_of

import rowcall


def derived(expr, **settings):
    return table_of({"name": "x"}, {"name": "value", "expr": expr}, **settings)


def value_of(layout, **options):
    return rowcall.read(b"x\n", layout, **options)["r"].to_pylist()[0]["value"]


def test_a_result_is_a_mapping_of_tables():
    result = rowcall.read(parcels(10)[0], PARCELS)
    assert [(name, table.name, len(table)) for name, table in result.items()] == [
        ("van", "van", 1),
        ("parcel", "parcel", 9),
        ("end", "end", 1),
    ]
    assert result["parcel"].column_names == ["id", "town", "kilos"]
    assert repr(result).startswith("<rowcall.Result ok: 11 kept, 1 rejected>\n")
    assert result.get("truck") is None
    assert result == dict(result)
    with pytest.raises(KeyError, match='did you mean "parcel"'):
        result["parcels"]


def test_values_have_their_python_types():
    assert repr(rowcall.read(EVERY_TYPE_DATA, EVERY_TYPE)["r"].to_pylist()) == repr(EVERY_TYPE_ROWS)


@pytest.mark.parametrize("scale", [0, 2, 19, 38])
def test_decimals_keep_their_scale_in_any_context(scale):
    edges = [0, 1, -1, 2**63 - 1, 2**63, -(2**63), -(2**63) - 1, 2**64, 10**38 - 1, 1 - 10**38]
    wanted = [Decimal(f"{edge}E-{scale}") for edge in edges]
    data = "".join(f"{value:f}\n" for value in wanted).encode()
    table = rowcall.read(data, table_of({"name": "d", "type": "decimal", "scale": scale}))["r"]
    with decimal.localcontext(decimal.Context(prec=3, traps=[decimal.Rounded])) as context:
        assert [row["d"].as_tuple() for row in table.to_pylist()] == [value.as_tuple() for value in wanted]
        assert decimal.getcontext() is context


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_to_pylist_leaves_the_collector_as_it_was(switch):
    try:
        switch()
        rowcall.read(EVERY_TYPE_DATA, EVERY_TYPE)["r"].to_pylist()
        assert gc.isenabled() == (switch is gc.enable)
    finally:
        gc.enable()


def test_no_value_leaks():
    def blocks_after_a_round():
        for _ in range(200):
            rowcall.read(EVERY_TYPE_DATA, layout)["r"].to_pylist()
            rowcall.parse(EVERY_TYPE_DATA, layout, on={"r": len})
        gc.collect()
        return sys.getallocatedblocks()

    layout = rowcall.Layout(EVERY_TYPE)
    warmed_up = blocks_after_a_round()
    assert blocks_after_a_round() - warmed_up < 100


def test_columns_from_a_header():
    layout = rowcall.Layout({"format": "delimited", "records": [{"name": "r", "header": True}]})
    assert rowcall.read("año,b\n1,2\n".encode(), layout)["r"].to_pylist() == [{"año": "1", "b": "2"}]
    assert rowcall.read(b"c,d,e\n", layout)["r"].column_names == ["c", "d", "e"]
    assert [table.to_pylist() for _, table in rowcall.batches(b"f,g\n1,2\n", layout)] == [[{"f": "1", "g": "2"}]]


def test_rejects():
    first, second = rowcall.read(b"P|1|Ys|heavy\n?\nE|1\n", PARCELS).rejects.to_pylist()
    assert "heavy" in first.pop("message")
    assert first == {
        "line": 1,
        "offset": 0,
        "record": "parcel",
        "field": "kilos",
        "code": "value",
        "raw": "P|1|Ys|heavy",
    }
    assert (second["offset"], second["record"], second["field"], second["code"]) == (13, None, None, "unknown_record")


@pytest.mark.parametrize("threads", [1, 2, 5, None])
def test_threads_change_nothing(threads):
    result = rowcall.read(LARGE, PARCELS, threads=threads)
    for name, table in result.items():
        assert table.to_pylist() == only(name, LARGE_EVENTS)
    assert [reject["line"] for reject in result.rejects.to_pylist()] == only("reject", LARGE_EVENTS)
    assert result.report == rowcall.check(LARGE, PARCELS, threads=1)


def test_report():
    data, _ = parcels(10, claimed=11)
    report = rowcall.check(data + b"\n", PARCELS, name="vans.txt")
    assert (bool(report), report.ok, report.complete, report.name) == (False, False, True, "vans.txt")
    assert (report.bytes, report.rejected, report.lines["blank"], report.header) == (len(data) + 1, 1, 1, None)
    assert report.records["parcel"] == rowcall.RecordCounts(read=10, kept=9, rejected=1, skipped=0)
    assert report.problem_counts == {"value": 1, "total": 1}
    assert report.problems[0][:6] == ("error", "value", 7, 13, "parcel", "kilos")
    assert report.to_dict()["problems"] == [problem._asdict() for problem in report.problems]
    assert str(report).startswith("vans.txt:7:13: error: parcel.kilos: ")


def test_strict():
    data, events = parcels(10, claimed=11)
    with pytest.raises(rowcall.InvalidFile, match="Nowhere") as raised:
        rowcall.read(data, PARCELS)
    result = rowcall.read(data, PARCELS, strict=False)
    assert raised.value.report == result.report
    assert result["parcel"].to_pylist() == only("parcel", events)


def test_the_message_is_short_and_says_why_the_file_failed():
    with pytest.raises(rowcall.InvalidFile) as raised:
        rowcall.read(parcels(20_000, claimed=1)[0], PARCELS)
    message = str(raised.value)
    assert message.count("error:") == 5
    assert "count(parcel) is 20000" in message
    assert message.endswith("and 16 more: see .report")


def test_invalid_file_pickles():
    error = rowcall.InvalidFile(rowcall.check(parcels(10, claimed=1)[0], PARCELS))
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(error))))
    assert (type(copy), str(copy), copy.report, str(copy.report)) == (
        rowcall.InvalidFile,
        str(error),
        error.report,
        str(error.report),
    )


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ({}, "año"),
        ({"type": "int"}, -7),
        ({"type": "bool"}, False),
        ({"type": "float"}, 1e-7),
        ({"type": "decimal", "scale": 2}, Decimal("1E+3")),
        ({"type": "decimal", "scale": 3, "decimal_mark": ",", "thousands_mark": "."}, Decimal("1.234")),
        ({"type": "float", "thousands_mark": "."}, 1.234),
        ({"type": "date", "format": "%Y-%d-%m"}, dt.date(2024, 3, 4)),
        ({"type": "date"}, dt.date(2024, 3, 4)),
        ({"type": "date", "format": "%d/%m/%Y"}, dt.date(2024, 3, 4)),
        ({"type": "time"}, dt.time(1, 2, 3, 4)),
        ({"type": "datetime"}, dt.datetime(2024, 3, 4, 5, 6, 7, 8)),
        ({"type": "datetime", "utc": True}, dt.datetime(2024, 3, 4, tzinfo=dt.timezone(dt.timedelta(hours=2)))),
    ],
)
def test_params_may_be_python_values(field, value):
    assert value_of(derived("param.p", params=[{"name": "p", **field}]), params={"p": value}) == value


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ({"type": "int", "thousands_mark": "."}, Decimal("1.234")),
        ({"type": "date", "format": "%y%m%d", "century_start": 1970}, dt.date(1950, 3, 4)),
    ],
)
def test_a_param_is_never_changed_to_fit(field, value):
    with pytest.raises(ValueError, match="param p: "):
        value_of(derived("param.p", params=[{"name": "p", **field}]), params={"p": value})


def test_none_leaves_a_param_to_its_default():
    assert value_of(derived("param.p", params=[{"name": "p", "default": "d"}]), params={"p": None}) == "d"


@pytest.mark.parametrize(
    ("as_of", "now"),
    [
        (dt.date(2020, 5, 6), dt.datetime(2020, 5, 6)),
        (dt.datetime(1960, 5, 6, 7, 8, 9, 10), dt.datetime(1960, 5, 6, 7, 8, 9, 10)),
        ("2020-05-06T01:00:00+02:00", dt.datetime(2020, 5, 5, 23)),
    ],
)
def test_as_of(as_of, now):
    assert value_of(derived("now()"), as_of=as_of) == now


def test_encoding():
    assert rowcall.read(b"\x80\n", table_of({"name": "x"}), encoding="windows-1252")["r"].to_pylist() == [{"x": "€"}]


@pytest.mark.parametrize(("level", "ok", "found"), [("error", False, 1), ("warn", True, 1), ("off", True, 0)])
def test_levels(level, ok, found):
    layout = table_of({"name": "x"}, checks=[{"name": "pair", "rule": "count(r) = 2"}])
    report = rowcall.check(b"x\n", layout, levels={"pair": level})
    assert (report.ok, [problem.level for problem in report.problems]) == (ok, [level] * found)


@pytest.mark.parametrize(
    ("options", "error", "says"),
    [
        ({"threads": 0}, ValueError, "threads"),
        ({"threads": 1.5}, TypeError, "threads"),
        ({"params": {"q": 1}}, ValueError, "q"),
        ({"params": {"p": "many"}}, ValueError, "many"),
        ({"params": {"p": [1]}}, TypeError, "list"),
        ({"encoding": "klingon"}, ValueError, "klingon"),
        ({"as_of": 2020}, TypeError, "as_of"),
        ({"levels": {"nameless": "off"}}, ValueError, "nameless"),
        ({"levels": {"pair": "loud"}}, ValueError, "loud"),
    ],
)
def test_wrong_options(options, error, says):
    with pytest.raises(error, match=says):
        value_of(derived("param.p", params=[{"name": "p", "type": "int", "default": "1"}]), **options)
