"""The views that a notebook shows. Every text from a file or a layout goes through `escape`."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from html import escape
from typing import TYPE_CHECKING, Any

from ._preview import counted, preview, type_of, visible

if TYPE_CHECKING:
    from ._layout import Layout
    from ._report import Problem, Report
    from ._result import Result
    from ._table import Column, Table

_MOST_COLUMNS = 40
_MOST_TABLES = 50
_MOST_FILES = 50
_MOST_FIELDS = 200
_OPEN_TABLES = 4
_OPEN_PROBLEMS = 5
_MOST_PROBLEMS = 200

# Text keeps the page's own colour and every tint is translucent, so it suits light and dark themes alike.
_STYLE = """
div.rowcall{line-height:1.45}
div.rowcall .rc-head{margin:.3em 0}
div.rowcall .rc-faint{opacity:.7;font-weight:normal}
div.rowcall .rc-badge{padding:.1em .6em;border-radius:1em;font-weight:bold;white-space:nowrap}
div.rowcall .rc-ok{background:#1a7f37;color:#fff}
div.rowcall .rc-bad{background:#cf222e;color:#fff}
div.rowcall .rc-scroll{overflow-x:auto;margin:.4em 0}
div.rowcall :is(.rc-scroll,pre){scrollbar-width:thin;scrollbar-color:rgba(128,128,128,.6) transparent}
div.rowcall .rc-text{white-space:pre-wrap;overflow-wrap:anywhere}
div.rowcall .rc-scroll table{border-collapse:collapse;table-layout:auto;width:auto;margin:0;color:inherit;
font-size:.9em}
div.rowcall .rc-scroll tr{background:none}
div.rowcall .rc-scroll tbody tr:nth-child(odd){background:rgba(128,128,128,.1)}
div.rowcall .rc-scroll :is(th,td){padding:.25em .7em;border:0;text-align:left;white-space:pre;max-width:none}
div.rowcall .rc-scroll thead{border-bottom:1px solid rgba(128,128,128,.6)}
div.rowcall .rc-scroll .rc-right{text-align:right;font-variant-numeric:tabular-nums}
div.rowcall details{margin:.5em 0}
div.rowcall details>div{margin-left:1em}
div.rowcall summary{cursor:pointer;display:list-item}
div.rowcall .rc-problem{margin:.4em 0;padding:.2em .7em;border-left:3px solid #e5534b}
div.rowcall .rc-warn{border-color:#c69026}
div.rowcall .rc-problem pre{margin:.2em 0;padding:.3em .6em;background:rgba(128,128,128,.12);color:inherit;
white-space:pre;overflow-x:auto;font-family:ui-monospace,Menlo,Consolas,monospace;font-size:.95em}
div.rowcall mark{color:inherit;background:rgba(229,83,75,.35);border-bottom:2px solid #e5534b;padding:0}
div.rowcall .rc-warn mark{background:rgba(198,144,38,.35);border-color:#c69026}
div.rowcall mark:empty{padding:0 .3em}
"""


def table_view(table: Table) -> str:
    return _page(_head(_table_title(table)), _rows(table, 10))


def report_view(report: Report) -> str:
    return _page(_verdict(report), _files(report), _counts(report), _problems(report))


def result_view(result: Result) -> str:
    filled = [table for table in result.values() if len(table) or len(result) == 1]
    tables = [
        _details(_table_title(table), _rows(table, 5 if len(result) > 1 else 10), place < _OPEN_TABLES)
        for place, table in enumerate(filled[:_MOST_TABLES])
    ]
    report = result.report
    counts = _details("Counts", _files(report) + _counts(report), not report.ok)
    return _page(_verdict(report), _problems(report), *tables, _more(len(filled) - _MOST_TABLES, "table"), counts)


def layout_view(layout: Layout) -> str:
    spec, tables = layout._spec(), layout.tables
    holders = {holder["name"]: holder for holder in _holders(spec["records"])}
    title = f"<b>Layout</b> {_faint(spec['format'] + ', ' + counted(len(tables), 'table'))}"
    parts = [_head(title), _head(_text(spec.get("description", ""))), _keys(spec, "format", "records")]
    for name, columns in list(tables.items())[:_MOST_TABLES]:
        summary = f"<b>{_text(name)}</b> {_faint(counted(len(columns), 'column'))}"
        parts.append(_details(summary, _record(holders.get(name, {}), columns), len(tables) <= _OPEN_TABLES))
    return _page(*parts, _more(len(tables) - _MOST_TABLES, "table"))


def _page(*parts: str) -> str:
    # Jupyter would typeset what stands between two dollar signs.
    return f'<div class="rowcall tex2jax_ignore mathjax_ignore"><style>{_STYLE}</style>{"".join(parts)}</div>'


def _text(text: str) -> str:
    return escape(visible(text, 400))


def _wrapped(text: str) -> str:
    return f'<span class="rc-text">{_text(text)}</span>'


def _faint(text: str) -> str:
    return f'<span class="rc-faint">{_text(text)}</span>'


def _head(markup: str) -> str:
    return f'<div class="rc-head">{markup}</div>' if markup else ""


def _more(count: int, noun: str) -> str:
    return _head(_faint(f"and {counted(count, f'more {noun}')}")) if count > 0 else ""


def _details(summary: str, body: str, is_open: bool) -> str:
    return f"<details{' open' if is_open else ''}><summary>{summary}</summary><div>{body}</div></details>"


def _grid(heads: list[str], rows: Iterable[list[str]], to_right: list[bool]) -> str:
    """The cells are markup."""

    def line(tag: str, cells: list[str]) -> str:
        kinds = (' class="rc-right"' if right else "" for right in to_right)
        return f"<tr>{''.join(f'<{tag}{kind}>{cell}</{tag}>' for cell, kind in zip(cells, kinds, strict=True))}</tr>"

    head = f"<thead>{line('th', heads)}</thead>" if heads else ""
    body = "".join(line("td", row) for row in rows)
    return f'<div class="rc-scroll"><table>{head}<tbody>{body}</tbody></table></div>'


def _table_title(table: Table) -> str:
    size = f"{counted(len(table), 'row')}, {counted(len(table.schema), 'column')}"
    return f"<b>{_text(table.name)}</b> {_faint(size)}"


def _rows(table: Table, most_rows: int) -> str:
    names, types, to_right, rows, left_out = preview(table, most_rows, _MOST_COLUMNS)
    heads = [f"{escape(name)}<br>{_faint(kind)}" for name, kind in zip(names, types, strict=True)]
    cells = ([f"<i>{_faint('null')}</i>" if cell is None else escape(cell) for cell in row] for row in rows)
    return (_grid(heads, cells, to_right) if names else "") + (_head(_faint(left_out)) if left_out else "")


def _badge(report: Report) -> str:
    return '<span class="rc-badge rc-ok">ok</span>' if report.ok else '<span class="rc-badge rc-bad">not ok</span>'


def _verdict(report: Report) -> str:
    name = counted(len(report.files), "file") if report.files else report.name or ""
    return _head(f"{_badge(report)} <b>{_text(name)}</b> {_text(report._tally())}")


def _files(report: Report) -> str:
    if not report.files:
        return ""
    worst_first = sorted(report.files.items(), key=lambda item: item[1].ok)
    rows = ([_text(label), _badge(one), _text(one._tally())] for label, one in worst_first[:_MOST_FILES])
    return _grid(["file", "verdict", "records"], rows, [False] * 3) + _more(len(worst_first) - _MOST_FILES, "file")


def _counts(report: Report) -> str:
    records = list(report.records.items())
    rows = ([_text(name), *(f"{count:,}" for count in counts)] for name, counts in records[:_MOST_TABLES])
    grid = _grid(["record", "read", "kept", "rejected", "skipped"], rows, [False, *[True] * 4])
    lines = ", ".join(f"{count:,} {kind.replace('_', ' ')}" for kind, count in report.lines.items() if count)
    other_lines = _head(_faint(f"Other lines: {lines}")) if lines else ""
    return grid + _more(len(records) - _MOST_TABLES, "record type") + other_lines


def _problems(report: Report) -> str:
    problems, excerpts, places = report.problems, report._found.excerpts, report._by_weight()[:_MOST_PROBLEMS]

    def drawn(chosen: list[int]) -> str:
        return "".join(_problem(problems[i], excerpts[i], bool(report.files)) for i in sorted(chosen))

    unseen = sum(report.problem_counts.values()) - _OPEN_PROBLEMS
    rest = drawn(places[_OPEN_PROBLEMS:]) + _more(unseen + _OPEN_PROBLEMS - len(places), "problem")
    return drawn(places[:_OPEN_PROBLEMS]) + (
        _details(counted(unseen, "more problem"), rest, False) if unseen > 0 else ""
    )


def _problem(problem: Problem, excerpt: tuple[str, str, str], with_file: bool) -> str:
    where = [
        problem.file if with_file else None,
        problem.line and f"line {problem.line}" + (f", column {problem.column}" if problem.column else ""),
        ".".join(filter(None, [problem.record, problem.field])),
    ]
    kind = "error" if problem.level == "error" else "warning"
    title = f"<b>{kind}</b> {_faint(' · '.join(str(part) for part in [*where, f'code {problem.code}'] if part))}"
    before, place, after = map(escape, excerpt)
    marked = f"<mark>{place}</mark>" if place or problem.column else ""
    line = f"<pre>{before}{marked}{after}</pre>" if any(excerpt) else ""
    return f'<div class="rc-problem rc-{problem.level}">{title}<br>{_wrapped(problem.message)}{line}</div>'


def _holders(items: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """The records, and the repeating groups within them."""
    for item in items:
        yield item
        yield from _holders([field for field in item.get("fields", []) if "repeat" in field and "name" in field])


def _stated(spec: dict[str, Any], *but: str) -> dict[str, str]:
    return {
        key: value if isinstance(value, str) and value.strip() else json.dumps(value, ensure_ascii=False)
        for key, value in spec.items()
        if key not in (*but, "$schema", "description")
    }


def _keys(spec: dict[str, Any], *but: str) -> str:
    rows = [[_faint(key), _wrapped(value)] for key, value in _stated(spec, *but, "checks").items()]
    for check in spec.get("checks", []):
        rule = check if isinstance(check, str) else f"{check['rule']} ({check.get('level', 'error')})"
        rows.append([_faint("check"), _wrapped(rule)])
    return _grid([], rows, [False, False]) if rows else ""


def _record(spec: dict[str, Any], columns: list[Column]) -> str:
    fields = {field.get("name"): field for field in spec.get("fields", [])}

    def row(column: Column) -> list[str]:
        stated = _stated(fields.get(column.name, {}), "name", "type", "scale", "utc", "required")
        keys = ", ".join(f"{_faint(key)} {_text(value)}" for key, value in stated.items())
        return [_text(column.name), type_of(column), "yes" if column.nullable else "no", keys]

    grid = _grid(["column", "type", "nullable", "read as"], map(row, columns[:_MOST_FIELDS]), [False] * 4)
    notes = _head(_text(spec.get("description", ""))) + _keys(spec, "name", "fields")
    return notes + (grid if columns else "") + _more(len(columns) - _MOST_FIELDS, "column")
