"""Kills, a full disk, a dropped connection and two runs at once: each row is there exactly once."""

import itertools
import multiprocessing
import os
import signal
import subprocess
import sys

import interruptions
import pytest
from warehouses import Warehouse, name, sales, statuses

import rowcall.etl
from rowcall.etl import _tables

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["pytest", "pandas", "pyarrow.dataset", "duckdb", "rowcall.etl"])


def start(function, job, argument):
    process = PROCESSES.Process(target=function, args=(job, argument, {"PG_SECRET": os.environ["PG_SECRET"]}))
    process.start()
    return process


def exit_code(process):
    process.join()
    return process.exitcode


def require_each_once(warehouse, ids, names):
    assert warehouse.ids() == ids
    assert [file for file, status in warehouse.audit() if status == "loaded"] == names
    assert (warehouse.files("inbox"), warehouse.files("done")) == ([], names)


@pytest.mark.parametrize("mode", ["append", "replace"])
def test_a_kill_after_any_step(each, mode):
    stride = 1 if (each.kind, mode) == ("sqlite", "append") else 7
    for step in itertools.count(1 if mode == "append" else 3, stride):
        warehouse = Warehouse(each.home / str(step), each.kind, each.port)
        warehouse.sql("create table sale (id bigint, price text, _load_id bigint)")
        warehouse.sql("insert into sale (id) values (0)")
        warehouse.put(name(1), sales(1, "x", 2))
        warehouse.put(name(2), sales(3, 4))
        job = warehouse.job(mode=mode, archive="done", if_missing="pass")
        code = exit_code(start(interruptions.run_until_step, job, step))
        states = [[0], [1, 2, 3, 4]] if mode == "replace" else [[0], [0, 1, 2], [0, 1, 2, 3, 4]]
        assert warehouse.ids() in states
        run = rowcall.etl.run(job)
        assert run.ok, run
        require_each_once(warehouse, states[-1], [name(1), name(2)])
        assert warehouse.column("select line from rowcall_rejects") == [3]
        if code != -signal.SIGKILL:
            break
    assert code == 0
    assert step > 20


def test_kills_by_the_clock(each):
    ids = list(range(20_000 if each.kind == "odbc" else 200_000))
    each.put(name(1), sales(*ids))
    job = each.job(archive="done", if_missing="pass")
    seconds, kills = 0.01, 0
    while (code := exit_code(start(interruptions.run_for, job, seconds))) == -signal.SIGKILL:
        seconds, kills = seconds * 2, kills + 1
    assert code == 0
    assert kills > 1
    require_each_once(each, ids, [name(1)])


@pytest.mark.parametrize("each", ["sqlite", "duckdb"], indirect=True)
def test_a_full_disk(each):
    ids = list(range(200_000))
    each.put(name(1), sales(*ids))
    job = each.job(archive="done", quarantine="bad")
    assert exit_code(start(interruptions.run_with_room, job, 200_000)) == 4
    assert (each.ids(), each.files("inbox")) == ([], [name(1)])
    assert rowcall.etl.run(job).ok
    require_each_once(each, ids, [name(1)])


@pytest.mark.parametrize("each", ["postgresql", "odbc"], indirect=True)
def test_a_dropped_connection(each, monkeypatch):
    flush = _tables.FileWriter.flush

    def flush_and_drop(writer):
        flush(writer)
        writer.wait()
        each.sql("select pg_terminate_backend(pid, 5000) from pg_stat_activity where state = 'idle in transaction'")

    each.put(name(1), sales(1, 2))
    with monkeypatch.context() as patch:
        patch.setattr(_tables.FileWriter, "flush", flush_and_drop)
        assert each.run(archive="done").exit_status == 4
    assert (each.ids(), each.audit()) == ([], [(name(1), "failed")])
    assert each.run(archive="done").ok
    require_each_once(each, [1, 2], [name(1)])


def test_three_runs_at_once(each):
    names = [name(part) for part in range(8)]
    for part, file in enumerate(names):
        each.put(file, sales(*range(part * 100, part * 100 + 100)))
    job, barrier = each.job(archive="done", if_missing="pass"), PROCESSES.Barrier(3)
    processes = [start(interruptions.run_together, job, barrier) for _ in range(3)]
    assert [exit_code(process) for process in processes] == [0, 0, 0]
    assert rowcall.etl.run(job).ok
    require_each_once(each, list(range(800)), names)


def test_the_wait_for_a_lock_has_an_end(warehouse):
    warehouse.put(name(1), sales(1))
    holder = "import sqlite3, sys; c = sqlite3.connect(sys.argv[1]); c.execute('begin immediate'); print(); input()"
    command = [sys.executable, "-uc", holder, warehouse.home / "warehouse.db"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        run = warehouse.run({"lock_timeout": "100ms"})
        process.communicate(b"\n")
    assert run.exit_status == 4
    assert "lock_timeout" in str(run)


def test_a_file_that_grows_during_its_load_waits(warehouse, monkeypatch):
    path, add = warehouse.put(name(1), sales(1)), _tables.FileWriter.add
    monkeypatch.setattr(_tables.FileWriter, "add", lambda *args: (add(*args), path.write_text(sales(1, 2))))
    assert statuses(warehouse.run(archive="done", quarantine="bad")) == ["waiting"]
    assert (warehouse.ids(), warehouse.files("inbox")) == ([], [name(1)])


def test_an_archive_that_cannot_be_written_is_made_up_for_later(warehouse):
    warehouse.put(name(1), sales(1))
    (warehouse.home / "done").write_text("not a folder")
    assert statuses(warehouse.run(archive="done")) == ["loaded", "failed"]
    (warehouse.home / "done").unlink()
    assert statuses(warehouse.run(archive="done")) == ["duplicate"]
    require_each_once(warehouse, [1], [name(1)])
