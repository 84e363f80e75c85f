"""Which cases share a chart and a line."""

from itertools import product

import pytest

import opsweep
from opsweep.report.cases import read_cases
from opsweep.report.charts import arrange
from opsweep.report.palette import CPU_COLOUR, PLACEMENT_COLOURS

GPU = ["device", "pinned+direct"]
CPU = {"variant": "cpu", "placement.input": "host"}


def sweep(fixed=None, **axes):
    names = [name.replace("__", ".") for name in axes]
    return [(fixed or {}) | dict(zip(names, row, strict=True)) for row in product(*axes.values())]


def points(chart):
    return {tuple(series): len(cases) for series, cases in chart.series.items()}


@pytest.fixture
def charts(results_folder):
    def arranged(cases):
        benchmarks = arrange(read_cases(opsweep.load(results_folder(cases)).summary))
        return [chart for benchmark in benchmarks for chart in benchmark.charts]

    return arranged


def test_a_size_sweep_has_a_line_for_each_placement_and_the_cpu(charts):
    (chart,) = charts(sweep(rows=[1, 2], placement__input=GPU) + sweep(CPU, rows=[1, 2]))
    assert chart.x == "rows"
    assert points(chart) == {("auto", "device"): 2, ("auto", "pinned+direct"): 2, ("cpu", None): 2}


def test_one_size_gives_bars(charts):
    (chart,) = charts(sweep(rows=[8], placement__input=GPU))
    assert chart.x is None


def test_another_parameter_that_varies_splits_the_chart(charts):
    drawn = charts(sweep(rows=[1, 2], selectivity=[0.1, 0.9], seed=[42]))
    assert [chart.facet for chart in drawn] == [{"selectivity": 0.1}, {"selectivity": 0.9}]


def test_a_parameter_that_only_some_cases_of_a_line_have_splits_it(charts):
    drawn = charts(sweep(rows=[1, 2], low=[5]) + sweep(rows=[4, 8]))
    assert [chart.facet for chart in drawn] == [{"low": 5}, {"low": "unset"}]


def test_cases_that_differ_only_in_their_data_are_kept_apart(charts):
    assert [chart.facet for chart in charts([{}, {}])] == [{"case group": 1}, {"case group": 2}]


def test_of_two_crossed_sizes_the_longer_is_the_axis(charts):
    drawn = charts(sweep(build_rows=[1, 2, 4], probe_rows=[8, 16]))
    assert [(chart.x, chart.facet["probe_rows"]) for chart in drawn] == [
        ("build_rows", 8),
        ("build_rows", 16),
    ]


def test_sizes_in_step_share_the_axis(charts):
    (chart,) = charts([{"build_rows": rows, "probe_rows": rows} for rows in (1, 2, 4)])
    assert chart.x_label == "probe_rows = build_rows"


def test_a_case_with_no_size_is_not_on_the_line(charts):
    drawn = charts([*sweep(rows=[1, 2]), {}])
    assert [chart.x for chart in drawn] == ["rows", None]


def test_the_cpu_is_shown_beside_each_value_of_a_gpu_setting(charts):
    drawn = charts([*sweep(chunk_bytes=[1, 2], placement__input=["host+copy"]), CPU])
    assert [points(chart) for chart in drawn] == [{("auto", "host+copy"): 1, ("cpu", None): 1}] * 2


def test_a_second_role_that_varies_splits_the_chart(charts):
    drawn = charts(sweep(placement__build=GPU, placement__probe=[*GPU, "host+copy"]))
    assert [chart.facet for chart in drawn] == [{"placement.build": name} for name in GPU]
    assert {chart.colour_label for chart in drawn} == {"Placement of probe"}


def test_roles_that_move_together_share_a_colour(charts):
    (chart,) = charts([{"placement.build": name, "placement.probe": name} for name in GPU])
    assert chart.colour_label == "Placement of build, probe"


def test_the_slow_end_of_the_time_interval_is_the_low_end_of_throughput(charts):
    (chart,) = charts([{"input_bytes": 10**7, "median_ms": 2, "ci_low_ms": 1, "ci_high_ms": 5}])
    ((case,),) = chart.series.values()
    assert chart.measure.of(case) == (5, 2, 10)


def test_an_operator_with_no_input_shows_its_time(charts):
    (chart,) = charts([{"operator": "noop", "input_bytes": 0, "median_ms": 0.004}])
    ((case,),) = chart.series.values()
    assert (chart.measure.label, chart.measure.of(case).value) == ("Time (µs)", 4)


def test_no_two_placements_share_a_colour():
    assert len({CPU_COLOUR, *PLACEMENT_COLOURS.values()}) == len(PLACEMENT_COLOURS) + 1


def test_a_role_that_some_variants_lack_does_not_take_the_colour(charts):
    with_table = {"variant": "a", "placement.build": "device", "placement.table": "device"}
    (chart,) = charts([with_table, {"variant": "b", "placement.build": "device"}])
    assert chart.colour_label == "Placement of build"
