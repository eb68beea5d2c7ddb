"""The databases that the loader is tested on, each read back through a library that the loader does not use for it."""

import json
import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import duckdb
import psycopg2

import rowcall.etl
from bench import postgres

SALES = {
    "format": "delimited",
    "file_name": "sales_{day:%Y%m%d}_{part:int}.csv",
    "max_rejects": 1,
    "structure": "sale* end",
    "records": [
        {
            "name": "sale",
            "header": True,
            "fields": [{"name": "id", "type": "int"}, {"name": "price", "type": "decimal", "scale": 2}],
        },
        {"name": "end", "pattern": "END {rows:int}", "checks": ["rows = count(sale)"]},
    ],
}


def sales(*ids, stated=None):
    return "id,price\n" + "".join(f"{id},1.10\n" for id in ids) + f"END {len(ids) if stated is None else stated}\n"


def name(part, day=2):
    return f"sales_202603{day:02}_{part}.csv"


def statuses(run):
    return [outcome.status for outcome in run.outcomes]


def connect_to_postgres(port, schema="public"):
    login = {"user": postgres.USER, "password": postgres.PASSWORD, "options": f"-c search_path={schema}"}
    connection = psycopg2.connect(host="127.0.0.1", port=port, dbname="postgres", **login)
    connection.autocommit = True
    return connection


class Warehouse:
    """A folder with an inbox and a job, and an empty database."""

    def __init__(self, home, kind="sqlite", port=None):
        self.home, self.kind, self.port = Path(home), kind, port
        self.inbox = self.home / "inbox"
        self.inbox.mkdir(parents=True)
        self.schema = f"s{time.monotonic_ns()}"
        login = f"{postgres.USER}:${{PG_SECRET}}@127.0.0.1:{port}"
        self.address = {
            "sqlite": "warehouse.db",
            "duckdb": "duckdb:warehouse.duckdb",
            "postgresql": f"postgresql://{login}/postgres?options=-csearch_path%3D{self.schema}",
            "odbc": f"odbc:Driver={{PostgreSQL Unicode}};Server=127.0.0.1;Port={port};Database=postgres;CommLog=0;"
            f"UID={postgres.USER};PWD=${{PG_SECRET}};ConnSettings=set search_path to {self.schema}",
        }[kind]
        if port:
            self.sql(f"create schema {self.schema}")

    def sql(self, statement):
        if self.port:
            with closing(connect_to_postgres(self.port, self.schema)) as connection:
                cursor = connection.cursor()
                cursor.execute(statement)
                return cursor.fetchall() if cursor.description else []
        if self.kind == "duckdb":
            with duckdb.connect(self.home / "warehouse.duckdb") as connection:
                found = connection.sql(statement)
                return [] if found is None else [tuple(row.values()) for row in found.to_arrow_table().to_pylist()]
        with closing(sqlite3.connect(self.home / "warehouse.db", isolation_level=None)) as connection:
            return connection.execute(statement).fetchall()

    def column(self, statement):
        return [value for (value,) in self.sql(statement)]

    def ids(self, table="sale"):
        return self.column(f"select id from {table} order by id") if self.has(table) else []

    def has(self, table):
        listing = "select table_name from information_schema.tables where table_schema = current_schema()"
        return table in self.column("select name from sqlite_master" if self.kind == "sqlite" else listing)

    def audit(self, columns="file_name, status"):
        return self.sql(f"select {columns} from rowcall_loads order by load_id")

    def put(self, file_name, text, age=60):
        path = self.inbox / file_name
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        os.utime(path, (time.time() - age,) * 2)
        return path

    def files(self, folder):
        return sorted(path.name for path in (self.home / folder).glob("*"))

    def job(self, job=(), **feed):
        feed = {"name": "sales", "source": "inbox", "layout": SALES} | feed
        path = self.home / "job.json"
        path.write_text(json.dumps({"database": self.address, "feeds": [feed]} | dict(job)))
        return path

    def run(self, job=(), as_of=None, dry_run=False, **feed):
        return rowcall.etl.run(self.job(job, **feed), as_of=as_of, dry_run=dry_run)
