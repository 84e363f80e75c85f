"""What the options of `plot` draw, read from the figure that its script makes."""

import re
import runpy
from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex

from opsweep.analysis.cases import read_runs
from opsweep.analysis.measures import MILLISECONDS, PhaseTime
from sweeps import CPU, GPU, H100, SHIPPED, SIZES, sweep, timed

RACE = timed({"auto": [4, 4, 4], "mine": [2, 4, 16]})
PHASES = [
    {"variant": "a", "median_ms": 10, "phases": {"build": 0.25, "probe": 0.75}},
    {"variant": "b", "median_ms": 4, "phases": {"build": 0.5, "probe": 0.5}},
]


@pytest.fixture
def draw(command, results_folder, tmp_path):
    """Takes the cases of one run, or those of several by name."""

    def run(cases, *options):
        runs = cases if isinstance(cases, dict) else {"run": cases}
        folders = [results_folder(some, name=name, machine=H100) for name, some in runs.items()]
        script, image = tmp_path / "figure.py", tmp_path / "figure.png"
        finished = command("plot", *folders, "-o", image, "--script", script, *options)
        assert finished.status == 0, finished.err
        finished.pixels = plt.imread(image)
        image.unlink()
        with plt.rc_context():
            finished.figure = runpy.run_path(str(script))["figure"]
            finished.figure.draw_without_rendering()
        finished.axes = finished.figure.axes[0]
        return finished

    yield run
    plt.close("all")


def series(drawn):
    """Leaves out the limits, and the legend's samples."""
    return [line for line in drawn.axes.lines if len(line.get_xdata()) > 2]


def heights(drawn):
    return [pytest.approx(list(line.get_ydata())) for line in series(drawn)]


def legend(drawn):
    (box,) = [box for part in drawn.figure.subfigs for box in part.legends]
    return [text.get_text() for text in box.get_texts()]


def ticks(drawn):
    return [text for text in drawn.axes.get_xticklabels() if text.get_text()]


@pytest.mark.parametrize("kind", ["lines", "bars", "hbars", "heat", "phases"])
def test_the_script_draws_the_same_figure_without_opsweep(draw, tmp_path, kind):
    drawn = draw([case | {"phases": {"a": 0.4, "b": 0.6}} for case in SIZES], "--kind", kind)
    assert "import opsweep" not in (tmp_path / "figure.py").read_text()
    assert np.abs(plt.imread(tmp_path / "figure.png") - drawn.pixels).mean() < 1e-3


def test_a_baseline_gives_speed_ups_workload_by_workload(draw):
    drawn = draw(RACE, "--baseline", "variant=auto")
    assert heights(drawn) == [[1, 1, 1], [2, 1, 0.25]]
    assert drawn.axes.get_ylabel().startswith("Speed-up over auto")


def test_a_baseline_whose_table_is_on_the_host_is_none_for_a_variant_without_a_table(draw):
    tables = [{"placement.table": "device", "median_ms": 2}, {"placement.table": "pinned+direct"}]
    cases = [{"variant": "auto"} | table for table in tables] + [{"variant": "b", "median_ms": 1}]
    placed = [{"placement.input": "device", "median_ms": 300} | case for case in cases]
    drawn = draw(placed, "--baseline", "variant=auto", "--where", "variant=b")
    assert [bar.get_height() for bar in drawn.axes.patches] == [2]


def test_a_baseline_need_not_be_drawn(draw):
    drawn = draw(RACE, "--baseline", "variant=auto", "--where", "variant=mine")
    assert heights(drawn) == [[2, 1, 0.25]]


def test_the_cpu_is_the_baseline_of_every_placement(draw):
    cases = timed({GPU[0]: [1, 1, 1], GPU[1]: [2, 4, 16]}, axis="placement.input")
    cases += sweep(CPU | {"median_ms": 8}, rows=[1, 2, 3])
    assert heights(draw(cases, "--baseline", "placement=cpu")) == [[8, 8, 8], [4, 2, 0.5], [1] * 3]


def test_another_run_can_be_the_baseline(draw):
    runs = {"old": timed({"auto": [4, 4, 4]}), "new": timed({"auto": [1, 2, 4]})}
    assert heights(draw(runs, "--baseline", "run=old")) == [[1, 1, 1], [4, 2, 1]]


def test_a_case_with_no_baseline_or_with_several_is_left_out_aloud(draw):
    cases = [*RACE, {"variant": "mine", "rows": 4}, *sweep(rows=[5], block=[32, 64])]
    said = draw([*cases, {"variant": "mine", "rows": 5}], "--baseline", "variant=auto").err
    assert "1 case with no baseline" in said
    assert "1 case with several baselines, which differ in block" in said


def test_one_phase_can_be_the_measure(draw):
    drawn = draw(PHASES, "--y", "phase.Probe")
    assert [bar.get_height() for bar in drawn.axes.patches] == [7.5, 2]
    assert drawn.axes.get_ylabel() == "Time of probe (ms)"


def test_the_phase_total_has_the_median_and_the_interval_of_the_summary():
    total = PhaseTime("", "", phase="total")
    for case in read_runs([folder for folder in SHIPPED if "join" in folder.name])[1]:
        if case.status == "ok":
            assert total.of(case) == pytest.approx(MILLISECONDS.of(case), rel=1e-5)


@pytest.mark.parametrize(
    ("options", "widths"), [([], [25, 75, 50, 50]), (["--y", "median_ms"], [2.5, 7.5, 2, 2])]
)
def test_phases_are_shares_or_milliseconds(draw, options, widths):
    bars = draw(PHASES, "--kind", "phases", *options).axes.containers
    assert [bar.get_width() for (bar,) in bars] == pytest.approx(widths)


@pytest.mark.parametrize("colours", ["ff0000,blue", "auto=blue,Ours=#FF0000"])
def test_names_an_order_colours_and_a_range_can_be_chosen(draw, colours):
    drawn = draw(
        RACE,
        *("--rename", "mine=Ours", "--rename", "rows=Tuples", "--order", "mine"),
        *("--colors", colours, "--ylim", "0,7", "--y", "median_ms"),
    )
    assert (legend(drawn), drawn.axes.get_xlabel()) == (["Ours", "auto"], "Tuples")
    painted = {line.get_ydata()[0]: to_hex(line.get_color()) for line in series(drawn)}
    assert painted == {2: "#ff0000", 4: "#0000ff"}
    assert drawn.axes.get_ylim() == (0, 7)


def test_a_label_names_a_variant_where_it_has_a_rival(draw):
    cases = [case | {"label": "Ours"} if case["variant"] == "mine" else case for case in RACE]
    assert legend(draw(cases)) == ["auto", "Ours"]


def test_a_label_that_all_rivals_share_names_their_benchmark(draw):
    cases = [case | {"benchmark": name, "label": f"Part {name}"} for name in "ab" for case in RACE]
    drawn = draw(cases)
    assert [axes.get_title("left") for axes in drawn.figure.axes] == ["Part a", "Part b"]
    assert legend(drawn) == ["auto", "mine"]


@pytest.mark.parametrize("kind", ["hbars", "phases"])
@pytest.mark.parametrize("roles", [4, 8])
def test_bars_whose_roles_take_long_to_list_still_read_differently(draw, kind, roles):
    names = [f"placement.column{number}" for number in range(roles)]
    cases = [dict.fromkeys(names, rest) | {names[0]: first} for first in GPU for rest in GPU]
    shown = [text.get_text() for text in draw(cases, "--kind", kind).axes.get_yticklabels()]
    assert len(set(shown)) == len(cases)
    assert not any("\N{HORIZONTAL ELLIPSIS}" in text for text in shown)


@pytest.mark.parametrize("width", ["1.6in", "column"])
@pytest.mark.parametrize(
    "sizes",
    [
        [2**10, 5000, 2**14, 20_000, 2**20],
        [2**power for power in range(31)],
        [*range(1000, 40_000, 1000)],
        [100, 101, 102, 10**9],
    ],
)
def test_ticks_keep_apart_and_to_one_notation(draw, sizes, width):
    shown = ticks(draw(sweep(rows=sizes), "--width", width))
    boxes = [text.get_window_extent() for text in shown]
    assert len(boxes) > 1
    assert all(left.x1 < right.x0 for left, right in pairwise(boxes))
    notations = ("2[⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"\d{1,3}(\.\d)?[kMG]?", r"[\d,]+")
    assert any(all(re.fullmatch(n, text.get_text()) for text in shown) for n in notations)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [(32_000_000, ["262,144; 8", "32,000,000; 4"]), (2**25, ["2¹⁸, 8", "2²⁵, 4"])],
)
def test_a_tick_of_several_settings_can_be_read_apart(draw, rows, expected):
    cases = [{"rows": 2**18, "key_bytes": 8}, {"rows": rows, "key_bytes": 4}]
    assert [text.get_text() for text in ticks(draw(cases, "--kind", "bars"))] == expected
