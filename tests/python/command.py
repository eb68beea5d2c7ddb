"""Runs the `rowcall` command that ROWCALL_CLI names, or else the one on the PATH."""

import os
import shutil
import subprocess

COMMAND = os.path.abspath(os.environ.get("ROWCALL_CLI") or shutil.which("rowcall") or "rowcall")


def run(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", "timeout": 60, **options}
    return subprocess.run([COMMAND, *arguments], **options)
