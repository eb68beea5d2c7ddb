"""What the recovery tests run in processes of their own."""

import os
import resource
import signal
import sys
import threading

import rowcall.etl
from rowcall.etl import _tables
from rowcall.etl._databases import duck, odbc, postgres, sqlite  # noqa: F401 (loaded once, before the forks)

_STEPS = {"execute", "insert", "commit", "shelve", "_sync", "remove"}


def run_until_step(job, last_step, environment):
    """Dies just after that step: a statement, a piece of rows, a commit, or a part of moving a file."""
    os.environ.update(environment)
    _tables._HELD_BYTES = 1
    steps = 0

    def count(frame, event, _):
        nonlocal steps
        module = frame.f_globals.get("__name__", "")
        if event == "return" and frame.f_code.co_name in _STEPS and "rowcall.etl" in module and "adbc" not in module:
            steps += 1
            if steps == last_step:
                os.kill(os.getpid(), signal.SIGKILL)

    sys.setprofile(count)
    threading.setprofile(count)
    sys.exit(rowcall.etl.run(job).exit_status)


def run_for(job, seconds, environment):
    """Dies wherever it is by then, inside a driver too."""
    os.environ.update(environment)
    timer = threading.Timer(seconds, os.kill, (os.getpid(), signal.SIGKILL))
    timer.daemon = True
    timer.start()
    sys.exit(rowcall.etl.run(job).exit_status)


def run_with_room(job, most_bytes, environment):
    """No file can grow past this size, as on a full disk."""
    os.environ.update(environment)
    resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
    sys.exit(rowcall.etl.run(job).exit_status)


def run_together(job, barrier, environment):
    os.environ.update(environment)
    barrier.wait()
    run = rowcall.etl.run(job)
    print(run)
    sys.exit(run.exit_status)
