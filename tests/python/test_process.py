"""Threads, signals, memory and imports."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from samples import LARGE, LARGE_EVENTS, PARCELS, only

import rowcall

needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

PRELUDE = """
import io, itertools, os, signal, sys, threading, time, types
import rowcall

layout = rowcall.Layout({"format": "delimited", "records": [{"name": "r", "fields": [
    {"name": "n", "type": "int"}, {"name": "text"}]}]})
piece = b"123456,some words to keep\\n" * 1000

def source(pieces):
    left, file = itertools.repeat(piece, pieces), io.BytesIO()
    def read(size):
        nonlocal file
        return file.read(size) or (file := io.BytesIO(next(left, b""))).read(size)
    return types.SimpleNamespace(read=read)

def megabytes(key):
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith(key)) / 1024
"""


def run(code):
    """What the code prints in a process of its own."""
    done = subprocess.run([sys.executable, "-c", PRELUDE + code], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def test_threads_share_a_layout_and_a_table():
    layout = rowcall.Layout(PARCELS)
    table = rowcall.read(LARGE, layout)["parcel"]
    jobs = [lambda: rowcall.read(LARGE, layout)["parcel"].to_pylist(), table.to_pylist] * 3
    with ThreadPoolExecutor(4) as pool:
        assert all(rows == only("parcel", LARGE_EVENTS) for rows in pool.map(lambda job: job(), jobs))


def test_threads_share_batches():
    batches = rowcall.batches(LARGE, PARCELS)
    with ThreadPoolExecutor(4) as pool:
        shares = pool.map(lambda _: only("parcel", batches), range(4))
        ids = sorted(row["id"] for share in shares for table in share for row in table.to_pylist())
    assert ids == [row["id"] for row in only("parcel", LARGE_EVENTS)]


@pytest.mark.parametrize("call", ["read(path, layout)", "check(path, layout)", "parse(path, layout)"])
def test_the_gil_is_released(call, tmp_path):
    # The read can only end if the thread that feeds it gets to run.
    code = f"""
path = {str(tmp_path / "pipe")!r}
os.mkfifo(path)
def feed():
    with open(path, "wb") as pipe:
        for _ in range(50):
            pipe.write(piece)
threading.Thread(target=feed).start()
found = rowcall.{call}
print(getattr(found, "report", found).records["r"].kept)
"""
    assert run(code) == "50000"


@pytest.mark.parametrize("call", ["read", "check", "parse"])
def test_ctrl_c_stops_a_read_that_would_not_end(call):
    code = f"""
import subprocess
blank_lines = subprocess.Popen(["yes", ""], stdout=subprocess.PIPE)
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    rowcall.{call}(f"/dev/fd/{{blank_lines.stdout.fileno()}}", layout)
except KeyboardInterrupt:
    print("heard")
blank_lines.kill()
"""
    assert run(code) == "heard"


@needs_proc
def test_dropped_batches_stop_their_threads():
    code = """
def threads():
    time.sleep(0.05)  # The kernel lists a thread for a moment after it is joined.
    return len(os.listdir("/proc/self/task"))
batches = rowcall.batches(piece * 1000, layout, threads=4)
for _ in range(5):
    next(batches)
print(threads() > 1, end=" ")
del batches
print(threads())
"""
    assert run(code) == "True 1"


def test_exit_with_reads_under_way():
    code = """
data = piece * 100
def keep_reading():
    while True:
        rowcall.check(data, layout)
threading.Thread(target=keep_reading, daemon=True).start()
batches = rowcall.batches(data, layout, threads=4)
print(next(batches)[0])
time.sleep(0.05)
"""
    assert run(code) == "r"


@needs_proc
@pytest.mark.parametrize(
    "work",
    [
        "rowcall.check(source(10_000), layout, threads=2)",
        "kept = list(itertools.islice(rowcall.batches(source(10_000), layout, threads=2), 0, None, 200))",
        "rowcall.parse(source(2_000), layout, on={'r': len}, threads=2)",
        "for _ in range(20): rowcall.read(source(200), layout, threads=2)['r'].__arrow_c_stream__()",
    ],
    ids=["check", "batches", "parse", "reads"],
)
def test_memory_does_not_grow(work):
    assert float(run(f"before = megabytes('VmHWM')\n{work}\nprint(megabytes('VmHWM') - before)")) < 32


@needs_proc
def test_write_parquet_holds_a_row_group_and_not_the_file(tmp_path):
    code = f"""
rowcall.write_parquet(source(2_000), layout, {str(tmp_path)!r}, threads=2)
before = megabytes("VmHWM")
rowcall.write_parquet(source(8_000), layout, {str(tmp_path)!r}, threads=2)
print(megabytes("VmHWM") - before)
"""
    assert float(run(code)) < 64


@needs_proc
def test_read_holds_little_more_than_its_tables():
    code = """
before = megabytes("VmHWM")
table = rowcall.read(source(10_000), layout, threads=2)["r"]
print(megabytes("VmHWM") - before - 1.15 * len(table) * (8 + 4 + 18) / 2**20)
"""
    assert float(run(code)) < 32


def test_no_other_package_is_imported():
    code = """
rowcall.read(piece, layout)["r"].to_pylist()
print(sorted({"numpy", "pandas", "polars", "pyarrow", "typing_extensions"} & set(sys.modules)))
"""
    assert run(code) == "[]"
