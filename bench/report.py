"""Results as text: a line for the terminal, and the tables of docs/performance.md."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from bench.case import size_name
from bench.feature_rates import FeatureRates
from bench.reading import Race
from bench.session import Figure, library

Row = Race | Figure | FeatureRates


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def amount(value: float, unit: str) -> str:
    return number(value) + (unit if unit in ("x", "%", "") else f" {unit}")


def verdict(goal: str, met: bool) -> str:
    return f"{goal}: {'met' if met else '**missed**'}"


def race_cells(race: Race) -> dict[str, str]:
    cells = {"Input": f"`{race.input}`: {race.title}", "rowcall, MB/s": number(race.rowcall)}
    cells["Share of the limit"] = f"{race.rowcall / race.limit:.0%} of {number(race.limit)}"
    if race.peers:
        libraries: dict[str, float] = {}
        for name in sorted(race.peers, key=race.peers.__getitem__, reverse=True):
            libraries.setdefault(library(name), race.peers[name])  # Its fastest variant.
        cells["Peers, MB/s"] = ", ".join(f"{name} {number(rate)}" for name, rate in libraries.items())
        cells["Ratio"] = amount(race.ratio, "x")
        cells["Goal"] = verdict(amount(race.goal, "x"), race.ratio >= race.goal)
    return cells


def figure_cells(figure: Figure) -> dict[str, str]:
    goal = ""
    if figure.at_least is not None:
        goal = verdict(f"at least {amount(figure.at_least, figure.unit)}", figure.value >= figure.at_least)
    elif figure.at_most is not None:
        goal = verdict(f"at most {amount(figure.at_most, figure.unit)}", figure.value <= figure.at_most)
    name = f"`{figure.input}`" if figure.input else ""
    return {"Measure": figure.what, "Input": name, "Result": amount(figure.value, figure.unit), "Goal": goal}


def feature_cells(rates: FeatureRates) -> dict[str, str]:
    goal = rates.check_goal
    return {
        "Input": f"`{rates.input}`: {rates.title}",
        "`read`, MB/s": number(rates.read),
        "`check` on one thread, MB/s": number(rates.check),
        "Beside, MB/s": ", ".join(f"{name} {number(rate)}" for name, rate in rates.beside.items()),
        "Goal": "" if goal is None else verdict(f"`check` at least {amount(goal, 'MB/s')}", rates.check >= goal),
    }


def cells(row: Row) -> dict[str, str]:
    if isinstance(row, FeatureRates):
        return feature_cells(row)
    return race_cells(row) if isinstance(row, Race) else figure_cells(row)


def line(row: Row) -> str:
    shown = cells(row)
    if isinstance(row, Race):
        shown["Input"] = f"{row.input:<13}{row.bytes / 1e6:7.2f} MB"
        shown["rowcall, MB/s"] = f"{number(row.rowcall):>6} MB/s"
    elif isinstance(row, FeatureRates):
        shown["Input"] = f"{row.input:<15}"
        shown["`read`, MB/s"] = f"read {number(row.read):>6} MB/s"
        shown["`check` on one thread, MB/s"] = f"check {number(row.check):>6} MB/s"
    return re.sub(r"[`*]", "", " | ".join(filter(None, shown.values())))


def table(rows: Iterable[dict[str, str]]) -> str:
    first, *others = rows
    lines = [first.keys(), ["---"] * len(first), first.values(), *(row.values() for row in others)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def rows_of(results: dict[str, Any], part: str) -> list[Row]:
    rows = results["parts"][part]
    return [(Race if "peers" in row else FeatureRates if "beside" in row else Figure)(**row) for row in rows]


def setting(results: dict[str, Any]) -> str:
    machine = results["machine"]
    versions = ", ".join(f"{name} {version}" for name, version in results["versions"].items())
    return (
        f"Measured on {machine['cpu']} with {machine['threads']} threads, {machine['system']}, "
        f"{machine['compiler']}.\nFiles are of {size_name(results['size'])} unless stated, "
        f"and each figure is the best of {results['rounds']} rounds.\nVersions: {versions}.\n"
    )


def fill(page: Path, results: dict[str, Any]) -> None:
    """Rewrites what stands between each `<!-- bench: PARTS -->` and the next `<!-- end -->`."""

    def section(match: re.Match[str]) -> str:
        parts = match[2].split()
        if parts == ["setting"]:
            return match[1] + setting(results)
        return match[1] + table(cells(row) for part in parts for row in rows_of(results, part))

    page.write_text(re.sub(r"(<!-- bench: ([\w ]+) -->\n).*?(?=<!-- end -->)", section, page.read_text(), flags=re.S))
