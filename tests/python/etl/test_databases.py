"""What holds in every database: all or nothing, once, and exact."""

import datetime as dt
import hashlib
import json
import random
from decimal import Decimal

import pytest
from warehouses import SALES, name, sales, statuses

import rowcall

only_on = lambda *kinds: pytest.mark.parametrize("each", kinds, indirect=True)  # noqa: E731


def table_of(*fields):
    return {"format": "delimited", "delimiter": "|", "records": [{"name": "t", "header": True, "fields": list(fields)}]}


def test_rows_rejects_and_audit_go_in_together_and_once(each):
    text = sales(1, "x\0", 3)
    each.put(name(1), text)
    run = each.run()
    assert (statuses(run), run.exit_status) == (["loaded"], 0), run
    assert (run.outcomes[0].rows, run.outcomes[0].rejected) == ({"sale": 2, "end": 1}, 1)
    assert statuses(each.run()) == ["duplicate"]
    assert each.sql("select id, _load_id from sale order by id") == [(1, 1), (3, 1)]
    rejects = each.sql("select load_id, line, byte_offset, field, code, raw from rowcall_rejects")
    assert rejects == [(1, 3, 16, "id", "value", "x\\0,1.10")]
    digest = hashlib.sha256(text.encode()).hexdigest()
    audit = each.audit("feed, file_name, hash, status, rows_read, rows_loaded, rows_rejected, header, error")
    assert audit == [("sales", name(1), digest, "loaded", 4, 3, 1, "id,price", None)]
    assert json.loads(each.audit("record_counts")[0][0])["sale"]["kept"] == 2


def test_a_file_that_fails_at_its_end_leaves_only_its_audit_row(each, monkeypatch):
    monkeypatch.setattr("rowcall.etl._tables._HELD_BYTES", 1)
    each.put(name(1), sales(1))
    each.put(name(2), sales(2, "x", stated=9))
    each.put(name(3), sales(3))
    run = each.run(archive="done", quarantine="bad")
    assert (statuses(run), run.exit_status) == (["loaded", "failed", "loaded"], 1), run
    assert (each.ids(), each.sql("select * from rowcall_rejects")) == ([1, 3], [])
    status, header, error = each.audit("status, header, error")[1]
    assert (status, header) == ("failed", "id,price")
    assert "rows is 9, but count(sale) is 2" in error
    assert [each.files(folder) for folder in ("inbox", "done", "bad")] == [[], [name(1), name(3)], [name(2)]]


def test_replace_keeps_the_old_rows_until_all_files_pass(each):
    keys = {"mode": "replace", "archive": "done", "quarantine": "bad"}
    each.put(name(1), sales(1))
    assert each.run(**keys).ok
    each.put(name(2), sales(2))
    each.put(name(3), sales(3, stated=2))
    assert statuses(each.run(**keys)) == ["held", "failed"]
    assert statuses(each.run(**keys)) == ["held"]  # Alone, it would pass for the whole set.
    assert each.ids() == [1]
    each.put(name(3), sales(3))
    assert statuses(each.run(**keys)) == ["loaded", "loaded"]
    assert each.ids() == [2, 3]


def test_a_key_violation_leaves_nothing_and_stops_no_other_feed(each):
    conflict = "on conflict ignore" if each.kind == "sqlite" else ""
    each.sql(f"create table sale (id bigint primary key {conflict}, price text)")
    each.put(name(1), sales(1, 2, 2))
    feeds = [
        {"name": "keyed", "source": "inbox", "layout": SALES},
        {"name": "free", "source": "inbox", "layout": SALES, "tables": {"sale": "free", "end": None}},
    ]
    run = each.run({"feeds": feeds, "archive": "done", "quarantine": "bad"})
    assert (statuses(run), run.exit_status) == (["failed", "loaded"], 4), run
    assert (each.ids(), each.ids("free"), each.has("end"), each.files("inbox")) == ([], [1, 2, 2], False, [name(1)])


def test_every_type_arrives_exact(each):
    draw = random.Random(1)
    scales = [0, 1, 2, 4, 7, 18, 37, 38]
    fields = [{"name": f"d{scale}", "type": "decimal", "scale": scale} for scale in scales]
    fields += [{"name": kind, "type": kind} for kind in ("int", "float", "bool", "date", "time", "datetime", "text")]
    fields.append({"name": "instant", "type": "datetime", "utc": True})
    wholes = [0, 1, -1, 10**38 - 1, 1 - 10**38, *(10**n for n in range(38))]
    wholes += [draw.randrange(-(10**n), 10**n) // 10 ** (z := draw.randrange(n)) * 10**z for n in [*range(1, 38)] * 5]
    others = [
        f"{2**63 - 1}|0.1|y|0001-01-01|00:00:00|0001-01-01 00:00:00|007|2026-03-02T01:00:00+05:30",
        f'{-(2**63)}|1.7976931348623157e308|n|9999-12-31|23:59:59.999999|9999-12-31 23:59:59.999999|""|',
        f"|0.30000000000000004||1969-12-31|01:02:03.5|1969-12-31 23:59:59.000001|{'ñ😀' * 999}|1960-01-01T00:00:00.25Z",
        '0|||||2026-03-02 10:20:30.1|"a\r\nb\n\\\'?"|',
    ]
    lines = [
        "|".join([*(format(Decimal(f"{whole}e-{scale}"), "f") for scale in scales), others[n % len(others)], str(n)])
        for n, whole in enumerate(wholes)
    ]
    layout = table_of(*fields, {"name": "n", "type": "int"})
    names = [field["name"] for field in fields]
    path = each.put("all.txt", "\n".join(["|".join([*names, "n"]), *lines, "|" * len(fields) + "999", ""]))
    run = each.run(layout=layout)
    assert run.ok, run

    def stored(value):
        if each.kind == "sqlite" and isinstance(value, dt.time | dt.datetime | dt.date | Decimal):
            return format(value, "f") if isinstance(value, Decimal) else str(value)
        return value

    expected = [tuple(stored(row[column]) for column in names) for row in rowcall.read(path, layout)["t"].to_pylist()]
    assert each.sql("select " + ", ".join(f'"{column}"' for column in names) + " from t order by n") == expected


DECIMAL, DATETIME = {"type": "decimal", "scale": 3}, {"type": "datetime"}
SERVERS = ("postgresql", "odbc")
TYPED = (*SERVERS, "duckdb")
MISFITS = [
    (TYPED, "numeric(10,2)", DECIMAL, "1.235"),
    (TYPED, "numeric(5,3)", DECIMAL, "100"),
    (SERVERS, "numeric(5,-2)", {"type": "int"}, "149"),
    ((*TYPED, "sqlite"), "double precision", DECIMAL, "1.235"),
    ((*TYPED, "sqlite"), "double precision", {"type": "int"}, "9007199254740993"),
    ((*TYPED, "sqlite"), "bigint", DECIMAL, "1.5"),
    ((*TYPED, "sqlite"), "date", {}, "00123"),
    (TYPED, "bigint", {"type": "float"}, "1.5"),
    (TYPED, "real", {"type": "float"}, "0.1"),
    (TYPED, "integer", {"type": "int"}, "2147483648"),
    (TYPED, "date", DATETIME, "2026-03-02 10:00"),
    (TYPED, "timestamp(0)", DATETIME, "2026-03-02 10:00:00.5"),
    (TYPED, "timestamptz", DATETIME, "2026-03-02 10:00"),
    (TYPED, "timestamp", DATETIME | {"utc": True}, "2026-03-02 10:00"),
    (SERVERS, "varchar(3)", {}, '"abc "'),
    (SERVERS, "text", {}, "a\0b"),
    (["sqlite"], "decimal(20,3)", DECIMAL, "1.1"),
    (["sqlite"], "string", {}, "007"),
    (["sqlite"], "integer primary key", {"type": "int"}, ""),
]


@pytest.mark.parametrize(
    ("each", "declared", "field", "value"),
    [(kind, *case) for kinds, *case in MISFITS for kind in kinds],
    indirect=["each"],
)
def test_a_column_that_would_change_a_value_is_refused_by_name(each, declared, field, value):
    each.sql(f"create table t (amount {declared}, other text)")
    each.put("a.txt", f"amount|other\n{value}|x\n")
    run = each.run(layout=table_of({"name": "amount"} | field, {"name": "other"}))
    assert (statuses(run), run.exit_status) == (["failed"], 4)
    assert "t.amount is " in run.outcomes[0].message
    assert each.sql("select * from t") == []


@only_on(*TYPED)
def test_an_existing_table_takes_what_it_can_hold(each):
    each.sql(
        "create table orders (note text default 'n', flag smallint, day timestamp(0), cost numeric(6,4), "
        "units numeric(5), whole integer, code varchar(3), id integer)"
    )
    each.put("a.txt", "ID|Code|Cost|Units|Whole|Day|Flag\n7|añb|-99.5|99999|12|2026-03-02|y\n")
    fields = [("ID", "int"), ("Code", "text"), ("Units", "int"), ("Day", "date"), ("Flag", "bool")]
    decimals = [{"name": "Cost"} | DECIMAL, {"name": "Whole", "type": "decimal", "scale": 0}]
    layout = table_of(*({"name": column, "type": kind} for column, kind in fields), *decimals)
    run = each.run(layout=layout, tables={"t": f"{each.schema if each.port else 'main'}.Orders"})
    assert run.ok, run
    assert each.sql("select * from orders") == [
        ("n", 1, dt.datetime(2026, 3, 2), Decimal("-99.5"), 99999, 12, "añb", 7)
    ]


def test_names_and_values_never_become_sql(each):
    odd = "x\"); drop table sale; --'?%s$1"
    each.put(f"{odd}.csv", '"{0}"|b\n"{0}"|2\n'.format(odd.replace('"', '""')))
    layout = {"format": "delimited", "delimiter": "|", "records": [{"name": "t", "header": True}]}
    run = each.run(name=odd, layout=layout, tables={"t": odd})
    assert run.ok, run
    quoted = '"' + odd.replace('"', '""') + '"'
    assert each.sql(f"select {quoted}, b from {quoted}") == [(odd, "2")]
    assert each.audit("feed, file_name") == [(odd, f"{odd}.csv")]


@only_on(*SERVERS)
def test_a_name_that_would_be_cut_is_refused(each):
    each.put(name(1), sales(1))
    assert "longer than the database allows" in each.run(tables={"sale": "s" * 64}).outcomes[0].message


def test_feeds_from_a_query(each):
    each.sql("create table feeds (name text, folder text, header text)")
    each.sql(
        "insert into feeds values ('towns', 'inbox', 'code|town'), ('parts', 'inbox', 'part,size'), "
        "('sly', '${PG_SECRET}', 'a')"
    )
    each.put("towns_1.txt", "code|town\n007|Vigo\n")
    each.put("parts_1.txt", "part,weight\nbolt,3\n")
    each.put("stray.txt", "")
    run = each.run({"feeds": {"query": "select * from feeds order by name", "archive": "done"}})
    assert [(o.feed, o.status, o.exit_status) for o in run.outcomes] == [
        ("sly", "failed", 2),
        ("parts", "failed", 1),
        ("parts", "unexpected", 0),
        ("towns", "loaded", 0),
    ], run
    assert each.sql("select code, town from towns") == [("007", "Vigo")]
    assert each.audit("file_name, header")[1] == ("parts_1.txt", "part,weight")


def test_a_dry_run_changes_nothing(each):
    each.put(name(1), sales(1))
    each.put(name(2), sales(2, stated=5))
    keys = {"archive": "done", "quarantine": "bad", "dry_run": True}
    assert statuses(each.run(**keys)) == ["ready", "failed"]
    assert each.files(".") == ["inbox", "job.json"]
    assert not each.has("rowcall_loads")
    each.sql("create table sale (id bigint, price real)")
    assert "sale.price is " in each.run(**keys).outcomes[0].message


@only_on("odbc")
def test_another_odbc_database_is_read_through_the_drivers_own_catalog(each, monkeypatch):
    monkeypatch.setattr("rowcall.etl._databases.odbc.Odbc._product_name", lambda _: "Other")
    each.put(name(1), sales(1, 2))
    run = each.run()
    assert run.ok, run
    assert each.sql("select id, price from sale") == [(1, Decimal("1.10")), (2, Decimal("1.10"))]
    each.sql("create table coarse (id integer, price numeric(9,1))")
    assert "coarse.price is numeric" in each.run(name="other", tables={"sale": "coarse"}).outcomes[0].message


@only_on(*SERVERS)
def test_a_refused_login_shows_no_password(each, monkeypatch):
    monkeypatch.setenv("PG_SECRET", "wrong-secret")
    each.put(name(1), sales(1))
    run = each.run(quarantine="bad")
    assert (run.exit_status, each.files("inbox")) == (4, [name(1)])
    assert "authentication failed" in str(run)
    assert "wrong-secret" not in str(run)
