"""EBCDIC, zoned, packed and binary numbers, and files that have no lines."""

import gzip
import io
import json
import struct
from decimal import Decimal

import pytest
from command import run

import rowcall

CENTS = {"type": "decimal", "scale": 2, "implied": True}
BIG = {"type": "decimal", "scale": 0}
REST = {"name": "t", "width": "rest"}


def layout(*fields, **keys):
    records = [{"name": "r", "fields": list(fields)}]
    return {"format": "fixed", "encoding": "IBM037", "max_rejects": "unlimited", "records": records, **keys}


def read(data, spec, **options):
    return rowcall.read(bytes.fromhex(data) if isinstance(data, str) else data, spec, strict=False, **options)


def values(result, name="v", table="r"):
    return [row[name] for row in result[table].to_pylist()]


def one_value(data, field, **keys):
    """Or why it is rejected."""
    size = len(bytes.fromhex(data))
    result = read(data, layout({"name": "v", "width": size, **field}, framing="length", length=size, **keys))
    return values(result)[0] if len(result["r"]) else result.report.problems[0].message


def word(size, part=0):
    return struct.pack(">HBB", size + 4, part, 0)


def described(*records):
    return b"".join(word(len(record)) + record for record in records)


@pytest.mark.parametrize(
    ("storage", "field", "data", "expected"),
    [
        ("packed", CENTS, "01234D", Decimal("-12.34")),
        *[("packed", {}, f"12 3{sign}", 123) for sign in "ACEF"],
        ("packed", {}, "123B", -123),
        ("packed", {}, "000D", 0),
        ("packed", {}, "4040", None),
        ("packed", {}, "0000", None),
        ("packed", {"null": 999}, "999C", None),
        ("packed", {"on_error": "null"}, "FFFF", None),
        ("packed", {}, "9223372036854775808D", -(2**63)),
        ("packed", BIG, "0" + "9" * 38 + "D", Decimal("-" + "9" * 38)),
        ("packed", {"type": "decimal", "scale": 8}, "30503C", Decimal("0.00030503")),
        ("binary", {}, "FFFE", -2),
        ("binary", {"sign": "none"}, "FFFE", 65534),
        ("binary", {}, "4040", 0x4040),
        ("binary", {}, "0000", 0),
        ("binary", {}, "800000", -(2**23)),
        ("binary_le", {}, "FEFFFF", -2),
        ("binary", {}, "1F8B", 0x1F8B),
        ("binary", {"sign": "none"}, "EFBBBF", 0xEFBBBF),
        ("binary", {}, "250D0A1A", 0x250D0A1A),
        ("binary", BIG, (1 - 10**38).to_bytes(16, "big", signed=True).hex(), Decimal(1 - 10**38)),
        ("ieee", {"type": "float"}, "C0200000", -2.5),
        ("ieee_le", {"type": "float"}, struct.pack("<d", 0.1).hex(), 0.1),
        ("ibm_float", {"type": "float"}, "C276A000", -118.625),
        ("ibm_float", {"type": "float"}, "401999999999999A", 0.1),
    ],
)
def test_stored_numbers(storage, field, data, expected):
    assert one_value(data, {"type": "int", "storage": storage, **field}) == expected


@pytest.mark.parametrize(
    ("storage", "field", "data", "says"),
    [
        ("packed", {}, "0A234C", "expected a packed number, found the bytes 0A 23 4C"),
        ("packed", {}, "1234", "expected a packed number"),
        ("packed", {}, "A0" + "00" * 8 + "1C", "expected a packed number"),
        ("packed", {"sign": "none"}, "123D", '"sign" is "none"'),
        ("packed", {}, "9223372036854775808C", "fits 64 bits"),
        ("packed", BIG, "1" + "0" * 38 + "C", "at most 38 digits"),
        ("binary", {"sign": "none"}, "80" + "00" * 7, "fits 64 bits"),
        ("binary", BIG, "7F" + "FF" * 15, "at most 38 digits"),
        ("binary", BIG | {"sign": "none"}, "FF" * 16, "at most 38 digits"),
    ],
)
def test_bad_stored_numbers(storage, field, data, says):
    assert says in one_value(data, {"type": "int", "storage": storage, **field})


@pytest.mark.parametrize("header", [0, 1], ids=["text", "binary"])
@pytest.mark.parametrize("encoding", ["IBM037", "IBM273", "ibm-1047", "CP500", "IBM01140"])
def test_a_zone_means_the_same_in_each_code_page(encoding, header):
    field = {"name": "v", "width": 2, "type": "int", "sign": "overpunch"}
    spec = layout(field, encoding=encoding, framing="length", length=2, header_bytes=header)
    result = read("00" * header + "F1C0 F1D0 F1C9 F1D9 F1F5 F197 F143 60F1 C1F1", spec)
    assert values(result) == [10, -10, 19, -19, 15]
    assert values({"r": result.rejects}, "line") == [6, 7, 8, 9]


def test_overpunched_signs_in_ascii():
    fields = [{"name": "v", "sign": "overpunch", **CENTS}, {"name": "w", "type": "int", "sign": "overpunch_leading"}]
    spec = {"format": "delimited", "records": [{"name": "r", "fields": fields}]}
    result = rowcall.read(b'15{,J2\n "15}",A2\n15y,p7\n' + b"9" * 37 + b"R,12\n", spec)
    assert values(result) == [Decimal("1.50"), Decimal("-1.50"), Decimal("-1.59"), Decimal("-" + "9" * 36 + ".99")]
    assert values(result, "w") == [-12, 12, -7, 12]


def test_ebcdic_lines_end_at_nl_or_lf():
    assert values(read("C1 15 C2 25 C3 0D25", layout({"name": "v", "width": 1}))) == ["A", "B", "C"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp273", "cp932"])
def test_text_is_decoded_after_it_is_cut(encoding):
    text = "§ 1".encode(encoding)
    text += " ".encode(encoding) * (6 - len(text))
    fields = [{"name": "v", "width": 1, "type": "int", "storage": "binary"}, {"name": "t", "width": 6}]
    result = read(b"\x81" + text + b"\xe2" + text, layout(*fields, encoding=encoding, length=7))
    assert result["r"].to_pylist() == [{"v": -127, "t": "§ 1"}, {"v": -30, "t": "§ 1"}]


def test_bad_text_is_found_when_no_rows_are_wanted():
    spec = layout({"width": 1, "type": "int", "storage": "binary", "name": "v"}, {"name": "t", "width": 1}, length=2)
    report = rowcall.check(b"\xffa\x00\xff", spec, encoding="utf-8")
    assert [(problem.line, problem.code, problem.field) for problem in report.problems] == [(2, "encoding", "t")]


SPANNED = word(1, 1) + b"a" + word(2, 3) + b"bc" + word(1, 2) + b"d"


@pytest.mark.parametrize(
    ("rdw", "data"),
    [
        ({}, described(b"abcd", b"e")),
        ({}, SPANNED + described(b"", b"e")),
        ({"counts_itself": False}, b"\0\4\0\0abcd\0\1\0\0e"),
        ({"little_endian": True, "counts_itself": False}, b"\0\0\4\0abcd\0\0\1\0e"),
        ({"little_endian": True}, b"\x08\0\0\0abcd\5\0\0\0e"),
        ({"blocks": True}, described(described(b"abcd", b"e"))),
        ({"blocks": True}, b"\x80\0\0\x11" + described(b"abcd", b"e")),
        ({"blocks": True}, described(SPANNED[:5], SPANNED[5:11], SPANNED[11:] + described(b"e"))),
    ],
)
def test_kinds_of_descriptor_word(rdw, data):
    spec = layout(REST, encoding="utf-8", framing="rdw", rdw=rdw, header_bytes=2, footer_bytes=3)
    whole = b"HH" + data * 30_000 + b"FFF"
    for source in (whole, gzip.compress(whole, 1), io.BytesIO(whole)):
        assert values(rowcall.read(source, spec, threads=2), "t") == ["abcd", "e"] * 30_000


@pytest.mark.parametrize(
    ("rdw", "data", "says"),
    [
        ({}, b"text with no words", "a transfer may have dropped"),
        ({}, described(b"a") + b"\0\5\0\1b", "found 00 05 00 01 at offset 5"),
        ({}, described(b"a") + b"\0\3\0\0", "expected a record descriptor word"),
        ({"counts_itself": False}, b"\0\1\0\0a" + bytes(8), "expected a record descriptor word"),
        ({}, described(b"a") + b"\0\5", "ends inside a descriptor word"),
        ({}, word(90) + b"a" + described(b"b"), "reaches over other records"),
        ({}, SPANNED[:11], "ends inside a spanned record"),
        ({}, SPANNED[5:], "none is open"),
        ({}, SPANNED[:5] + described(b"a"), "lacks its last segment"),
        ({}, described(described(b"a", b"b")), '"blocks": true'),
        ({"blocks": True}, word(10) + described(b"a"), "ends inside a block"),
        ({"blocks": True}, word(5) + described(b"ab"), "past the end of its block"),
        ({"blocks": True}, described(b"a"), "expected a block descriptor word"),
    ],
)
def test_a_damaged_word_fails_the_file(rdw, data, says):
    report = rowcall.check(data, layout(REST, framing="rdw", rdw=rdw))
    assert (report.ok, report.complete, [problem.code for problem in report.problems]) == (False, False, ["structure"])
    assert says in report.problems[0].message


def test_a_record_that_is_cut_off_is_never_skipped():
    for ignore, rest in ((False, b"\x40"), (True, b"\xc1")):
        spec = layout(REST, framing="rdw", max_rejects=0)
        spec["records"][0]["ignore"] = ignore
        report = rowcall.check(described(b"\xc1") + word(2) + rest, spec)
        assert (report.ok, report.problems[0].code, report.problems[0].line) == (False, "length", 2)


@pytest.mark.parametrize(("data", "totals"), [("F1 C1", 0), ("F2 C1 001C C2", 0), ("F1 C1 001C", 1), ("F0 00", 1)])
def test_a_record_must_hold_its_stored_numbers(data, totals):
    packed = {"width": 2, "type": "int", "storage": "packed"}
    group = {"name": "g", "repeat": "n", "fields": [{"name": "t", "width": 1}, {"name": "paid", **packed}]}
    spec = layout(
        {"name": "n", "width": 1, "type": "int"}, group, *[{"name": "total", **packed}] * totals, framing="rdw"
    )
    data = described(bytes.fromhex(data), bytes.fromhex("F1 C1 001C" + "002C" * totals))
    result = read(data, spec)
    assert values(result, "paid", "g") == [1]
    for report in (result.report, rowcall.check(data, spec)):
        found = [(problem.line, problem.code, problem.field) for problem in report.problems]
        assert found == [(1, "length", "total" if totals else "paid")]


def test_a_ragged_record_may_lack_its_stored_numbers():
    spec = layout({"width": 1}, {"name": "v", "width": 2, "type": "int", "storage": "binary"}, framing="rdw")
    assert '"ragged": true' in rowcall.check(described(b"\xc1"), spec).problems[0].message
    assert values(read(described(b"\xc1"), {**spec, "ragged": True})) == [None]


def test_a_file_must_hold_its_header_and_footer():
    spec = layout({"name": "v", "width": 1}, length=1, header_bytes=2, footer_bytes=1, structure="r*")
    assert [rowcall.check(bytes(size), spec).ok for size in (2, 3)] == [False, True]
    assert [rowcall.check(bytes(size), spec).bytes for size in (1, 2, 3)] == [1, 2, 3]


def test_zeros_at_the_end_are_rows():
    group = {"name": "g", "repeat": "rest", "fields": [{"name": "v", "width": 2, "type": "int", "storage": "binary"}]}
    result = read(described(bytes.fromhex("C1 0001 0000 4040")), layout({"width": 1}, group, framing="rdw"))
    assert values(result, table="g") == [1, 0, 0x4040]


def test_a_reject_and_a_drawing_show_the_bytes(tmp_path):
    fields = [{"name": "t", "width": 2}, {"name": "v", "width": 3, "storage": "packed", **CENTS}]
    data = described(bytes.fromhex("C889 01234D"), bytes.fromhex("4AE0 0A254C"))
    spec = layout(*fields, framing="rdw")
    (reject,) = read(data, spec).rejects.to_pylist()
    assert (reject["offset"], reject["raw"]) == (13, r"¢\xE0\x0A\x25<")
    (tmp_path / "data").write_bytes(data)
    (tmp_path / "layout").write_text(json.dumps(spec))
    shown = run("show", tmp_path / "layout", tmp_path / "data", "--line", "2").stdout
    assert "2 | ¢\\··<\n      | [][v]\n" in shown
    assert "0A 25 4C" in shown


PACKED = {"name": "v", "width": 2, "type": "int", "storage": "packed"}


@pytest.mark.parametrize(
    ("field", "keys", "says"),
    [
        ({}, {"length": None}, 'needs a "length" or "framing": "rdw"'),
        ({}, {"framing": "lines"}, "has no lines"),
        ({}, {"comment": "#"}, "has no lines"),
        ({}, {"positions": "chars"}, "its positions are bytes"),
        ({}, {"encoding": "utf-16"}, "a digit is one byte"),
        ({}, {"encoding": "EBCDIC"}, "name one"),
        ({}, {"rdw": {}}, 'needs "framing": "rdw"'),
        ({}, {"footer_bytes": 2**21}, "max_skipped_bytes"),
        ({"width": 21}, {"length": 21}, "1 to 20 bytes"),
        ({"width": "rest"}, {}, "1 to 20 bytes"),
        ({"type": "text"}, {}, "int or decimal"),
        ({"type": "float", "storage": "ieee"}, {}, "4 or 8 bytes"),
        ({"storage": "ieee"}, {}, 'needs "type": "float"'),
        ({"sign": "overpunch"}, {}, 'can only be "none"'),
        ({"trim": "both"}, {}, "is about text"),
        ({"null": "x"}, {}, "expected a number"),
    ],
)
def test_refusals(field, keys, says):
    spec = {key: value for key, value in layout(PACKED | field, **{"length": 2, **keys}).items() if value is not None}
    with pytest.raises(rowcall.LayoutError) as error:
        rowcall.Layout(spec)
    assert says in str(error.value)
