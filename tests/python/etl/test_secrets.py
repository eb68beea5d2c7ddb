"""What comes from the environment reaches no message or audit row, and hiding it harms nothing else."""

import pytest
from loopback import web
from warehouses import name, sales, statuses

from rowcall.etl import JobError
from rowcall.etl._job import read_job


def test_a_secret_that_is_in_a_files_name_by_chance_does_not_rename_it(warehouse, monkeypatch):
    monkeypatch.setenv("WEB_USER", "sales_2026")
    with web({f"/{name(1)}": sales(1)}) as (address, _):
        assert statuses(warehouse.run(source=f"{address}/{name(1)}", user="${WEB_USER}")) == ["loaded"]
    assert warehouse.audit("file_name") == [(name(1),)]


@pytest.mark.parametrize("end", ["a.csv?v=1", "{date}/a.csv"])
def test_a_whole_address_stays_hidden_once_it_is_filled_in(warehouse, monkeypatch, end):
    with web({}) as (address, _):
        monkeypatch.setenv("FEED", f"{address}/t0ken-in-path/{end}")
        run = warehouse.run(source="${FEED}")
    assert statuses(run) == ["missing"]
    assert "t0ken" not in f"{run} {warehouse.audit('*')}"


@pytest.mark.parametrize("password", ["left/right", "left@right"])
def test_a_database_address_that_would_split_its_password_is_refused(password):
    with pytest.raises(JobError, match="%2F") as caught:
        read_job({"database": f"postgresql://etl:{password}@127.0.0.1/db", "feeds": [{"name": "a"}]})
    assert "left" not in str(caught.value)
