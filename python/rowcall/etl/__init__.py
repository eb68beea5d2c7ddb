"""The loader: finds files, validates them, loads each whole or not at all, records it and tells someone.

It needs the package's `etl` extra. `run` does one run of a job, as the command `rowcall-load` does.
"""

from importlib.util import find_spec

if find_spec("pyarrow") is None:
    raise ModuleNotFoundError('the loader needs the "etl" extra of rowcall: pip install ".[etl]"', name="pyarrow")

from ._errors import JobError
from ._outcome import Outcome, Run
from ._run import run

__all__ = ["JobError", "Outcome", "Run", "run"]
