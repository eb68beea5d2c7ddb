"""Peak resident memory, each time of a process of its own."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import rowcall
from bench import cases
from bench.case import size_name
from bench.cases.delimited import PIPE
from bench.cases.fixed import BATCHES
from bench.cases.keyvalue import SETS
from bench.interfaces import command
from bench.peers import THREADS
from bench.session import Figure, Session

ALLOWANCE_MB = 64
LARGE_FILE_FACTOR = 2000 / 240  # 2 GB in a full run.


def peak_mb(words: list[str]) -> float:
    """Through GNU time, since a child of this process would start out with this process's peak."""
    done = subprocess.run(["time", "-f", "%M", *words], check=True, capture_output=True, text=True)
    return int(done.stderr.split()[-1]) * 1024 / 1e6


def memory(session: Session) -> Iterator[Figure]:
    python = [sys.executable, "-c"]
    read = f"import rowcall, sys; rowcall.read(sys.argv[1], sys.argv[2], threads={THREADS})"
    idle = peak_mb([*python, "import rowcall"])
    for case in session.among(cases.MAIN):
        path = session.file(case)
        result = rowcall.read(path, case.layout)
        tables = sum(result[record["name"]].to_arrow().nbytes for record in case.layout["records"]) / 1e6
        peak = peak_mb([*python, read, str(path), str(path.with_name("layout.json"))]) - idle
        yield Figure(
            f"`read`, for {tables:.0f} MB of tables", case.name, peak, "MB", at_most=1.15 * tables + ALLOWANCE_MB
        )

    size = round(session.size * LARGE_FILE_FACTOR)
    for case in session.among([PIPE, BATCHES, SETS]):
        with tempfile.NamedTemporaryFile(dir=session.file(case).parent) as file:
            case.write(Path(file.name), size, repeat=True)
            peak = peak_mb(command(session, "check", Path(file.name)))
        yield Figure(f"`rowcall check` on {size_name(size)}", case.name, peak, "MB", at_most=ALLOWANCE_MB)
