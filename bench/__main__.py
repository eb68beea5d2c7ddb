"""Times rowcall against its peers. Inputs stay in BUILD/bench/NAME-SIZE/, and results in BUILD/bench/results.json."""

import argparse
import json
import os
import re
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
READ_PARTS = ["tuned", "shapes", "features"]


def size(text: str) -> int:
    match = re.fullmatch(r"([\d.]+)([KMG])B", text.upper())
    if not match:
        raise argparse.ArgumentTypeError(f"expected a size such as 20KB or 240MB, found {text!r}")
    return round(float(match[1]) * {"K": 1e3, "M": 1e6, "G": 1e9}[match[2]])


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the CMake build to measure")
    parser.add_argument("--threads", type=int, help="run everything on so many cores (default: all)")
    # The libraries size their thread pools as they are imported, and rowcall must come from the build.
    early, _ = parser.parse_known_args([word for word in sys.argv[1:] if word not in ("-h", "--help")])
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: early.threads])
    os.environ["PYTHONPATH"] = str(early.build.resolve() / "python")
    sys.path.insert(0, os.environ["PYTHONPATH"])
    from bench import cases, features, suite
    from bench.session import Session, library

    peers = sorted({library(name) for case in cases.BY_NAME.values() for name in case.peers})
    inputs = [*cases.BY_NAME, *features.BY_NAME]
    parser.add_argument("--only", nargs="+", choices=inputs, metavar="INPUT", help="of: %(choices)s")
    parts_help = f"of: %(choices)s (default: all, or with --only or --no-peers: {', '.join(READ_PARTS)})"
    parser.add_argument("--parts", nargs="+", choices=suite.PARTS, metavar="PART", help=parts_help)
    parser.add_argument("--peers", nargs="+", choices=peers, metavar="PEER", help="of: %(choices)s")
    parser.add_argument("--no-peers", dest="peers", action="store_const", const=[])
    parser.add_argument("--size", type=size, default="240MB", help="of each input (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=3, help="to take the best of (default: %(default)s)")
    parser.add_argument("--docs", type=Path, help="write the tables and chart in this folder; needs a whole run")
    args = parser.parse_args()
    if args.docs and (args.only or args.parts or args.peers is not None):
        parser.error("--docs needs every input, part and peer")

    names = args.only or inputs
    chosen = [cases.BY_NAME[name] for name in names if name in cases.BY_NAME]
    chosen_features = [name for name in names if name in features.BY_NAME]
    session = Session(args.build.resolve(), args.size, args.rounds, chosen, args.peers, chosen_features)
    results = suite.run(session, args.parts or (READ_PARTS if args.only or args.peers == [] else list(suite.PARTS)))
    (session.folder / "results.json").write_text(json.dumps(results, indent=1) + "\n")
    if args.docs:
        suite.publish(results, args.docs)


if __name__ == "__main__":
    main()
