"""The first read in a new process, where no library has memory left from an earlier one."""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from bench import cases, reading
from bench.session import ROOT, Figure, Session, library

MOST_ROUNDS = 2  # Each starts a process, and imports every library in it.


def seconds_in_new_process(case: str, reader: str, path: Path) -> float:
    words = [sys.executable, "-m", "bench.first", case, reader, str(path)]
    return float(subprocess.run(words, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout)


def first(session: Session) -> Iterator[Figure]:
    for case in session.among(cases.MAIN):
        path = session.file(case)
        if case.name not in session.best_peers:
            reading.race(session, case, session.size, case.goal)
        readers = ["rowcall", *filter(None, [session.best_peers[case.name]])]
        turns = readers * min(session.rounds, MOST_ROUNDS)
        times = [(reader, seconds_in_new_process(case.name, reader, path)) for reader in turns]
        rates = {reader: path.stat().st_size / min(s for who, s in times if who == reader) / 1e6 for reader in readers}
        yield Figure("rowcall", case.name, rates["rowcall"], "MB/s")
        for peer in readers[1:]:
            yield Figure(library(peer), case.name, rates[peer], "MB/s")
            yield Figure("Ratio", case.name, rates["rowcall"] / rates[peer], "x")


def time_one_read(name: str, reader: str, path: str) -> float:
    case = cases.BY_NAME[name]
    job = (reading.rowcall_job if reader == "rowcall" else case.peers[reader])(case.layout, Path(path))
    start = time.perf_counter()
    tables = job()
    seconds = time.perf_counter() - start
    del tables  # Freeing them is timed for nobody.
    return seconds


if __name__ == "__main__":
    print(time_one_read(*sys.argv[1:]))
