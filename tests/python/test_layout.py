"""Which cases share a panel and a line."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conftest import write_results
from opsweep.analysis.cases import read_runs
from opsweep.analysis.measures import THROUGHPUT
from opsweep.analysis.values import group
from opsweep.figures.layout import Request, arrange
from opsweep.figures.lines import size_of_l2
from opsweep.figures.palette import PLACEMENT_COLOURS, Palette
from sweeps import CPU, GPU, H100, SIZES, sweep


def points(panel):
    series = group(panel.cases, lambda case: case.name(panel.series))
    return {name: len(cases) for name, cases in series.items()}


@pytest.fixture
def panels(results_folder):
    def arranged(cases, **request):
        return arrange(read_runs([results_folder(cases, machine=H100)])[1], Request(**request))

    return arranged


def test_a_size_sweep_has_a_line_for_each_placement_and_the_cpu(panels):
    (panel,) = panels(sweep(rows=[1, 2, 4], placement__input=GPU) + sweep(CPU, rows=[1, 2, 4]))
    assert (panel.kind, panel.x) == ("lines", ["rows"])
    assert points(panel) == {"device": 3, "pinned+direct": 3, "CPU": 3}


def test_one_size_gives_bars_by_placement(panels):
    (panel,) = panels(sweep(rows=[8], placement__input=GPU))
    assert (panel.kind, panel.x) == ("bars", ["placement"])


def test_another_setting_that_varies_makes_panels(panels):
    drawn = panels(sweep(rows=[1, 2, 4], selectivity=[0.1, 0.9], placement__input=GPU))
    assert [panel.facet for panel in drawn] == ["selectivity=10%", "selectivity=90%"]


def test_a_setting_that_only_some_cases_of_a_line_have_splits_it(panels):
    (panel,) = panels(sweep(rows=[1, 2, 4], low=[5]) + sweep(rows=[1, 2, 4]))
    assert points(panel) == {"low=5": 3, "low=unset": 3}


def test_cases_that_differ_only_in_their_data_are_kept_apart(panels):
    assert [panel.x for panel in panels([{}, {}])] == [["case_group"]]


def test_sizes_in_step_share_the_axis(panels):
    (panel,) = panels([{"build_rows": rows, "probe_rows": rows} for rows in (1, 2, 4)])
    assert (panel.kind, panel.x) == ("lines", ["probe_rows", "build_rows"])


def test_a_list_of_unrelated_shapes_is_no_line(panels):
    shapes = [(1, 64), (2, 64), (4, 64), (8, 8), (16, 16)]
    (panel,) = panels([{"build_rows": build, "probe_rows": probe} for build, probe in shapes])
    assert panel.kind == "bars"


def test_the_cpu_is_shown_beside_each_value_of_a_gpu_setting(panels):
    chunked = sweep(rows=[1, 2, 4], chunk_bytes=[1, 2], placement__input=["host+copy"])
    drawn = panels(chunked + sweep(CPU, rows=[1, 2, 4]))
    assert [points(panel) for panel in drawn] == [{"host+copy": 3, "CPU": 3}] * 2


@pytest.mark.parametrize(("blocks", "count"), [([64, 128], 1), (range(32, 224, 32), 6)])
def test_a_built_in_variant_stands_beside_every_tuning_of_a_module(panels, blocks, count):
    drawn = panels(
        [{"block": "auto"}, *sweep(variant=["module"], block=blocks, defines__N=range(7))]
    )
    assert [{case.variant for case in p.cases} for p in drawn] == [{"auto", "module"}] * count


def test_a_second_role_that_varies_makes_panels(panels):
    drawn = panels(sweep(rows=[1, 2, 4], placement__build=GPU, placement__probe=[*GPU, "hybrid"]))
    assert [panel.facet for panel in drawn] == [f"build in {name}" for name in GPU]


def test_a_placement_that_is_not_the_inputs_is_named_with_its_role(panels):
    (panel,) = panels(sweep(rows=[1, 2, 4], placement__probe=["hybrid"], placement__table=GPU))
    assert points(panel) == {"table in device": 3, "table in pinned+direct": 3}


def test_size_is_whichever_size_each_benchmark_sweeps(panels):
    cases = sweep(rows=[1, 2]) + sweep({"operator": "join", "build_rows": 8}, probe_rows=[1, 2])
    assert [panel.x for panel in panels(cases, x=["size"])] == [["rows"], ["probe_rows"]]


def test_benchmarks_can_stand_side_by_side(panels):
    cases = sweep({"benchmark": "a", "rows": 1}, placement__input=GPU)
    cases += sweep({"benchmark": "b", "rows": 2}, placement__input=GPU)
    (panel,) = panels(cases, x=["benchmark"])
    assert points(panel) == {"device": 2, "pinned+direct": 2}


def test_two_gpus_in_one_folder_are_two_lines(panels):
    (panel,) = panels(sweep(rows=[1, 2, 4], gpu=["H100", "V100"]))
    assert points(panel) == {"run on H100": 3, "run on V100": 3}


COLUMNS = {
    "benchmark": ["a", "b"],
    "variant": ["auto", "cub", "cpu"],
    "rows": [1, 2, 4, None],
    "block": ["auto", 64, 128, None],
    "placement.build": GPU,
    "placement.table": [*GPU, None],
    "gpu": ["H100", "V100"],
}


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.fixed_dictionaries({name: st.sampled_from(cells) for name, cells in COLUMNS.items()}),
        min_size=1,
        max_size=12,
    ),
    st.permutations([*COLUMNS, "placement"]),
    st.tuples(*[st.integers(0, 1)] * 3),
)
def test_every_case_is_drawn_and_no_point_holds_two(rows, names, counts):
    with tempfile.TemporaryDirectory() as scratch:
        _, cases = read_runs([write_results(Path(scratch) / "run", rows)])
    x, series, facet = ([name] * count for name, count in zip(names, counts, strict=False))
    drawn = arrange(cases, Request(x=x, series=series, facet=facet))
    assert {case for panel in drawn for case in panel.cases} == set(cases)
    for panel in drawn:
        assert len({case.values(panel.x + panel.series) for case in panel.cases}) == len(
            panel.cases
        )


def test_the_slow_end_of_the_time_interval_is_the_low_end_of_throughput(panels):
    (panel,) = panels([{"input_bytes": 10**7, "median_ms": 2, "ci_low_ms": 1, "ci_high_ms": 5}])
    assert THROUGHPUT.of(panel.cases[0]) == (5, 2, 10)


def test_an_operator_with_no_input_shows_its_time(panels):
    (panel,) = panels([{"operator": "noop", "input_bytes": 0, "median_ms": 0.004}])
    assert (panel.measure.label, panel.measure.of(panel.cases[0]).value) == ("Time (µs)", 4)


def test_l2_is_marked_where_the_swept_side_alone_fills_it(panels):
    (panel,) = panels([case | {"input_bytes": case["input_bytes"] + 10**9} for case in SIZES])
    assert size_of_l2(panel) == H100["gpu"]["l2_bytes"] / 4


def colours(drawn, name):
    """For each panel, the colours of each value of a column."""
    palette = Palette(drawn)
    return [
        {
            value: {palette.look(panel, case).colour for case in cases}
            for value, cases in group(panel.cases, lambda case: case.get(name)).items()
        }
        for panel in drawn
    ]


@pytest.mark.parametrize("request_", [{}, {"x": ["placement"], "facet": ["rows"]}])
def test_a_placement_keeps_its_colour_where_it_is_one_series(panels, request_):
    names = ["hybrid", "host+copy"]
    drawn = panels(sweep(rows=[1, 2, 4], placement__input=names), **request_)
    expected = {name: {PLACEMENT_COLOURS[name]} for name in names}
    assert colours(drawn, "placement") == [expected] * len(drawn)


@pytest.mark.parametrize("variants", [2, 12])
@pytest.mark.parametrize(
    "request_",
    [{}, {"x": ["placement"]}, {"series": ["variant"]}, {"series": ["variant", "block"]}],
)
def test_series_that_share_a_placement_differ_in_colour(panels, request_, variants):
    names = [f"v{number}" for number in range(variants)]
    cases = sweep(rows=[1, 2, 4], variant=names, block=[32, 64], placement__input=GPU)
    drawn = panels(cases + sweep(CPU, rows=[1, 2, 4]), **request_)
    palette = Palette(drawn)
    for panel in drawn:
        for alike in group(panel.cases, lambda case: case.get("placement")).values():
            series = {case.values(panel.series) for case in alike}
            assert len({palette.look(panel, case).colour.lower() for case in alike}) == len(series)


def test_no_two_placements_share_a_colour():
    assert len(set(PLACEMENT_COLOURS.values())) == len(PLACEMENT_COLOURS)
