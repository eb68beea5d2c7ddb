"""Two facts about a file that Linux has and `os.stat` does not. Elsewhere they are not known."""

from __future__ import annotations

import ctypes
import fcntl
import os
import signal
import struct
import sys
from pathlib import Path

_statx = getattr(ctypes.CDLL(None), "statx", None) if sys.platform == "linux" else None
_AT_FDCWD, _STATX_BTIME, _STATX_BYTES, _BTIME_OFFSET = -100, 0x800, 256, 80
_NETWORK_FILE_SYSTEMS = ("nfs", "cifs", "smb")  # They refuse a lease whether or not anyone is writing.


def birth_time(path: Path) -> float | None:
    result = ctypes.create_string_buffer(_STATX_BYTES)
    if _statx is None or _statx(_AT_FDCWD, os.fsencode(path), 0, _STATX_BTIME, result) != 0:
        return None
    (known,) = struct.unpack_from("I", result)
    seconds, nanoseconds = struct.unpack_from("qI", result, _BTIME_OFFSET)
    return float(seconds + nanoseconds / 1e9) if known & _STATX_BTIME and seconds else None


def is_open_for_writing(path: Path) -> bool:
    """The kernel refuses a read lease on such a file. Only its owner and root may ask."""
    if sys.platform != "linux":
        return False
    try:
        with path.open("rb") as file:
            # A writer that comes during the lease sends a signal: let it be one that is ignored.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            try:
                fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            except BlockingIOError:
                return not _file_system(os.fstat(file.fileno()).st_dev).startswith(_NETWORK_FILE_SYSTEMS)
    except OSError:
        pass
    return False


def _file_system(device: int) -> str:
    for mount in Path("/proc/self/mountinfo").read_text(errors="replace").splitlines():
        if mount.split()[2] == f"{os.major(device)}:{os.minor(device)}":
            return mount.partition(" - ")[2].split()[0]
    return ""
