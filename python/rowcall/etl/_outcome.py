"""What a run did."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class Outcome:
    """What became of one file, or of a feed that got no further. docs/loader.md lists each `status`."""

    feed: str
    status: str
    file_name: str | None = None
    load_id: int | None = None
    rows: dict[str, int] = field(default_factory=dict)
    rejected: int = 0
    message: str | None = None
    exit_status: int = 0

    @property
    def needs_attention(self) -> bool:
        return self.exit_status != 0 or self.status == "unexpected"

    def to_dict(self) -> dict[str, Any]:
        """As `rowcall-load --json` prints it."""
        return asdict(self)

    def __str__(self) -> str:
        counts = [f"{count:,} {name}" for name, count in self.rows.items()]
        counts += [f"{self.rejected:,} rejected"] if self.rejected else []
        status = f"{self.status} ({', '.join(counts)})" if counts else self.status
        text = ": ".join(filter(None, [self.feed, self.file_name, status, self.message]))
        # A name or a line from a file must not drive the terminal, or pass for an outcome of its own.
        return "".join(c if c.isprintable() else "\n  " if c == "\n" else repr(c)[1:-1] for c in text)


@dataclass(frozen=True)
class Run:
    """The outcomes of one run, in order. `bool(run)` is `ok`."""

    outcomes: list[Outcome]

    @property
    def exit_status(self) -> int:
        """The highest of the outcomes', as the command gives it."""
        return max((outcome.exit_status for outcome in self.outcomes), default=0)

    @property
    def ok(self) -> bool:
        return self.exit_status == 0

    @property
    def summary(self) -> str:
        statuses = Counter(outcome.status for outcome in self.outcomes)
        rows = sum(sum(outcome.rows.values()) for outcome in self.outcomes if outcome.status == "loaded")
        counts = [*(f"{count} {status}" for status, count in statuses.items()), f"{rows:,} rows written"]
        return f"{'ok' if self.ok else 'not ok'}: {', '.join(counts)}"

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return "\n".join([*map(str, self.outcomes), self.summary])
