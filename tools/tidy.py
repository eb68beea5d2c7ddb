"""Runs clang-tidy on every C++ file that a CMake build compiles.

Most of its time goes on library headers, so the files of a folder are checked as one unit that includes them all.
Those that do not compile in company, as when two use one private name, are checked again in a smaller unit.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FINDING = re.compile(r"^(?:(\S.*?):\d+:\d+: )?error: .*\n(?:(?!(?:\S.*: )?error: ).*\n)*", re.MULTILINE)

Flags = tuple[str, ...]


def units(build: Path, under: list[Path]) -> list[tuple[Flags, list[Path]]]:
    """The largest first, so that the processes end together."""
    groups: dict[tuple[Flags, Path], list[Path]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"]).resolve()
        if file.is_relative_to(build) or not any(map(file.is_relative_to, under)):
            continue
        words = shlex.split(entry["command"])
        # A macro would reach the files that follow, and Highway's files include themselves by means of one.
        alone = re.search(r"^#define", file.read_text(), re.MULTILINE)
        groups[tuple(words[1 : words.index("-o")]), file if alone else file.parent].append(file)
    return sorted(((flags, sorted(files)) for (flags, _), files in groups.items()), key=lambda unit: -len(unit[1]))


def findings(flags: Flags, files: list[Path]) -> set[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        unit.writelines(f'#include "{file}"\n' for file in files)
        unit.flush()
        source = unit.name if len(files) > 1 else str(files[0])
        options = ["--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
        words = ["clang-tidy-19", *options, source, "--", *flags, "-Wno-error", "-ferror-limit=0"]
        done = subprocess.run(words, capture_output=True, text=True)
    found = {match[0]: Path(match[1] or "") for match in FINDING.finditer(done.stdout)}
    if done.returncode and not found:
        return {f"clang-tidy failed on {files[0]}:\n{done.stdout}{done.stderr}"}
    broken = {file for text, file in found.items() if "[clang-diagnostic-error]" in text}
    if not broken or len(files) == 1:
        return set(found)
    if broken < set(files):
        return {text for text, file in found.items() if file not in broken} | findings(flags, sorted(broken))
    half = len(files) // 2
    return findings(flags, files[:half]) | findings(flags, files[half:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with compile_commands.json")
    parser.add_argument("paths", type=Path, nargs="*", default=[ROOT], help="only these files or folders")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    chosen = units(args.build.resolve(), [path.resolve() for path in args.paths])
    if not chosen:
        parser.error("the build compiles none of these files")
    shown: set[str] = set()
    with ThreadPoolExecutor(args.jobs) as pool:
        for found in pool.map(lambda unit: findings(*unit), chosen):
            print(*sorted(found - shown), sep="", end="", flush=True)
            shown |= found
    print(f"clang-tidy: {len(shown)} findings in {sum(len(files) for _, files in chosen)} files")
    sys.exit(bool(shown))


if __name__ == "__main__":
    main()
