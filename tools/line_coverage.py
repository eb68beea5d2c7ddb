"""Lists the lines of include/ and src/ that the tests of a coverage build did not run, and fails if they are many."""

import argparse
import os
import subprocess
import sys
from collections import defaultdict
from itertools import groupby
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LEAST_PERCENT = 95


def lines_run(build: Path) -> dict[Path, dict[int, bool]]:
    """A line of a template has run if it has for any type, in any program."""
    profile = build / "all.profdata"
    subprocess.run(["llvm-profdata-19", "merge", "-o", profile, *build.glob("profiles/*.profraw")], check=True)
    programs = [path for path in build.glob("rowcall*") if path.is_file() and os.access(path, os.X_OK)]
    files: dict[Path, dict[int, bool]] = defaultdict(lambda: defaultdict(bool))
    for program in [*programs, *build.glob("python/rowcall/_native*.so")]:
        if not program.read_bytes().startswith(b"\x7fELF"):
            continue
        export = ["llvm-cov-19", "export", "--format=lcov", "--skip-functions", "--skip-branches"]
        words = [*export, f"--instr-profile={profile}", str(program), str(ROOT / "include"), str(ROOT / "src")]
        for entry in subprocess.run(words, check=True, capture_output=True, text=True).stdout.splitlines():
            if entry.startswith("SF:"):
                lines = files[Path(entry[3:]).relative_to(ROOT)]
            elif entry.startswith("DA:"):
                line, count = entry[3:].split(",")
                lines[int(line)] |= count != "0"
    return files


def gaps(lines: dict[int, bool]) -> list[str]:
    runs = [list(run) for ran, run in groupby(sorted(lines), lines.__getitem__) if not ran]
    return [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a coverage build, with what its tests wrote in profiles/")
    files = lines_run(parser.parse_args().build)
    for path, lines in sorted(files.items()):
        if missed := gaps(lines):
            print(f"{path}: {' '.join(missed)}")
    ran = [ran for lines in files.values() for ran in lines.values()]
    percent = 100 * sum(ran) / len(ran)
    print(f"{sum(ran):,} of {len(ran):,} lines ran: {percent:.2f}%, where {LEAST_PERCENT}% is the least allowed")
    sys.exit(percent < LEAST_PERCENT)


if __name__ == "__main__":
    main()
