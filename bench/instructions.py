"""Fails when a read, or a kernel in it, takes 10% more instructions for each byte than its recorded baseline.

Callgrind's counts do not move with the load on the machine. They do with the compiler and the vector target, so each
pair of those has a baseline of its own.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from bench import cases
from bench.session import ROOT, compiler

BASELINES = Path(__file__).with_name("baselines")
INPUT_BYTES = 2_000_000
TOLERANCE = 1.10
NEGLIGIBLE = 0.02  # Instructions for each byte. Below it, a kernel only runs at the start or the end.
WHOLE = "whole read"

Counts = dict[str, dict[str, float]]  # Instructions for each byte, by input and then by kernel.


def own_costs(profile: Iterable[str]) -> Counter[str]:
    """Instructions by function, less those of the functions that it calls."""
    costs: Counter[str] = Counter()
    function, is_call = "", False
    for line in profile:
        if line.startswith("fn="):
            function = line[3:].strip()
        elif line[:1].isdigit() and not is_call:
            costs[function] += int(line.split()[1])
        is_call = line.startswith("calls=")
    return costs


def kernel_name(function: str) -> str | None:
    """`void rowcall::scan::N_AVX2::ints<8>(...)` is `N_AVX2::ints`; a function outside rowcall::scan has none."""
    name, changed = function.replace("(anonymous namespace)::", ""), 1
    while changed:
        name, changed = re.subn(r"<[^<>]*>", "", name)
    match = re.search(r"(?:^| )rowcall::scan::([\w:]+)$", name.partition("(")[0])
    return match[1] if match else None


def count(build: Path, data: Path) -> dict[str, float]:
    out = data.with_name("callgrind.out")
    options = ["--compress-strings=no", "--compress-pos=no", "--toggle-collect=rowcall::detail::read_arrow(*"]
    valgrind = ["valgrind", "--quiet", "--tool=callgrind", f"--callgrind-out-file={out}", *options]
    subprocess.run([*valgrind, build / "rowcall_read_once", data.parent], check=True)
    costs = own_costs(out.read_text().splitlines())
    kernels = Counter({WHOLE: costs.total()})
    for function, cost in costs.items():
        if name := kernel_name(function):
            kernels[name] += cost
    size = data.stat().st_size
    return {name: round(cost / size, 4) for name, cost in kernels.most_common() if cost / size >= NEGLIGIBLE}


def baseline_path(build: Path, counts: Counts) -> Path:
    targets = {target for kernels in counts.values() for name in kernels for target in re.findall(r"\bN_(\w+)", name)}
    if not targets:
        sys.exit("callgrind saw no kernel of rowcall::scan run")
    used = compiler(build)
    return BASELINES / f"{used['id']}-{used['version'].split('.')[0]}-{'-'.join(sorted(targets))}.json".lower()


def regressions(counts: Counts, baseline: Counts) -> Iterator[str]:
    for name, kernels in counts.items():
        for kernel, now in kernels.items():
            before = baseline.get(name, {}).get(kernel, NEGLIGIBLE)
            if now > before * TOLERANCE:
                yield f"{name}: {kernel} takes {now:.3f} instructions for each byte, up from {before:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev instructions", description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the CMake build to measure")
    parser.add_argument("--record", action="store_true", help="make today's counts the baseline")
    args = parser.parse_args()

    counts = {case.name: count(args.build, case.file(args.build / "bench", INPUT_BYTES)) for case in cases.TUNED}
    print("Instructions for each byte:", ", ".join(f"{name} {kernels[WHOLE]:.2f}" for name, kernels in counts.items()))
    path = baseline_path(args.build, counts)
    if args.record:
        BASELINES.mkdir(exist_ok=True)
        path.write_text(json.dumps(counts, indent=1) + "\n")
    elif not path.exists():
        print(f"NOT COMPARED: there is no baseline {path.name}. `./dev instructions --record` makes it.")
    elif found := list(regressions(counts, json.loads(path.read_text()))):
        sys.exit("\n".join([*found, "If that is meant, run `./dev instructions --record`."]))


if __name__ == "__main__":
    main()
