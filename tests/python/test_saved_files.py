"""Files that were joined, cut or saved oddly read like clean ones, or fail with the cause. None is silently wrong."""

import pytest

import rowcall

AB = [{"name": "a"}, {"name": "b"}]
BOM = "\ufeff"
NBSP = "\xa0"


def table(fields=AB, *more, header=True, **keys):
    record = {"name": "r", **({"fields": fields} if fields else {}), **({"header": True} if header else {})}
    return {"format": "delimited", "records": [record, *more], **keys}


def fixed(*records, **keys):
    return {"format": "fixed", "records": list(records), **keys}


def sets(**keys):
    return {"format": "keyvalue", "records": [{"name": "r", "fields": AB}], **keys}


def read(layout, text):
    return rowcall.read(text if isinstance(text, bytes) else text.encode(), layout, strict=False)


@pytest.mark.parametrize(
    ("layout", "text", "rows"),
    [
        (table(), 'a,b\n1,2\n"a","b"\n3,4\nA , B,\n', [("1", "2"), ("3", "4")]),
        (table(), f"a,b\n1,2\n{BOM}A,b\n", [("1", "2")]),
        (table([]), "école,год\n1,2\nÉCOLE,ГОД\n3,4\n", [("1", "2"), ("3", "4")]),
        (table([]), "Рост,b\n1,2\nрост,B\n", [("1", "2")]),
        (table(), 'a,b,"Unit\nPrice"\r\n1,x,3\r\n', [("1", "x")]),
        (table(), '"x\ny",b,"z\nw",a\r\n1,2,3,4\r\n"x\ny",b,"z\nw",a\r\n', [("4", "2")]),
        (table(), '"Stock\n"A\n",b\n1,2\n', [("1", "2")]),
        (table([{"name": "p", "column": "unit price"}]), 'id;"Unit \r\nPrice"\r\n1;2\r\n', [("2",)]),
        (table([{"name": "p", "column": "Unit\nPrice"}]), 'id,"Unit\r\nPrice"\n1,2\nid,Unit Price\n', [("2",)]),
        (table([], multiline=True), 'a,"b\n1,2"\n3,4\n', [("3", "4")]),
        (table(), "a,b\na,a\n", [("a", "a")]),
        (table([{"name": "a"}]), "a\nA\n", [("A",)]),
        (table([{"name": "a"}]), "a\n1\n\x1a\r\n", [("1",)]),
        (table([{"name": "a"}, {"name": "b", "type": "int", "default": 0}]), "A\na;b\nx;5\n", [("x", 5)]),
        (table(), f'a,b\n{NBSP}x {NBSP},{NBSP}\n"{NBSP}y",z{NBSP}z\n', [("x", None), (f"{NBSP}y", f"z{NBSP}z")]),
        (
            table([{"name": "a", "null": "NA"}, {"name": "b", "trim": "none"}]),
            f"a,b\nNA{NBSP},x{NBSP}\n",
            [(None, f"x{NBSP}")],
        ),
        (fixed({"name": "r", "fields": [{"name": "a", "width": 4}]}, length=4, ragged=True), "ab\n", [("ab",)]),
        (table([{"name": "a", "type": "int", "width": "rest"}], header=False, escape="\\"), '"1\\2"\n', [(12,)]),
        (sets(), f"a ={NBSP}1\nb = 2{NBSP}\n", [("1", "2")]),
        (fixed({"name": "r", "fields": [{"name": "a", "width": 4}]}), f"{NBSP}x{NBSP} \n", [(f"{NBSP}x",)]),
    ],
)
def test_it_reads_like_the_clean_file(layout, text, rows):
    result = read(layout, text)
    assert result.report.ok
    assert [tuple(row.values()) for row in result["r"].to_pylist()] == rows


def test_a_wrapped_name_is_one_line_in_the_table():
    result = read(table([]), 'id,"Unit\nPrice"\r\n1,3\r\n1,2,3\r\n')
    assert result["r"].to_pylist() == [{"id": "1", "Unit Price": "3"}]
    assert [reject["line"] for reject in result.rejects.to_pylist()] == [4]


@pytest.mark.parametrize(
    ("encoding", "data", "shown"),
    [
        ("windows-1252", b"a,b\n\xe9\x81,\x9d\n", r"é\x81,\x9D"),
        ("windows-1252", b"\xe9\x81,b\n1,2\n", r'the header is "é\x81,b": "a" is missing; "é\x81" is not'),
        ("shift_jis", "a,b\n日本".encode("shift_jis") + b"\xfd,1\n", r"日本\xFD,1"),
        ("utf-16le", "a,b\nx\ud800,y\n".encode("utf-16le", "surrogatepass"), r"x\x00\xD8,y"),
    ],
)
def test_a_message_shows_the_bytes_that_did_not_decode(encoding, data, shown):
    report = read(table(encoding=encoding), data).report
    assert shown in str(report)
    assert r"\xFF" not in f"{report} {report.header}"


REPEATING = [{"name": "a"}, {"name": "g", "repeat": 2, "fields": [{"name": "b"}]}]
SHIFTABLE = {"name": "r", "fields": [{"name": "id", "width": 3}, {"name": "n", "width": 4, "type": "int"}]}


@pytest.mark.parametrize(
    ("layout", "text", "code", "cause"),
    [
        (table([], multiline=False), 'id,name,"Unit\nPrice"\r\n1,x,3\r\n', "header", "line break"),
        (table([]), 'id,name,"Unit\r\n1,x,3\r\n', "header", "not closed"),
        (table([]), 'a,"b\n1,2"\n3,4\n', "header", '"multiline"'),
        (table([]), "é,b\n1,2\nB,É\n", "header", "another order"),
        (table(), "a,b\n1,2\nb,a\n4,3\n", "header", "another order"),
        (table([{"name": "n", "column": "#"}, AB[1]], comment="#"), "#,b\n1,2\n", "header", '"comment"'),
        (table(AB, {"name": "t", "at": "last", "pattern": "END"}), "a,b\n1,2\n", "structure", "t as the last line"),
        (table(AB, {"name": "t", "at": "first", "pattern": "GO"}), "a,b\n1,2\n", "structure", "t as the first line"),
        (table(header=False), f"{BOM}1,2\n{BOM}3,4\n", "encoding", "byte-order mark"),
        (sets(), f"a=1\n\n{BOM}a=3\nb=4\n", "encoding", "byte-order mark"),
        (fixed(SHIFTABLE), f"A011234\n{BOM}A02123\n", "encoding", "byte-order mark"),
        (sets(set_start="BEGIN", set_end="END"), "BEGIN\na=1\nEND\nBEGN\na=2\nEND\n", "syntax", '"BEGIN"'),
        (table(header=False), "x,1\ny,2\n".encode("utf-16-be"), "encoding", "UTF-16"),
        (table(header=False), "x,1\ny,2\n".encode("utf-16-le"), "encoding", "UTF-16"),
        (table(REPEATING, header=False), '1,"x,y\n2,z,w\n3,12",p\n', "quote", '"multiline"'),
        (table([*AB, {"name": "c"}], ragged=True), 'a,b,c\n1,"x,2\n3,y,4\n5,12"\n', "quote", '"multiline"'),
        (fixed(SHIFTABLE), "éb1234\n", "length", '"positions": "bytes"'),
    ],
)
def test_it_fails_with_the_cause(layout, text, code, cause):
    report = read(layout, text).report
    assert not report.ok
    assert any(problem.code == code and cause in problem.message for problem in report.problems), report.problems


PAID = {"name": "r", "pattern": "paid {n:int}"}


@pytest.mark.parametrize(
    ("layout", "text", "warned"),
    [
        (fixed(PAID), "paid 1500\npaid 15", True),
        (fixed(PAID, structure="r+"), "paid 1500\npaid 15", True),
        (fixed(PAID, {"name": "t", "pattern": "end"}, structure="r* t"), "paid 1\nend", False),
        (
            fixed(
                PAID,
                {"name": "t", "pattern": "end {n:int}", "checks": ["n = count(r)"]},
                {"name": "filler", "pattern": "999", "ignore": True},
            ),
            "paid 1\nend 1\n999",
            False,
        ),
    ],
)
def test_only_a_trailer_excuses_a_missing_line_end(layout, text, warned):
    report = read(layout, text).report
    assert report.ok
    assert [problem.code for problem in report.problems] == ["cut"] * warned


def test_a_wide_layout_takes_short_lines_a_few_at_a_time():
    fields = [{"name": f"n{index}", "width": 5, "type": "decimal", "scale": 2} for index in range(500)]
    layout = fixed({"name": "r", "fields": [{"name": "k", "width": 1}, *fields]})
    sizes = [len(rows) for _, rows in rowcall.batches(b"1\n" * 20_000, layout)]
    assert sum(sizes) == 20_000
    assert max(sizes) <= 2_100
