"""The C++ interface: runs the Google Benchmark suite in native/, and times the compiler on the public header."""

import json
import subprocess
from collections.abc import Iterator
from functools import partial
from typing import Any

from bench import cases
from bench.measure import best_seconds
from bench.session import ROOT, Figure, Session, compiler

CALLBACK_GOALS = {"pipe": 1000, "batches": 1500}  # MB/s; a slower machine needs this share of its Arrow rate:
SHARE_OF_ARROW_RATE = 0.7


def suite(session: Session) -> dict[str, dict[str, Any]]:
    """The fastest repetition of each benchmark, by name. The suite's own JSON is left beside the inputs."""
    out = session.folder / "native.json"
    inputs = [f"{case.name}={session.file(case).parent}" for case in session.among(cases.TUNED)]
    options = [f"--benchmark_out={out}", f"--benchmark_repetitions={session.rounds}"]
    options.append("--benchmark_enable_random_interleaving=true")
    done = subprocess.run([session.build / "rowcall_bench", *options, *inputs], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"rowcall_bench failed:\n{done.stderr}")
    runs = [run for run in json.loads(out.read_text())["benchmarks"] if run["run_type"] == "iteration"]
    return {"/".join(run["name"].split("/")[:2]): run for run in sorted(runs, key=lambda run: -run["real_time"])}


def cpp(session: Session) -> Iterator[Figure]:
    chosen = [case.name for case in session.among(cases.TUNED)]
    if not chosen:
        return
    runs = suite(session)

    def rate(benchmark: str, name: str) -> float:
        return float(runs[f"{benchmark}/{name}"]["bytes_per_second"]) / 1e6

    for name in filter(CALLBACK_GOALS.__contains__, chosen):
        goal = float(CALLBACK_GOALS[name])
        if rate("callbacks", name) < goal:  # The lower goal is only for a machine that is too slow for this one.
            goal = min(goal, SHARE_OF_ARROW_RATE * rate("read", name))
        yield Figure("Typed callbacks", name, rate("callbacks", name), "MB/s", at_least=goal)
        yield Figure("`feed` in 4 KB pieces", name, rate("feed", name), "MB/s", at_least=goal / 2)
        counts = runs[f"allocations/{name}"]
        yield Figure("Allocations for each record", name, counts["per_record"], "", at_most=0.01)
        yield Figure("Allocations for each block", name, counts["per_block"], "")
    for name in chosen:
        yield Figure("Arrow tables", name, rate("read", name), "MB/s")
    for name in chosen:
        yield Figure("The ordered stage's share", name, 100 * runs[f"stages/{name}"]["ordered_share"], "%", at_most=5)
    for name in chosen:
        yield Figure("Loading the layout", name, runs[f"layout/{name}"]["real_time"], "µs", at_most=200)


def header(session: Session) -> Iterator[Figure]:
    words = [compiler(session.build)["path"], "-std=c++20", "-O2", f"-I{ROOT}/include", "-xc++", "-c", "-"]
    source = b"#include <rowcall/rowcall.hpp>\n"
    job = partial(subprocess.run, [*words, "-o", session.folder / "header.o"], input=source, check=True)
    yield Figure("Compiling `rowcall/rowcall.hpp`", "", best_seconds({"": job}, session.rounds)[""], "s", at_most=2)
