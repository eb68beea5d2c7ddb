"""What a result, a table, a report and a layout look like, as text and as HTML."""

from html.parser import HTMLParser

import pytest
from samples import EVERY_TYPE, EVERY_TYPE_DATA, LARGE, PARCELS, parcels, table_of

import rowcall

OUR_TAGS = {"div", "style", "span", "b", "i", "br", "pre", "mark", "details", "summary"}
OUR_TAGS |= {"table", "thead", "tbody", "tr", "th", "td"}


class Page(HTMLParser):
    """A view as a browser takes it: `texts[tag]` holds the text of each such element."""

    def __init__(self, shown):
        super().__init__()
        self.texts, self._open = {}, []
        self.feed(shown._repr_html_())
        assert self._open == []
        self.text = self.texts["div"][0].replace(self.texts["style"][0], "")

    def handle_starttag(self, tag, attributes):
        assert tag in OUR_TAGS
        assert {name for name, _ in attributes} <= {"class", "open"}
        if tag != "br":
            self._open.append((tag, len(self.texts.setdefault(tag, []))))
            self.texts[tag].append("")

    def handle_endtag(self, tag):
        assert self._open.pop()[0] == tag

    def handle_data(self, data):
        for tag, place in self._open:
            self.texts[tag][place] += data


def test_a_result_as_text():
    layout = table_of({"name": "town"}, {"name": "n", "type": "int"}, max_rejects=1)
    result = rowcall.read("東京|1\nYs|x\n|300\n".encode(), layout, name="towns.txt")
    assert repr(result).split("\n") == [
        "<rowcall.Result towns.txt: ok: 2 kept, 1 rejected>",
        'towns.txt:2:4: error: r.n: expected a number, found "x"',
        "    2 | Ys|x",
        "      |    ^",
        "r: 2 rows",
        "  town    n",
        "  text  int",
        "  東京    1",
        "  null  300",
    ]
    assert repr(result.report).split("\n")[1:] == repr(result).split("\n")[1:4]
    assert repr(result["r"]).split("\n") == ["<rowcall.Table r: 2 rows, 2 columns>", *repr(result).split("\n")[5:]]
    assert repr(rowcall.Layout(layout)) == "<rowcall.Layout delimited, 1 table>\n  r(town text, n int)"


def test_values_are_shown_exactly():
    cells = Page(rowcall.read(EVERY_TYPE_DATA, EVERY_TYPE)["r"]).texts["td"]
    assert cells[:7] == ["1", "plain", "9007199254740993", "1.23", "0.5", "True", "2024-02-29"]
    assert cells[11:20] == ["null"] * 9
    assert cells[23] == f"-{'9' * 36}.99"
    tiny = rowcall.read(b"0.00000001\n", table_of({"name": "d", "type": "decimal", "scale": 8}))["r"]
    assert Page(tiny).texts["td"] == ["0.00000001"]


def test_a_result_shows_its_verdict_counts_rows_and_problems():
    page = Page(rowcall.read(parcels(10, claimed=11)[0], PARCELS, strict=False, name="vans.txt"))
    assert page.text.startswith("not ok vans.txt 11 kept, 1 rejected")
    assert "line 7, column 13 · parcel.kilos · code value" in page.text
    assert "n is 11, but count(parcel) is 10" in page.text
    assert (page.texts["pre"][0], page.texts["mark"]) == ("P|5|Nowhere|heavy", ["heavy"])
    assert "Málaga" in page.texts["td"]
    assert page.texts["td"][-10:-5] == ["parcel", "10", "9", "1", "0"]


def test_why_a_file_failed_is_seen_before_any_number_of_rejects():
    report = rowcall.check(b"P|1|Ys|heavy\n" * 5000 + b"E|1\n", PARCELS)
    page = Page(report)
    assert "count(parcel) is 5000" in page.text.split("4,996 more problems")[0]
    assert len(page.texts["mark"]) == 100
    assert page.text.endswith("and 4,900 more problems")
    assert "count(parcel) is 5000" in repr(report)


def test_text_from_a_file_or_a_layout_stays_text():
    evil = "<img src=x onerror=f()>&lt;"
    fields = [{"name": evil, "null": [evil + "?"]}, {"name": "n", "type": "int"}]
    layout = {**table_of(), "description": evil, "records": [{"name": evil, "description": evil, "fields": fields}]}
    data = f"{evil}|1\n\x1b[2J|2\n{evil}|{evil}\n".encode()
    result = rowcall.read(data, layout, strict=False, name=evil)
    several = rowcall.read([data, data], layout, strict=False)
    for shown in (result, result[evil], result.rejects, result.report, rowcall.Layout(layout), several):
        assert evil in Page(shown).text
        assert "\x1b" not in shown._repr_html_() + repr(shown)
    assert Page(result.report).texts["mark"] == [evil]


@pytest.mark.parametrize(
    ("data", "layout", "says"),
    [
        (LARGE, PARCELS, "and 59,935 more rows"),
        (b",".join(b"c%d" % i for i in range(900)) + b"\n" + b"1," * 899 + b"1\n", None, "more columns"),
        (b"a\n" + b"x" * 1_000_000 + b"\n", None, "xxx..."),
    ],
    ids=["long", "wide", "long cell"],
)
def test_a_view_is_small_whatever_it_shows(data, layout, says):
    result = rowcall.read(data, layout)
    assert says in Page(result).text
    assert says in repr(result)
    assert len(result._repr_html_()) < 30_000
    assert len(repr(result)) < 3000


def test_tables_with_no_rows_or_no_columns():
    for result in (
        rowcall.read(b"", strict=False),
        rowcall.read(b"a,b\n"),
        rowcall.read(b"X\n", table_of({"is": "X"})),
    ):
        (table,) = result.values()
        assert f"{len(table)} row" in Page(result).text
        assert f"{len(table.schema)} columns" in repr(table)


@pytest.mark.parametrize("name", rowcall.builtin_layouts())
def test_a_layout_shows_every_column(name):
    layout = rowcall.Layout(f"builtin:{name}")
    assert {column.name for columns in layout.tables.values() for column in columns} <= set(Page(layout).texts["td"])
