"""The command `rowcall-load`."""

from __future__ import annotations

import argparse
import datetime as dt
import json
import sys
import time
from collections.abc import Sequence

from ._errors import JobError
from ._job import read_job
from ._outcome import Run
from ._run import Runner
from ._settings import parse_duration

_INTERRUPTED = 130
_STATUSES = "Exit status: 0 ok; 1 a file is not ok; 2 bad usage, layout or job; 3 no file; 4 I/O, network or database."


def _interval(text: str) -> float:
    if not (seconds := parse_duration(text)):
        raise argparse.ArgumentTypeError(f"expected a time such as 30s, 5m or 1h, found {text!r}")
    return seconds


def _moment(text: str) -> dt.datetime:
    try:
        return dt.datetime.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected a date such as 2026-03-02, found {text!r}") from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "rowcall-load", description="Load flat files into a database, each whole or not at all.", epilog=_STATUSES
    )
    parser.add_argument("job", metavar="JOB", help="the job file")
    when = parser.add_mutually_exclusive_group()
    when.add_argument("--as-of", type=_moment, metavar="DATE", help="run as if on this day, or at this time")
    when.add_argument("--watch", type=_interval, metavar="5m", help="run again at this interval, until stopped")
    parser.add_argument("--dry-run", action="store_true", help="find and validate, but write, move and send nothing")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each file, a line each")
    return parser


def _show(run: Run, as_json: bool) -> None:
    for outcome in run.outcomes:
        print(json.dumps(outcome.to_dict()) if as_json else outcome, flush=True)
    if sys.stdout.isatty() and not as_json:
        print(run.summary)


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        runner = Runner(read_job(options.job), options.dry_run, progress=sys.stderr.isatty() and not options.json)
        while options.watch:
            if (run := runner.poll()).outcomes:
                _show(run, options.json)
            time.sleep(options.watch)
        run = runner.run(options.as_of)
    except JobError as error:
        print(f"rowcall-load: {options.job}: {error}", file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        return _INTERRUPTED
    _show(run, options.json)
    return run.exit_status


if __name__ == "__main__":
    sys.exit(main())
