import gzip
import io
import mmap
import os
import sys
from types import SimpleNamespace

import pytest
from samples import LARGE, LARGE_EVENTS, PARCELS, only, parcels

import rowcall

SMALL, SMALL_EVENTS = parcels(10)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "vans.txt").write_bytes(LARGE)
    return tmp_path / "vans.txt"


def assert_reads(source, name, events=LARGE_EVENTS, /, **options):
    result = rowcall.read(source, PARCELS, **options)
    assert result.report.name == name
    assert result["parcel"].to_pylist() == only("parcel", events)


@pytest.mark.parametrize("spell", [str, lambda path: path], ids=["str", "Path"])
def test_a_path(spell, path):
    assert_reads(spell(path), "vans.txt")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_path_that_is_not_utf8(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.txt")
    with pytest.raises(FileNotFoundError):
        rowcall.read(path, PARCELS)
    path.write_bytes(SMALL)
    assert_reads(path, "caf\\xE9.txt", SMALL_EVENTS)


@pytest.mark.parametrize("make", [bytes, bytearray, memoryview, io.BytesIO, lambda data: memoryview(data[::-1])[::-1]])
def test_bytes_have_no_name(make):
    assert_reads(make(LARGE), None)


def test_a_mapped_file_can_be_closed_afterwards(path):
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
        assert_reads(mapped, None)


def test_a_file_object_gives_its_name_and_stays_open(path):
    with open(path, "rb") as file:
        assert_reads(file, "vans.txt")
        file.seek(0)
        assert_reads(file, "other.txt", name="other.txt")
    with open(os.open(path, os.O_RDONLY), "rb") as file:
        assert_reads(file, None)


def test_a_file_object_is_read_from_where_it_stands():
    file = io.BytesIO(b"preamble\n" + SMALL)
    file.readline()
    assert_reads(file, None, SMALL_EVENTS)


def test_anything_with_read_however_little_it_gives():
    file = io.BytesIO(SMALL)
    assert_reads(SimpleNamespace(read=lambda size: bytearray(file.read(1))), None, SMALL_EVENTS)


def test_compressed_bytes_files_and_file_objects(tmp_path):
    packed = gzip.compress(LARGE[:1001], 1) + gzip.compress(LARGE[1001:], 1)
    (tmp_path / "vans.gz").write_bytes(packed)
    assert_reads(packed, None)
    assert_reads(io.BytesIO(packed), None)
    assert_reads(tmp_path / "vans.gz", "vans.gz")
    with pytest.raises(OSError, match="is cut short"):
        rowcall.read(packed[:-1], PARCELS)


def test_a_decompressing_file_object():
    assert_reads(gzip.GzipFile(fileobj=io.BytesIO(gzip.compress(SMALL))), None, SMALL_EVENTS)


def test_a_text_mode_file(path):
    with open(path, encoding="utf-8") as file, pytest.raises(TypeError, match='open it with "rb"'):
        rowcall.read(file, PARCELS)


@pytest.mark.parametrize(
    ("read", "error", "says"),
    [
        (lambda size: "text", TypeError, 'open it with "rb"'),
        (lambda size: None, BlockingIOError, "non-blocking"),
        (lambda size: bytes(size + 1), ValueError, "more bytes"),
    ],
)
def test_a_read_that_misbehaves(read, error, says):
    with pytest.raises(error, match=says):
        rowcall.read(SimpleNamespace(read=read), PARCELS)


@pytest.mark.parametrize(
    "run",
    [rowcall.read, rowcall.check, rowcall.parse, lambda *given, **options: list(rowcall.batches(*given, **options))],
)
@pytest.mark.parametrize("good_bytes", [0, len(LARGE) // 2])
def test_an_error_from_read_passes_through(run, good_bytes):
    file = io.BytesIO(LARGE[:good_bytes])

    def read(size):
        if piece := file.read(size):
            return piece
        raise ConnectionResetError("gone")

    with pytest.raises(ConnectionResetError, match="gone"):
        run(SimpleNamespace(read=read), PARCELS, threads=3)


def test_what_cannot_be_read(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        rowcall.batches(tmp_path / "absent", PARCELS)
    with pytest.raises(IsADirectoryError):
        rowcall.check(tmp_path, PARCELS)
    with pytest.raises(ValueError, match="null byte"):
        rowcall.read("vans\0.txt", PARCELS)
    with pytest.raises(TypeError, match="not int"):
        rowcall.read(3, PARCELS)


def test_a_mapped_file_can_be_closed_while_its_error_is_raised():
    with pytest.raises(rowcall.InvalidFile), mmap.mmap(-1, 6) as mapped:
        mapped.write(b"a\n1,2\n")
        rowcall.read(mapped)
