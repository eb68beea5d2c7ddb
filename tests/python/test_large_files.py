"""Offsets and line numbers past 2^32, and a text column past 2 GB. The files take little room on disk."""

import gzip
import json
import subprocess

import pyarrow.compute as pc
import pytest
from command import COMMAND, run

import rowcall

pytestmark = pytest.mark.large

MIB = 1 << 20
LINES = 4200  # Of one mebibyte each.
TEXT = 600_000
LAYOUT = {
    "format": "fixed",
    "max_rejects": 1,
    "records": [
        {"name": "end", "pattern": "END {rows:int}", "checks": ["rows = count(r)"]},
        {
            "name": "r",
            "ragged": True,
            "fields": [
                {"name": "n", "width": 4, "type": "int"},
                {"name": "text", "width": TEXT, "trim": "none"},
                {"width": "rest"},
            ],
        },
    ],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    (folder / "layout.json").write_text(json.dumps(LAYOUT))
    with open(folder / "sparse", "wb") as file:
        for n in range(LINES):
            file.seek(n * MIB)
            file.write(b"%04dtext%04d" % (n, n))
            file.seek((n + 1) * MIB - 1)
            file.write(b"\n")
        file.write(b"oops\nEND %d\n" % (LINES + 1))
    blank_lines = gzip.compress(b"\n" * MIB) * 4097
    (folder / "lines.gz").write_bytes(blank_lines + gzip.compress(b"oops\nEND 1\n"))
    return folder


def test_a_text_column_past_2_gb(folder):
    result = rowcall.read(folder / "sparse", LAYOUT)
    table = result["r"].to_arrow()
    table.validate(full=True)
    assert table["n"].to_pylist() == list(range(LINES))
    assert pc.sum(pc.binary_length(table["text"])).as_py() == LINES * TEXT > 2**31
    assert table["text"][-1].as_py() == f"text{LINES - 1}".ljust(TEXT, "\0")
    assert [(reject["line"], reject["offset"]) for reject in result.rejects.to_pylist()] == [(LINES + 1, LINES * MIB)]
    assert result.report.bytes == (folder / "sparse").stat().st_size > 2**32


def test_the_command_writes_past_2_gb(folder):
    arguments = [COMMAND, "convert", "layout.json", "sparse", "--to", "csv", "--record", "r"]
    with subprocess.Popen(arguments, cwd=folder, stdout=subprocess.PIPE, bufsize=MIB) as process:
        assert process.stdout.readline() == b"n,text\n"
        for n in range(LINES):
            assert process.stdout.readline() == b"%d,%s\n" % (n, (b"text%04d" % n).ljust(TEXT, b"\0"))
        assert (process.stdout.read(), process.wait()) == (b"", 0)


def test_line_numbers_past_32_bits(folder):
    result = rowcall.read(folder / "lines.gz", LAYOUT)
    [reject] = result.rejects.to_pylist()
    assert (reject["line"], reject["offset"]) == (4097 * MIB + 1, 4097 * MIB)
    assert result.report.problems[0].line == reject["line"] > 2**32
    assert result.report.to_dict()["lines"]["blank"] == 4097 * MIB


def test_the_command_gives_line_numbers_past_32_bits(folder):
    done = run("convert", "layout.json", "lines.gz", "--to", "jsonl", "--out", "out", cwd=folder, timeout=1200)
    assert done.returncode == 0
    assert f"lines.gz:{4097 * MIB + 1}:1: error" in done.stderr
    reject = json.loads((folder / "out/_rejects.jsonl").read_text())
    assert (reject["line"], reject["offset"]) == (4097 * MIB + 1, 4097 * MIB)
