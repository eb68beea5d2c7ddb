"""Finds the files that a path or a pattern names."""

from __future__ import annotations

import errno
import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from ._preview import visible

PathLike: TypeAlias = "str | os.PathLike[str]"

_WILDCARD = re.compile(r"[*?[]")
_URL = re.compile(r"[A-Za-z][\w+.-]+://")


def find_files(paths: PathLike | Iterable[PathLike]) -> list[str]:
    """The files that a path, a pattern, a folder or a list of them names.

    Patterns are as in `read`. A folder gives its files by name, less those that start with `.` or `_`. Raises
    `FileNotFoundError` for one that gives no file, and `ValueError` if a file comes twice.
    """
    found: list[str] = []
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        path = with_home(os.fsdecode(given))
        found += _files_in(path) if os.path.isdir(path) else [path] if os.path.exists(path) else matches(path)
    require_distinct(found)
    return found


def with_home(path: str) -> str:
    """A leading `~` is the home folder, unless the path exists as it is."""
    return os.path.expanduser(path) if path.startswith("~") and not os.path.lexists(path) else path


def as_text(path: str) -> str:
    """A path need not be valid UTF-8."""
    return os.fsencode(path).decode(errors="backslashreplace")


def shown(path: str) -> str:
    """For a message, which may reach a terminal."""
    return visible(as_text(path), 400)


def is_url(path: str) -> bool:
    return _URL.match(path) is not None


def matches(path: str) -> list[str]:
    """For a path that does not exist: the files that it matches as a pattern, sorted. There is at least one."""
    if is_url(path):
        raise FileNotFoundError(errno.ENOENT, "a URL is no path: pass fsspec.open(url), or fsspec.open_files(url)")
    if not _WILDCARD.search(path) or os.path.lexists(path):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
    # The folders that exist are meant as they are spelled: `data [old]/*.csv`.
    folder = next((parent for parent in Path(path).parents if parent.is_dir()), Path())
    pattern = os.path.join(glob.escape(str(folder)) if folder.parts else "", Path(path).relative_to(folder))
    found = sorted({file for file in glob.glob(pattern, recursive=True) if not os.path.isdir(file)})
    if not found:
        raise FileNotFoundError(errno.ENOENT, "No file has this name, or matches it as a pattern", path)
    return found


def require_distinct(names: list[str]) -> None:
    """Its rows would count twice, and nothing would tell them apart."""
    if not names:
        raise ValueError("there are no sources to read: the list is empty")
    seen: dict[str, str] = {}
    for name in names:
        if (real := os.path.realpath(name)) in seen:
            also = "" if seen[real] == name else f", also as {shown(seen[real])}"
            raise ValueError(f"{shown(name)} is among the sources twice{also}")
        seen[real] = name


def _files_in(folder: str) -> list[str]:
    with os.scandir(folder) as entries:
        found = sorted(entry.path for entry in entries if not entry.name.startswith((".", "_")) and not entry.is_dir())
    if not found:
        raise FileNotFoundError(errno.ENOENT, "The folder holds no files", folder)
    return found
