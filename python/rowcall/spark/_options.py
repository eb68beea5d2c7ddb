"""A load's options, which Spark hands over as text."""

from __future__ import annotations

import datetime as dt
import json
import os
import re
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import rowcall

_NAMES = (
    *("layout", "record", "rejects", "strict", "file_column", "split_bytes", "driver_check_bytes"),
    *("params", "encoding", "as_of", "levels"),
)
_USUAL_DRIVER_CHECK_BYTES = 128 << 20


@dataclass(frozen=True)
class Options:
    paths: list[str]
    layout: rowcall.Layout | None
    record: str | None
    rejects: bool
    strict: bool
    file_column: bool
    split_bytes: int | None
    driver_check_bytes: int
    reading: dict[str, Any]  # Arguments of `rowcall.read`.

    def files(self) -> list[str]:
        """By absolute path, as each executor has a working folder of its own."""
        files = [os.path.abspath(file) for file in rowcall.find_files(self.paths)]
        for file in files:
            if not os.path.isfile(file):
                raise ValueError(f"{file} is not a regular file, and Spark must read it more than once")
        return files


def parse(given: Mapping[str, str]) -> Options:
    """Raises a `ValueError` that names the option."""
    for name in given.keys() - {"path", "paths", *_NAMES}:
        meant = "".join(f'; did you mean "{other}"?' for other in get_close_matches(name, _NAMES, 1))
        raise ValueError(f'rowcall has no option "{name}"{meant or "; it has " + ", ".join(_NAMES)}')
    # Spark passes one path as it is, and several as JSON.
    listed = [*json.loads(given.get("paths", "[]")), *([given["path"]] if "path" in given else [])]
    paths = [_local(path) for path in listed]
    if not paths:
        raise ValueError("rowcall needs a file, folder or pattern to read: load(PATH)")
    driver_check_bytes = _size(given, "driver_check_bytes", least=0)
    options = Options(
        paths=paths,
        layout=_layout(given["layout"]) if "layout" in given else None,
        record=given.get("record"),
        rejects=_flag(given, "rejects", False),
        strict=_flag(given, "strict", True),
        file_column=_flag(given, "file_column", len(paths) > 1 or not os.path.isfile(os.path.expanduser(paths[0]))),
        split_bytes=_size(given, "split_bytes", least=1),
        driver_check_bytes=_USUAL_DRIVER_CHECK_BYTES if driver_check_bytes is None else driver_check_bytes,
        reading={
            "params": _object(given, "params"),
            "encoding": given.get("encoding"),
            "as_of": given.get("as_of") or dt.datetime.now(dt.timezone.utc),  # The same for every file and task.
            "levels": _object(given, "levels"),
            "progress": False,
        },
    )
    if options.rejects and options.record is not None:
        raise ValueError('"rejects" gives those of every record: leave "record" out, and filter by that column')
    if not options.strict and not options.rejects:
        raise ValueError('"strict" can be false only with "rejects": the rows of a file that is not ok are never given')
    return options


def _local(path: str) -> str:
    """Spark's own sources take `file:` before a path that is otherwise spelled as usual."""
    if re.match(r"file:(/|//(localhost)?/)(?!/)", path):
        return re.sub(r"^file:(//(localhost)?)?", "", path)
    if re.match(r"[A-Za-z][\w+.-]+:/", path):
        raise ValueError(
            f"rowcall cannot read {path}: it needs a path that the driver and every executor have mounted, "
            "and does not go through Hadoop's file systems"
        )
    return path


def _layout(text: str) -> rowcall.Layout:
    if not text.lstrip().startswith("{"):
        return rowcall.Layout(_local(text) if not text.startswith("builtin:") else text)
    if re.match(r"\s*\{\s*'", text):
        raise ValueError('"layout" is a path, builtin:NAME or JSON text: pass a dict through json.dumps')
    # As a file, since a dict would hide a repeated key and respell a number.
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "layout.json")
        file.write_text(text, encoding="utf-8")
        return rowcall.Layout(file)


def _flag(given: Mapping[str, str], name: str, usual: bool) -> bool:
    text = given.get(name, str(usual)).strip().lower()
    if text not in ("true", "false"):
        raise ValueError(f'"{name}" must be true or false, not {given[name]!r}')
    return text == "true"


def _size(given: Mapping[str, str], name: str, least: int) -> int | None:
    """As Spark spells sizes, in which a kilobyte is 1024 bytes."""
    if name not in given:
        return None
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([kmgt]i?|)b?", given[name].strip().lower())
    size = int(Decimal(match[1]) * 1024 ** " kmgt".index(match[2][:1])) if match else -1
    if size < least:
        raise ValueError(f'"{name}" must be {least} or more bytes, such as 1000000 or 64m, not {given[name]!r}')
    return size


def _object(given: Mapping[str, str], name: str) -> dict[str, Any]:
    try:
        found = json.loads(given.get(name, "{}"), parse_float=Decimal)
    except ValueError:
        found = None
    if not isinstance(found, dict):
        raise ValueError(f'"{name}" must be a JSON object, as json.dumps writes a dict, not {given[name]!r}')
    return found
