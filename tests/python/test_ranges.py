"""A file read in ranges. The engine's side of it is in split_test.cpp and differential_test.cpp."""

import gzip
import io
import pickle
from functools import partial

import pytest
from range_samples import ROUNDS, rounds

import rowcall
from rowcall import _native

DATA = rounds(1000)
OPTIONS = {"as_of": "2024-02-29", "params": {"depot": "south"}}


def sent(value):
    return pickle.loads(pickle.dumps(value))


@pytest.fixture
def path(tmp_path):
    (tmp_path / "rounds.txt").write_bytes(DATA)
    return tmp_path / "rounds.txt"


@pytest.mark.parametrize(("split_bytes", "count"), [(len(DATA) // 50 + 1, 50), (len(DATA) // 3 + 1, 3), (10**30, 1)])
def test_ranges_give_what_one_read_does(path, split_bytes, count):
    whole = rowcall.read(path, ROUNDS, **OPTIONS)
    ranges, report = sent(rowcall.split(path, ROUNDS, split_bytes, **OPTIONS))
    assert len(ranges) == count
    assert [part.begin for part in ranges] + [len(DATA)] == [0] + [part.end for part in ranges]
    results = [part.read(path) for part in ranges]
    for record in whole:
        assert [row for result in results for row in result[record].to_pylist()] == whole[record].to_pylist()
    rejects = [row for part in ranges for table in part.rejects(path) for row in table.to_pylist()]
    assert rejects == [row for result in results for row in result.rejects.to_pylist()] == whole.rejects.to_pylist()
    assert {reject["code"] for reject in rejects} == {"value", "orphan"}
    assert not any(result.report.ok for result in results)
    assert rowcall.join_reports(sent(result.report) for result in results) == report == whole.report


def test_batches_of_a_range_can_be_joined_once_they_are_spent(path):
    ranges, report = rowcall.split(path, ROUNDS, 9000)
    rejects = []
    reads = [part.batches(DATA, on_reject=rejects.append, threads=2) for part in ranges]
    assert (
        sum(len(table) for read in reads for name, table in read if name == "parcel") == report.records["parcel"].kept
    )
    assert len(rejects) == report.rejected
    assert rowcall.join_reports(read.report for read in reads).ok
    with ranges[-1].batches(path) as stopped:
        next(stopped)
    with pytest.raises(ValueError, match="read to its end"):
        rowcall.join_reports([*(read.report for read in reads[:-1]), stopped.report])
    with pytest.raises(ValueError, match="is missing"):
        rowcall.join_reports(read.report for read in reads[:-1])
    with pytest.raises(ValueError, match="report 1 is not"):
        rowcall.join_reports([rowcall.check([path], ROUNDS)])


def test_a_file_that_is_not_ok():
    data = rounds(1000, claimed=999)
    with pytest.raises(rowcall.InvalidFile, match="n is 999"):
        rowcall.split(data, ROUNDS, 9000)
    ranges, report = rowcall.split(data, ROUNDS, 9000, strict=False)
    assert rowcall.join_reports(part.read(data).report for part in ranges) == report
    assert not report.ok


@pytest.mark.parametrize("pack", [bytes, lambda data: gzip.compress(data, 0)], ids=["plain", "gzip"])
def test_a_changed_file_of_the_same_size_is_refused(path, pack):
    path.write_bytes(pack(DATA))
    assert rowcall.can_split(path) == (pack is bytes)
    last = rowcall.split(path, ROUNDS, 9000).ranges[-1]
    assert (last.begin > 0) == (pack is bytes)
    assert len(last.read(path)["end"]) == 1
    path.write_bytes(pack(DATA.replace(b"P|998|", b"P|997|")))
    with pytest.raises(OSError, match=r"rounds\.txt has changed"):
        last.read(path)


def test_each_range_knows_the_header_and_the_encoding():
    data = ("id;name\n" + "".join(f"{i};Zoë\n" for i in range(500))).encode("utf-16")
    ranges = rowcall.split(data, split_bytes=1000).ranges
    assert len(ranges) > 5
    assert [row for part in ranges for row in part.read(data).to_pylist()] == rowcall.read(data).to_pylist()


def test_rows_that_wait_for_a_total_are_not_copied_into_every_range():
    row = {"name": "r", "fields": [{"name": "n", "type": "int"}], "checks": ["n = count(r)"]}
    data = b"5000\n" * 5000
    ranges, report = rowcall.split(data, {"format": "delimited", "records": [row]}, 1000)
    assert len(ranges) > 1
    assert ranges[-1].begin <= 1000 * len(b"5000\n")
    assert rowcall.join_reports(part.read(data).report for part in ranges) == report


def test_misuse(path):
    for source in [io.BytesIO(DATA), [path], path.with_name("*.txt")]:
        with pytest.raises(ValueError, match="one regular file"):
            rowcall.split(source, ROUNDS)
    with pytest.raises(ValueError, match="split_bytes must be 1 or more"):
        rowcall.split(path, ROUNDS, -1)
    with pytest.raises(TypeError, match="on_reject must be a function"):
        rowcall.split(path, ROUNDS).ranges[0].batches(path, on_reject=[])


def test_a_range_with_too_many_rejects_to_hold_gives_no_part_of_its_rows(path, monkeypatch):
    (whole,) = rowcall.split(path, ROUNDS).ranges
    monkeypatch.setattr(_native, "read", partial(_native.read, max_held_rejects=0))
    with pytest.raises(rowcall.InvalidFile, match="max_held_rejects"):
        whole.read(path)
