"""FTP, FTPS, SFTP, HTTP and HTTPS."""

import contextlib
import socket
import time

import asyncssh
import loopback
import pytest
from loopback import BASIC, PASSWORD, USER
from pyftpdlib.filesystems import AbstractedFS
from warehouses import name, sales, statuses

LOGIN = {"user": USER, "password": "${FEED_SECRET}", "settle": 0}


@pytest.fixture(autouse=True)
def secret(monkeypatch):
    monkeypatch.setenv("FEED_SECRET", PASSWORD)
    monkeypatch.setattr("rowcall.etl._sources.base._FIRST_PAUSE", 0)


@pytest.fixture(params=["ftp", "ftps", "sftp"])
def remote(request, warehouse, authority):
    """The keys of a feed that reads the warehouse's inbox through a server."""
    if request.param == "sftp":
        server, trust = loopback.sftp(warehouse.home, warehouse.home / "hosts"), {"known_hosts": "hosts"}
    else:
        server = loopback.ftp(warehouse.home, authority if request.param == "ftps" else None)
        trust = {"ca_file": str(authority / "ca.pem")}
    with server as address:
        yield {"source": f"{address}/inbox"} | LOGIN | trust


def require_refused(warehouse, run, words):
    assert (statuses(run), run.exit_status) == (["failed"], 4), run
    assert words in run.outcomes[0].message
    assert (warehouse.ids(), warehouse.files("done"), warehouse.files("bad")) == ([], [], [])


def test_a_remote_folder(warehouse, remote):
    ids = list(range(400_000))  # More than one SFTP window.
    warehouse.put(name(1), sales(*ids))
    warehouse.put(name(2), sales(3, stated=2))
    (warehouse.inbox / "folder").mkdir()
    keys = remote | {"archive": "done", "quarantine": "bad", "select": "file.size > 0 and file.modified < now()"}
    run = warehouse.run(**keys)
    assert statuses(run) == ["loaded", "failed"], run
    assert statuses(warehouse.run(delete_remote=True, **keys)) == ["duplicate", "failed"]
    assert [warehouse.files(folder) for folder in ("inbox", "done", "bad")] == [["folder"], [name(1)], [name(2)]]
    assert warehouse.ids() == ids


def test_a_dated_address_with_its_login_only_downloads(warehouse, remote):
    warehouse.put("día 20260302.bin", b"\0\r\n\xff")
    source = remote["source"].replace("//", f"//{USER}:${{FEED_SECRET}}@") + "/día {date:%Y%m%d}.bin"
    keys = remote | {"source": source, "user": None, "password": None, "layout": None, "download_to": "got"}
    runs = [warehouse.run(as_of=f"2026-03-0{day}", **keys) for day in (2, 2, 3)]
    assert [statuses(run) for run in runs] == [["downloaded"], ["duplicate"], ["missing"]], runs
    assert [path.read_bytes() for path in (warehouse.home / "got").iterdir()] == [b"\0\r\n\xff"]
    assert "s3cr" not in str(warehouse.audit("*"))


def test_a_wrong_password_and_a_wrong_folder(warehouse, remote):
    require_refused(warehouse, warehouse.run(**remote | {"password": "wrong"}), "the login")
    require_refused(warehouse, warehouse.run(**remote | {"source": remote["source"] + "es"}), "inboxes")


def test_ftps_checks_the_certificate_and_never_falls_back(warehouse, authority):
    with loopback.ftp(warehouse.inbox, authority) as address:
        require_refused(warehouse, warehouse.run(source=address, **LOGIN), "CERTIFICATE_VERIFY_FAILED")
    logins = []
    with loopback.ftp(warehouse.inbox, ftp_USER=lambda _, user: logins.append(user)) as address:
        require_refused(warehouse, warehouse.run(source=address.replace("ftp", "ftps"), **LOGIN), "refused TLS")
    assert logins == []


def test_sftp_checks_the_host_key_and_takes_a_key_file(warehouse):
    warehouse.put(name(1), sales(1))
    key, hosts = asyncssh.generate_private_key("ssh-ed25519"), warehouse.home / "hosts"
    key.write_private_key(warehouse.home / "id")
    public = key.export_public_key().decode()
    with loopback.sftp(warehouse.inbox, hosts, public) as address:
        keys, known = {"source": address, "user": USER, "key_file": "id", "known_hosts": "hosts"}, hosts.read_text()
        for text, words in [("", "is not in"), (f"{known.split()[0]} {public}", "differs")]:
            hosts.write_text(text)
            require_refused(warehouse, warehouse.run(**keys), words)
        hosts.write_text(known)
        assert warehouse.run(**keys).ok


def test_a_remote_name_cannot_leave_its_folder(warehouse):
    class Files(AbstractedFS):
        def listdir(self, path):
            return ["../escaped.txt", "..\\escaped.txt", "plain.txt"]

    warehouse.put("plain.txt", "a")
    (warehouse.home / "escaped.txt").write_text("b")
    with loopback.ftp(warehouse.home, abstracted_fs=Files) as address:
        run = warehouse.run(source=f"{address}/inbox", layout=None, download_to="got/here", **LOGIN)
    assert statuses(run) == ["downloaded", "unexpected", "unexpected"]
    assert (warehouse.files("got"), warehouse.files("got/here")) == (["here"], ["plain.txt"])


def test_a_short_ftp_download_is_no_file(warehouse):
    class Files(AbstractedFS):
        def getsize(self, path):
            return super().getsize(path) + 1

    warehouse.put(name(1), sales(1))
    with loopback.ftp(warehouse.inbox, abstracted_fs=Files) as address:
        run = warehouse.run(source=address, archive="done", quarantine="bad", **LOGIN)
    require_refused(warehouse, run, "22 of 23 bytes (3 attempts)")


@pytest.mark.parametrize("scheme", ["ftp", "sftp", "http"])
def test_a_silent_server_meets_the_time_limit(warehouse, scheme):
    (warehouse.home / "hosts").touch()
    with socket.create_server((loopback.HOST, 0)) as silent:
        source = f"{scheme}://{loopback.HOST}:{silent.getsockname()[1]}/{name(1)}"
        run = warehouse.run(source=source, timeout="100ms", retries=1, known_hosts="hosts", **LOGIN)
    require_refused(warehouse, run, "(2 attempts)")


def test_https_with_a_login_and_the_date(warehouse, authority):
    with loopback.web({"/get?day=2026-03-02": sales(1)}, authority) as (address, requests):
        keys = {"source": address + "/get?day={date}", "save_as": "sales_{date:%Y%m%d}_1.csv", **LOGIN}
        require_refused(warehouse, warehouse.run(as_of="2026-03-02", **keys), "CERTIFICATE_VERIFY_FAILED")
        keys |= {"ca_file": str(authority / "ca.pem"), "archive": "done"}
        assert statuses(warehouse.run(as_of="2026-03-02", **keys)) == ["loaded"]
        absent = warehouse.run(as_of="2026-03-03", **keys)
    assert (statuses(absent), absent.exit_status, warehouse.files("done")) == (["missing"], 3, [name(1)])
    assert requests == [("/get?day=2026-03-02", BASIC), ("/get?day=2026-03-03", BASIC)]


def test_the_next_number_in_the_address(warehouse):
    pages = {f"/{name(f'{part:03}')}": sales(part) for part in (5, 6)}
    with loopback.web(pages) as (address, _):
        keys = {"source": f"{address}/{name('{sequence:03d}')}", "first": 5}
        assert statuses(warehouse.run(**keys)) == ["loaded", "loaded"]
        assert statuses(warehouse.run(**keys)) == ["missing"]
        pages[f"/{name('008')}"] = sales(8)
        assert statuses(warehouse.run(**keys)) == ["gap"]
        pages[f"/{name('007')}"] = sales(7)
        assert statuses(warehouse.run(**keys)) == ["loaded", "loaded"]
    assert warehouse.ids() == [5, 6, 7, 8]


def trickle(request):
    request.answer(200, Content_Length=1000)
    with contextlib.suppress(OSError):
        for _ in range(1000):
            request.wfile.write(b"x")
            time.sleep(0.02)


@pytest.mark.parametrize(
    ("page", "words", "attempts"),
    [
        (lambda request: request.answer(200, sales(1), Content_Length=99), "IncompleteRead", 2),
        (
            lambda request: request.answer(200, "2\r\nid\r\n", Content_Length=None, Transfer_Encoding="chunked"),
            "attempts",
            2,
        ),
        (lambda request: request.answer(200, sales(1), Content_Length=None), "trust_unsized", 1),
        (lambda request: request.answer(206, sales(1)), "206", 1),
        (lambda request: request.answer(401), "401", 1),
        (lambda request: request.answer(503), "503", 2),
        (lambda request: request.answer(302, Location=request.path), "more than 10 times", 11),
        (trickle, '"timeout"', 2),
    ],
)
def test_what_is_not_a_whole_file(warehouse, page, words, attempts):
    with loopback.web({f"/{name(1)}": page}) as (address, requests):
        run = warehouse.run(source=f"{address}/{name(1)}", archive="done", quarantine="bad", retries=1, timeout="500ms")
    require_refused(warehouse, run, words)
    assert len(requests) == attempts


def test_a_retry_cures_a_passing_fault(warehouse):
    answers = iter([(503, ""), (200, sales(1))])
    with loopback.web({f"/{name(1)}": lambda request: request.answer(*next(answers))}) as (address, _):
        assert warehouse.run(source=f"{address}/{name(1)}").ok
    assert warehouse.ids() == [1]


def test_a_redirect_takes_no_login_to_another_server_and_never_drops_tls(warehouse, authority):
    with loopback.web({"/file": sales(1)}) as (other, seen_by_other):
        pages = {
            f"/{name(1)}": lambda request: request.answer(302, Location="/moved"),
            "/moved": lambda request: request.answer(302, Location=f"{other}/file"),
        }
        with loopback.web(pages, authority) as (address, _):
            run = warehouse.run(source=f"{address}/{name(1)}", ca_file=str(authority / "ca.pem"), **LOGIN)
            require_refused(warehouse, run, "from https to http")
        with loopback.web(pages) as (address, seen):
            assert warehouse.run(source=f"{address}/{name(1)}", **LOGIN).ok
    assert ([login for _, login in seen], seen_by_other) == ([BASIC, BASIC], [("/file", None)])


def test_a_secret_in_the_address_is_hidden(warehouse, monkeypatch):
    monkeypatch.setenv("TOKEN", "t0ken-of-ours")
    with loopback.web({}) as (address, requests):
        run = warehouse.run(source=address + "/${TOKEN}/a.csv?key=${FEED_SECRET}")
    assert requests[0][0] == "/t0ken-of-ours/a.csv?key=s3cr%40t%2F%C3%B1%3Ax"
    assert "/***/a.csv answered 404" in str(run)
    assert not any(secret in f"{run} {warehouse.audit('*')}" for secret in ("t0ken", "s3cr"))
