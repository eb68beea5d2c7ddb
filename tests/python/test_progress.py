"""Progress, and Ctrl-C on a source that stalls."""

import io
import os
import pty
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
from samples import LARGE, PARCELS

import rowcall
from rowcall import _progress

CALLS = {
    "read": rowcall.read,
    "check": rowcall.check,
    "parse": rowcall.parse,
    "batches": lambda *given, **options: list(rowcall.batches(*given, **options)),
    "scan_polars": lambda *given, **options: rowcall.scan_polars(*given, "parcel", **options).collect(),
    "write_parquet": lambda *given, **options: rowcall.write_parquet(*given, "out", **options),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_function_is_told_up_to_the_total(call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_bytes(LARGE)
    told = []
    with open("a.txt", "rb") as file:
        call([file, b"E|0\n"], PARCELS, progress=lambda done, total: told.append((done, total)))
    assert told == sorted(told)
    assert told[-1] == (len(LARGE) + 4, len(LARGE) + 4)


def test_an_exception_from_the_function_stops_the_read():
    with pytest.raises(ZeroDivisionError):
        rowcall.check(LARGE, PARCELS, progress=lambda done, total: 1 / 0)


def drawn(descriptors, monkeypatch, source=LARGE, **options):
    """What a read writes to standard error, with no delay before it draws."""
    ours, theirs = descriptors
    monkeypatch.setattr(_progress, "_FIRST_DELAY", options.pop("delay", 0))
    monkeypatch.setenv("TERM", options.pop("term", "xterm"))
    with open(theirs, "w") as stderr, open(ours, "rb", buffering=0) as screen, monkeypatch.context() as patched:
        patched.setattr(sys, "stderr", stderr)
        rowcall.check(source, PARCELS, **options)
        print("$", end="", file=stderr, flush=True)
        text = b""
        while not text.endswith(b"$"):
            text += screen.read(4096)
    return text.decode().removesuffix("$")


def test_a_terminal_gets_a_line_that_is_wiped(monkeypatch):
    text = drawn(pty.openpty(), monkeypatch, name="vans\x1b.txt")
    assert text.startswith("\r\x1b[Kvans\\x1B.txt: ")
    assert f"% of {len(LARGE) / 1e6:.1f} MB" in text
    assert text.endswith("s left\r\x1b[K")
    assert "MB/s" in drawn(pty.openpty(), monkeypatch, SimpleNamespace(read=io.BytesIO(LARGE).read))


@pytest.mark.parametrize(
    ("make", "options"),
    [(os.pipe, {}), (pty.openpty, {"progress": False}), (pty.openpty, {"term": "dumb"}), (pty.openpty, {"delay": 60})],
    ids=["a pipe", "not wanted", "a dumb terminal", "a short read"],
)
def test_silence(make, options, monkeypatch):
    assert drawn(make(), monkeypatch, **options) == ""


STALLED = """
import signal, sys, rowcall
signal.signal(signal.SIGINT, signal.default_int_handler)
path = sys.argv[1]
for call in ["read(path)", "check(path)", "parse(path)", "batches(path).__next__()"]:
    try:
        print("reading", flush=True)
        eval("rowcall." + call)
    except KeyboardInterrupt:
        print("heard", flush=True)
"""


@pytest.mark.parametrize("has_writer", [True, False], ids=["in the middle", "before a writer comes"])
def test_ctrl_c_is_heard_on_a_stalled_pipe(has_writer, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    writer = os.open(tmp_path / "pipe", os.O_RDWR) if has_writer else None
    with subprocess.Popen([sys.executable, "-c", STALLED, tmp_path / "pipe"], stdout=subprocess.PIPE) as child:
        signal.signal(signal.SIGALRM, lambda *_: child.kill())
        try:
            for _ in range(4):
                assert child.stdout.readline() == b"reading\n"
                if writer is not None:
                    os.write(writer, b"a,b\n1,2\n")
                time.sleep(0.2)
                child.send_signal(signal.SIGINT)
                signal.alarm(5)
                assert child.stdout.readline() == b"heard\n"
        finally:
            signal.alarm(0)
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            child.kill()
            if writer is not None:
                os.close(writer)


ENDLESS_SCAN = """
import io, os, signal, time, polars, rowcall
signal.signal(signal.SIGINT, signal.default_int_handler)  # As Jupyter does for each cell, over Polars' own.

class Endless(io.BytesIO):
    def read(self, size):
        if self.tell() > 1_000_000 and not sent:
            sent.append(os.kill(os.getpid(), signal.SIGINT))
        return (b"1,2\\n" * size)[self.tell() % 4 :][:size]

layout = {"format": "delimited", "records": [{"name": "r", "fields": [{"name": "a"}, {"name": "b"}]}]}
for engine in ("streaming", "in-memory"):
    sent = []
    try:
        try:
            rowcall.scan_polars(Endless(), layout).select(polars.len()).collect(engine=engine)
        finally:
            time.sleep(0.1)  # Python may yet raise its own.
    except KeyboardInterrupt:
        print("heard")
"""


def test_ctrl_c_stops_a_query_that_would_not_end():
    done = subprocess.run([sys.executable, "-c", ENDLESS_SCAN], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("heard\nheard\n", "")


HANDLER_AFTER_SCANS = """
import ctypes, signal, polars, rowcall
signal.signal(signal.SIGINT, signal.default_int_handler)
ctypes.pythonapi.PyOS_getsig.restype = ctypes.c_void_p
before = ctypes.pythonapi.PyOS_getsig(signal.SIGINT)
kept = []
for engine in ("streaming", "in-memory"):
    for data in (b"a\\n1\\n", b"a\\n1,2\\n"):
        try:
            rowcall.scan_polars(data, LAYOUT).collect(engine=engine)
        except Exception as error:
            kept.append(error)  # As a notebook keeps the last one, with its frames.
        assert ctypes.pythonapi.PyOS_getsig(signal.SIGINT) == before
assert len(kept) == 2
"""


def test_a_query_puts_the_handler_of_ctrl_c_back():
    layout = {"format": "delimited", "records": [{"name": "r", "fields": [{"name": "a"}]}]}
    subprocess.run([sys.executable, "-c", HANDLER_AFTER_SCANS.replace("LAYOUT", repr(layout))], check=True, timeout=60)
