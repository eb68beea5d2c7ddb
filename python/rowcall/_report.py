"""The verdict on a file, and the account of its lines."""

from __future__ import annotations

import json
from functools import cached_property
from typing import Any, NamedTuple

from . import _native

_FILE_FAULTS = frozenset({"file_name", "header", "structure", "total", "too_many_rejects", "limit"})


class Problem(NamedTuple):
    """A reject, a fault of the whole file or a warning. What does not apply is `None`."""

    level: str
    code: str
    line: int | None
    column: int | None
    record: str | None
    field: str | None
    message: str


class RecordCounts(NamedTuple):
    """What became of the records of one type: `read == kept + rejected + skipped`."""

    read: int
    kept: int
    rejected: int
    skipped: int


class _Pickled(NamedTuple):
    """Stands in for a native report in another process."""

    ok: bool
    json: str
    verdict: str
    text: str
    rendered: list[str]


class Report:
    """What a read found. `str(report)` is every listed problem and the verdict; `bool(report)` is `ok`."""

    def __init__(self, found: _native.Report | _Pickled) -> None:
        self._found = found

    @property
    def ok(self) -> bool:
        """The file was read to its end, and has no fault of the whole file."""
        return self._found.ok

    @property
    def complete(self) -> bool:
        """The file was read to its end."""
        return bool(self._data["complete"])

    @property
    def name(self) -> str | None:
        """The file's name, without its folder."""
        name: str | None = self._data["name"]
        return name

    @property
    def header(self) -> str | None:
        """The header line that was found, if the layout has one."""
        header: str | None = self._data["header"]
        return header

    @property
    def bytes(self) -> int:
        """How much of the source was read, once decompressed."""
        return int(self._data["bytes"])

    @property
    def rejected(self) -> int:
        """The number of rejects, unknown lines included."""
        return int(self._data["rejected"])

    @property
    def records(self) -> dict[str, RecordCounts]:
        """The counts of each record type, by name."""
        return {name: RecordCounts(**counts) for name, counts in self._data["records"].items()}

    @property
    def lines(self) -> dict[str, int]:
        """The lines that are no record, by kind: `blank`, `comment`, `header`, `between_sets` and so on."""
        return dict(self._data["lines"])

    @property
    def problems(self) -> list[Problem]:
        """The first 100 problems of each code and level, by line; those with no line come last."""
        return [Problem(**problem) for problem in self._data["problems"]]

    @property
    def problem_counts(self) -> dict[str, int]:
        """How many problems of each code there were, listed or not."""
        return dict(self._data["problem_counts"])

    def to_dict(self) -> dict[str, Any]:
        """The whole report as plain data: the same as `rowcall check --json` prints."""
        data: dict[str, Any] = json.loads(self._found.json)
        return data

    @cached_property
    def _data(self) -> dict[str, Any]:
        return self.to_dict()

    def _summary(self, limit: int) -> str:
        """The verdict and a few problems. Why the file failed is among them, however many rejects come before it."""
        problems, texts = self.problems, self._found.rendered
        by_weight = sorted(
            range(len(problems)), key=lambda i: (problems[i].level != "error", problems[i].code not in _FILE_FAULTS)
        )
        shown = [texts[i] for i in sorted(by_weight[:limit])]
        more = sum(self.problem_counts.values()) - len(shown)
        return "\n".join([self._found.verdict, *shown, *([f"and {more} more: see .report"] if more else [])])

    def __bool__(self) -> bool:
        return self.ok

    def __eq__(self, other: object) -> bool:
        return self._data == other._data if isinstance(other, Report) else NotImplemented

    def __str__(self) -> str:
        return self._found.text + self._found.verdict

    def __repr__(self) -> str:
        return f"<rowcall.Report {self._found.verdict}>"

    def __reduce__(self) -> tuple[type[Report], tuple[_Pickled]]:
        return Report, (_Pickled(*(getattr(self._found, name) for name in _Pickled._fields)),)
