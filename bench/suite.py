"""Runs the chosen parts, keeps their results as JSON, and writes the docs from that."""

import json
import platform
import re
from dataclasses import asdict
from importlib import metadata
from pathlib import Path

from bench import cpp, interfaces, loading, memory, reading, report
from bench.case import size_name
from bench.chart import chart
from bench.peers import THREADS
from bench.session import Session, compiler, library

PARTS = {
    "tuned": reading.tuned,
    "small": reading.small,
    "shapes": reading.shapes,
    "check": interfaces.check,
    "convert": interfaces.convert,
    "objects": interfaces.objects,
    "threads": interfaces.threads,
    "memory": memory.memory,
    "cpp": cpp.cpp,
    "header": cpp.header,
    "load": loading.load,
}


def machine(session: Session) -> dict:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return {
        "cpu": model[1] if model else platform.machine(),
        "threads": THREADS,
        "system": platform.freedesktop_os_release()["PRETTY_NAME"],
        "compiler": "{id} {version}".format_map(compiler(session.build)),
    }


def run(session: Session, parts: list[str]) -> dict:
    peers = {library(name) for case in session.cases for name in case.peers if session.wants_peer(name)}
    versions = {"Python": platform.python_version()} | {name: metadata.version(name) for name in sorted(peers)}
    results = {"machine": machine(session), "versions": versions, "size": session.size, "rounds": session.rounds}
    results["parts"] = {part: [] for part in parts}
    session.folder.mkdir(exist_ok=True)
    for part in parts:
        for row in PARTS[part](session):
            print(report.line(row), flush=True)
            results["parts"][part].append(asdict(row))
    return results


def publish(results: dict, docs: Path) -> None:
    (docs / "performance.json").write_text(json.dumps(results, indent=1) + "\n")
    report.fill(docs / "performance.md", results)
    heading = (
        f"MB/s from a {size_name(results['size'])} file to typed tables, on {results['machine']['threads']} threads"
    )
    (docs / "speed.svg").write_text(chart(report.rows_of(results, "tuned"), heading))
