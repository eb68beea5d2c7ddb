"""A throwaway PostgreSQL server on loopback, for the load benchmark and the loader's tests."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

USER, PASSWORD = "loader", "p@ss;w/rd}9"  # It needs escaping in an address and in an ODBC string.


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def programs() -> Path:
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    if not found[-1]:
        raise RuntimeError("PostgreSQL is not installed")
    return Path(found[-1]).parent


@contextmanager
def server(*settings: str) -> Iterator[int]:
    """Gives its port. PostgreSQL refuses to run as root, so root runs it as `nobody`."""
    owner = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="rowcall-postgres-") as home:
        Path(home, "password").write_text(PASSWORD)
        for path in [home, Path(home, "password")] if owner else []:
            shutil.chown(path, owner)
        how = {"cwd": home, "user": owner, "stdout": subprocess.DEVNULL}
        init = ["-D", "data", "-U", USER, "--pwfile=password", "-A", "md5", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run([programs() / "initdb", *init], check=True, **how)
        port = free_port()
        options = [f"--{setting}" for setting in ("listen_addresses=127.0.0.1", "unix_socket_directories=", *settings)]
        command = [programs() / "postgres", "-D", "data", "-p", str(port), *options]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, **how) as process:
            try:
                while subprocess.run([programs() / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)]).returncode:
                    if process.poll() is not None:
                        raise RuntimeError("PostgreSQL did not start")
                    time.sleep(0.05)
                yield port
            finally:
                process.send_signal(signal.SIGQUIT)
