"""Runs the chosen parts, keeps their results as JSON, and writes the docs from that."""

import json
import platform
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any

from bench import cpp, feature_rates, first, frames, interfaces, loading, mainframe, memory, reading, report, spark
from bench.case import size_name
from bench.chart import chart
from bench.peers import THREADS
from bench.session import Session, compiler, library

PARTS: dict[str, Callable[[Session], Iterator[report.Row]]] = {
    "tuned": reading.tuned,
    "first": first.first,
    "small": reading.small,
    "shapes": reading.shapes,
    "features": feature_rates.feature_rates,
    "mainframe": mainframe.mainframe,
    "check": interfaces.check,
    "convert": interfaces.convert,
    "objects": interfaces.objects,
    "frames": frames.frames,
    "threads": interfaces.threads,
    "memory": memory.memory,
    "cpp": cpp.cpp,
    "header": cpp.header,
    "load": loading.load,
    "spark": spark.spark,
}


def machine(session: Session) -> dict[str, Any]:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return {
        "cpu": model[1] if model else platform.machine(),
        "threads": THREADS,
        "system": platform.freedesktop_os_release()["PRETTY_NAME"],
        "compiler": "{id} {version}".format_map(compiler(session.build)),
    }


def run(session: Session, parts: list[str]) -> dict[str, Any]:
    peers = {library(name) for case in session.cases for name in case.peers if session.wants_peer(name)}
    versions = {"Python": platform.python_version()} | {name: metadata.version(name) for name in sorted(peers)}
    results: dict[str, Any] = {"machine": machine(session), "versions": versions}
    results |= {"size": session.size, "rounds": session.rounds, "parts": {part: [] for part in parts}}
    session.folder.mkdir(exist_ok=True)
    for part in parts:
        start = time.perf_counter()
        for row in PARTS[part](session):
            print(report.line(row), flush=True)
            results["parts"][part].append(asdict(row))
        print(f"({part} took {time.perf_counter() - start:.0f} s)", flush=True)
    return results


def publish(results: dict[str, Any], docs: Path) -> None:
    (docs / "performance.json").write_text(json.dumps(results, indent=1) + "\n")
    report.fill(docs / "performance.md", results)
    heading = (
        f"MB/s from a {size_name(results['size'])} file to typed tables, on {results['machine']['threads']} threads"
    )
    (docs / "speed.svg").write_text(chart([reading.Race(**row) for row in results["parts"]["tuned"]], heading))
