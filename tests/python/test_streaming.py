"""`batches` and `parse`."""

import decimal
import gc

import pytest
from samples import EVERY_TYPE, EVERY_TYPE_DATA, EVERY_TYPE_ROWS, LARGE, LARGE_EVENTS, PARCELS, only, parcels

import rowcall

CUT_OFF = parcels(10, claimed=11)[0]


@pytest.mark.parametrize("threads", [1, 3])
def test_batches_hold_every_row_and_reject_and_may_be_kept(threads):
    rejects = []
    batches = rowcall.batches(LARGE, PARCELS, on_reject=rejects.append, threads=threads)
    kept = list(batches)
    assert len(only("parcel", kept)) > 1
    assert all(len(table) > 0 for _, table in kept)
    for name in ("van", "parcel", "end"):
        assert [row for table in only(name, kept) for row in table.to_arrow().to_pylist()] == only(name, LARGE_EVENTS)
    whole = rowcall.read(LARGE, PARCELS)
    assert (rejects, batches.report) == (whole.rejects.to_pylist(), whole.report)
    assert list(batches) == []


def test_batches_raise_after_the_last_one():
    seen = []
    with pytest.raises(rowcall.InvalidFile, match="count"):
        seen.extend(name for name, _ in rowcall.batches(CUT_OFF, PARCELS))
    assert seen == ["van", "parcel", "end"]
    lenient = rowcall.batches(CUT_OFF, PARCELS, strict=False)
    assert len(list(lenient)) == 3
    assert (lenient.report.ok, lenient.report.complete, lenient.report.rejected) == (False, True, 1)


@pytest.mark.parametrize("data", [parcels(10)[0], LARGE], ids=["one block", "many"])
def test_batches_closed_early_are_not_ok(data):
    with rowcall.batches(data, PARCELS) as batches:
        _, table = next(batches)
        with pytest.raises(RuntimeError, match="no report until"):
            _ = batches.report
    assert (batches.report.ok, batches.report.complete, list(batches)) == (False, False, [])
    assert table.to_pylist()[0] == {"van": 0}


@pytest.mark.parametrize(
    ("on_reject", "error"),
    [
        (lambda batches: 1 / 0, ZeroDivisionError),
        (lambda batches: next(iter([])), RuntimeError),
        (next, RuntimeError),
        (rowcall.Batches.close, RuntimeError),
    ],
)
def test_a_failed_callback_ends_the_batches(on_reject, error):
    batches = rowcall.batches(LARGE, PARCELS, on_reject=lambda reject: on_reject(batches))
    with pytest.raises(error):
        list(batches)
    assert not batches.report.complete


@pytest.mark.parametrize("threads", [1, 3])
def test_parse_keeps_file_order_across_records_and_rejects(threads):
    seen = []
    on = {name: lambda row, name=name: seen.append((name, row)) for name in ("van", "parcel", "end")}
    report = rowcall.parse(
        LARGE, PARCELS, on=on, on_reject=lambda reject: seen.append(("reject", reject["line"])), threads=threads
    )
    assert seen == LARGE_EVENTS
    assert report == rowcall.check(LARGE, PARCELS)


def test_parse_of_one_record():
    vans = []
    rowcall.parse(LARGE, PARCELS, on={"van": vans.append})
    assert vans == only("van", LARGE_EVENTS)


def test_a_callback_runs_in_the_callers_own_state():
    seen, context = [], decimal.getcontext()
    rowcall.parse(
        EVERY_TYPE_DATA, EVERY_TYPE, on={"r": lambda row: seen.append((row, gc.isenabled(), decimal.getcontext()))}
    )
    assert seen == [(row, True, context) for row in EVERY_TYPE_ROWS]


def test_an_exception_stops_parse():
    seen = []

    def refuse(row):
        seen.append(row)
        raise LookupError(row["id"])

    with pytest.raises(LookupError, match="0"):
        rowcall.parse(LARGE, PARCELS, on={"parcel": refuse}, threads=3)
    assert len(seen) == 1


def test_parse_raises_after_the_last_row():
    ends = []
    with pytest.raises(rowcall.InvalidFile):
        rowcall.parse(CUT_OFF, PARCELS, on={"end": ends.append})
    assert ends == [{"n": 11}]
    assert not rowcall.parse(CUT_OFF, PARCELS, strict=False).ok


def test_wrong_callbacks():
    with pytest.raises(ValueError, match='did you mean "parcel"'):
        rowcall.parse(LARGE, PARCELS, on={"parcels": print})
    with pytest.raises(TypeError, match="must be a function"):
        rowcall.parse(LARGE, PARCELS, on={"parcel": []})
    with pytest.raises(TypeError, match="on_reject"):
        rowcall.batches(LARGE, PARCELS, on_reject=[])
