"""The benchmark's own judgement. `./dev test` also runs all of it on small files."""

from decimal import Decimal

import polars as pl
import pytest

import rowcall
from bench import cases, features, instructions, report
from bench.measure import require_equal
from bench.reading import Race, contenders
from bench.session import Figure

PROFILE = """\
events: Ir
fn=outer()
10 5
cfn=inner()
calls=2 20
11 700
12 3
fn=inner()
20 700
totals: 708
"""


@pytest.mark.parametrize("case", cases.MAIN, ids=lambda case: case.name)
def test_inputs_are_seeded_and_of_the_size_asked(case, tmp_path):
    first, second = (case.file(tmp_path / folder, 200_000).read_bytes() for folder in "ab")
    assert first == second
    assert 200_000 <= len(first) < 240_000


@pytest.mark.parametrize("feature", features.ALL, ids=lambda feature: feature.name)
def test_a_feature_is_timed_only_with_the_rows_that_were_written(feature, tmp_path):
    made = feature.make(tmp_path, 100_000)
    report = rowcall.check(made.data, feature.layout)
    made.require(report)
    made.kept[next(iter(made.kept))] += 1
    with pytest.raises(SystemExit, match="expected"):
        made.require(report)


def test_only_a_far_slower_peer_loses_its_rounds():
    assert contenders({"best": 0.5, "near": 1.5, "slow": 1.6}) == ["best", "near"]
    assert contenders({"best": 0.001, "starting up": 0.3}) == ["best", "starting up"]


def test_one_row_in_ten_is_a_reject(tmp_path):
    case = cases.BY_NAME["rejects"]
    result = rowcall.read(case.file(tmp_path, 1_000_000), case.layout)
    assert len(result.rejects) / (len(result.rejects) + len(result["row"])) == pytest.approx(0.1, abs=0.01)


@pytest.mark.parametrize(
    "theirs",
    [
        {"n": [1, 2], "cost": [Decimal("1.50"), Decimal("0.00")]},
        {"n": [2, 1], "cost": [None, Decimal("1.50")]},
        {"n": [1, 2], "cost": [1.5, None]},
        {"n": [1, 2]},
    ],
)
def test_a_different_table_stops_the_run(theirs):
    ours = pl.DataFrame({"n": [1, 2], "cost": [Decimal("1.50"), None]})
    require_equal(ours, ours.cast({"n": pl.UInt32, "cost": pl.Decimal(18, 2)}), "narrower")
    with pytest.raises(SystemExit, match="theirs differs"):
        require_equal(ours, pl.DataFrame(theirs), "theirs")


def test_a_goal_is_judged_against_the_fastest_peer():
    peers = {"polars streaming": 100, "polars in-memory": 260, "duckdb": 200}
    cells = report.cells(Race("pipe", "Pipes", 1, goal=4, rowcall=1000, limit=4000, peers=peers))
    assert list(cells.values())[2:] == ["25% of 4,000", "polars 260, duckdb 200", "3.85x", "4x: **missed**"]
    assert report.cells(Figure("Peak", "pipe", 64, "MB", at_most=64))["Goal"] == "at most 64 MB: met"
    assert report.cells(Figure("Gain", "pipe", 1.6, "x", at_least=1.7))["Goal"] == "at least 1.7x: **missed**"


def test_a_function_is_not_charged_for_its_calls():
    assert instructions.own_costs(PROFILE.splitlines()) == {"outer()": 8, "inner()": 700}


@pytest.mark.parametrize(
    ("function", "kernel"),
    [
        ("rowcall::scan::N_AVX2::ints(char const*)", "N_AVX2::ints"),
        ("void rowcall::scan::N_AVX2::(anonymous namespace)::pack<std::span<int> >(int) [clone .cold]", "N_AVX2::pack"),
        ("void rowcall::frame<rowcall::scan::N_AVX2::Scanner>(rowcall::scan::Spans)", None),
    ],
)
def test_kernel_names(function, kernel):
    assert instructions.kernel_name(function) == kernel


def test_the_gate_closes_above_ten_percent():
    baseline = {"pipe": {"ints": 2.0}}
    assert list(instructions.regressions({"pipe": {"ints": 2.19}}, baseline)) == []
    assert len(list(instructions.regressions({"pipe": {"ints": 2.21, "new_kernel": 1.0}}, baseline))) == 2
