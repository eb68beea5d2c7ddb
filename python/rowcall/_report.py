"""The verdict on a file, and the account of its lines."""

from __future__ import annotations

import json
from collections import Counter
from functools import cached_property
from typing import Any, NamedTuple

from . import _html, _native
from ._preview import counted, visible

_FILE_FAULTS = frozenset({"file_name", "header", "structure", "total", "too_many_rejects", "limit"})
_PROBLEMS_SHOWN = 5


class _ProblemFields(NamedTuple):
    level: str
    code: str
    line: int | None
    column: int | None
    record: str | None
    field: str | None
    message: str


class Problem(_ProblemFields):
    """A reject, a fault of the whole file or a warning. What does not apply is `None`.

    `file` is no part of the tuple. It is the file's name, or among several files its `_file`.
    """

    file: str | None = None


class RecordCounts(NamedTuple):
    """What became of the records of one type: `read == kept + rejected + skipped`."""

    read: int
    kept: int
    rejected: int
    skipped: int


class _Pickled(NamedTuple):
    """Stands in for a native report, for several files or in another process."""

    ok: bool
    json: str
    verdict: str
    text: str
    rendered: list[str]
    excerpts: list[tuple[str, str, str]]
    receipt: bytes = b""


class Report:
    """What a read found. `str(report)` is every listed problem and the verdict; `bool(report)` is `ok`.

    That of several files is ok if they all are. It adds up their counts, and lists their problems file by file.
    """

    def __init__(self, found: _native.Report | _Pickled, files: dict[str, Report] | None = None) -> None:
        self._found = found
        self._files = files or {}

    @property
    def files(self) -> dict[str, Report]:
        """For several files, the report of each by its `_file`. Empty for one source."""
        return dict(self._files)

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
        problems = []
        for found in self._data["problems"]:
            problems.append(Problem._make(found[field] for field in Problem._fields))
            problems[-1].file = found.get("file", self.name)
        return problems

    @property
    def problem_counts(self) -> dict[str, int]:
        """How many problems of each code there were, listed or not."""
        return dict(self._data["problem_counts"])

    def to_dict(self) -> dict[str, Any]:
        """The whole report as plain data: the same as `rowcall check --json` prints, for one source."""
        data: dict[str, Any] = json.loads(self._found.json)
        return data

    @cached_property
    def _data(self) -> dict[str, Any]:
        return self.to_dict()

    def _by_weight(self) -> list[int]:
        """The problems' places. Why a file failed comes first, however many rejects stand before it."""
        failed = {label for label, report in self._files.items() if not report.ok}
        weights = [
            (problem["level"] != "error", problem["code"] not in _FILE_FAULTS, problem.get("file") not in failed)
            for problem in self._data["problems"]
        ]
        return sorted(range(len(weights)), key=weights.__getitem__)

    def _first_problems(self, where_more: str) -> list[str]:
        texts = self._found.rendered
        shown = [texts[i] for i in sorted(self._by_weight()[:_PROBLEMS_SHOWN])]
        more = sum(self.problem_counts.values()) - len(shown)
        return [*shown, *([f"and {more} more: see {where_more}"] if more else [])]

    def _summary(self) -> str:
        return "\n".join([self._found.verdict, *self._first_problems(".report")])

    def _titled(self, kind: str, where_more: str) -> str:
        return "\n".join([f"<rowcall.{kind} {self._found.verdict}>", *self._first_problems(where_more)])

    def _tally(self) -> str:
        return _tally_of(self._data) + ("" if self.complete else ", not read to its end")

    def __bool__(self) -> bool:
        return self.ok

    def __eq__(self, other: object) -> bool:
        return self._data == other._data if isinstance(other, Report) else NotImplemented

    def __str__(self) -> str:
        return self._found.text + self._found.verdict

    def __repr__(self) -> str:
        return self._titled("Report", ".problems")

    def _repr_html_(self) -> str:
        return _html.report_view(self)

    def __reduce__(self) -> tuple[type[Report], tuple[_Pickled, dict[str, Report]]]:
        return Report, (_Pickled(*(getattr(self._found, name) for name in _Pickled._fields)), self._files)


def combined(labels: list[str], found: list[_native.Report]) -> Report:
    """The report of several files, of which those in `found` were begun."""
    files = {label: Report(one) for label, one in zip(labels, found, strict=False)}
    data = _added_up({label: report.to_dict() for label, report in files.items()}, len(found) == len(labels))
    faults = [visible(label, 200) for label, report in files.items() if not report.ok]
    faults = faults[:_PROBLEMS_SHOWN] + ["..."] * (len(faults) > _PROBLEMS_SHOWN)
    faults += [] if data["complete"] else ["not all read"]
    verdict = "ok" if data["ok"] else f"not ok ({', '.join(faults)})"
    drawn = [one.renamed(label) for label, one in zip(labels, found, strict=False)]
    whole = _Pickled(
        ok=data["ok"],
        json=json.dumps(data),
        verdict=f"{counted(len(labels), 'file')}: {verdict}: {_tally_of(data)}",
        text="".join(f"{one.text}{one.verdict}\n" for one in drawn),
        rendered=[text for one in drawn for text in one.rendered],
        excerpts=[excerpt for one in found for excerpt in one.excerpts],
    )
    return Report(whole, files)


def _added_up(files: dict[str, dict[str, Any]], all_begun: bool) -> dict[str, Any]:
    def sums(counts: list[dict[str, int]]) -> dict[str, int]:
        total: Counter[str] = Counter()
        for one in counts:
            total.update(one)
        return dict(total)

    each = list(files.values())
    return {
        **{key: all_begun and all(one[key] for one in each) for key in ("ok", "complete")},
        **dict.fromkeys(("name", "header")),
        **{key: sum(one[key] for one in each) for key in ("bytes", "rejected")},
        "records": {record: sums([one["records"][record] for one in each]) for record in each[0]["records"]},
        "lines": sums([one["lines"] for one in each]),
        "problems": [{**problem, "file": label} for label, one in files.items() for problem in one["problems"]],
        "problem_counts": sums([one["problem_counts"] for one in each]),
        "files": files,
    }


def _tally_of(data: dict[str, Any]) -> str:
    kept, skipped = (sum(counts[key] for counts in data["records"].values()) for key in ("kept", "skipped"))
    others = {"rejected": data["rejected"], "skipped": skipped}
    return ", ".join([f"{kept:,} kept", *(f"{count:,} {what}" for what, count in others.items() if count)])
