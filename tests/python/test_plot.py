import re

import matplotlib.image
import pytest

from opsweep.analysis.cases import read_runs
from opsweep.analysis.selection import select
from opsweep.errors import InputError
from sweeps import CPU, GPU, SIZES, sweep


@pytest.fixture
def plot(command, results_folder, tmp_path):
    def run(cases, *options, name="figure.svg"):
        finished = command("plot", results_folder(cases), "-o", tmp_path / name, *options)
        finished.path = tmp_path / name
        return finished

    return run


def labels(finished):
    """The glyphs are outlines, with their text in a comment."""
    assert finished.status == 0, finished.err
    return set(re.findall("<!-- (.*?) -->", finished.path.read_text(encoding="utf-8")))


def test_a_pdf_is_a_column_wide_and_embeds_truetype_fonts(plot):
    pdf = plot(SIZES, "--x", "rows", name="figure.PDF").path.read_bytes()
    assert float(re.search(rb"/MediaBox \[ 0 0 (\S+)", pdf)[1]) == pytest.approx(3.33 * 72)
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf


def test_a_png_has_the_size_asked_for_at_300_dpi(plot):
    path = plot(SIZES, "--width", "10.16cm", "--height", "2", name="figure.png").path
    assert matplotlib.image.imread(path).shape[:2] == (600, 1200)


def test_an_svg_needs_no_font(plot):
    finished = plot(SIZES, "--y", "Median_MS", "--xlabel", "Tuples")
    assert {"Time (ms)", "Tuples", "device", "2²²"} <= labels(finished)
    assert "<text" not in finished.path.read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", ["bars", "hbars"])
def test_words_on_the_axis_give_bars_with_their_values_and_gaps(plot, kind):
    cases = [*SIZES, {"rows": 2**20, "placement.input": "hybrid", "status": "unsupported"}]
    finished = plot(cases, "--x", "placement", "--where", "rows=1Mi", "--kind", kind)
    assert {"2,000", "40.0", "hybrid", "unsupported"} <= labels(finished)


def test_facets_are_titled(plot):
    assert {"rows=2²⁰", "rows=2²⁴"} <= labels(plot(SIZES, "--x", "placement", "--facet", "rows"))


def test_a_name_is_not_read_as_mathematics(plot):
    names = [r"$\bad$", "_own"]
    assert set(names) <= labels(plot(sweep(variant=names, rows=[1, 2, 4])))


def test_a_benchmark_without_the_axis_is_left_out_aloud(plot):
    finished = plot([*SIZES, {"operator": "noop"}], "--x", "rows")
    assert (finished.status, "noop is left out" in finished.err) == (0, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--x", "row"], "did you mean 'rows'"),
        (["--x", "colour"], "in the column 'colour'\n"),
        (["--x", "rows", "--series", "rows"], "named twice"),
        (["--y", "variant"], "has a number in variant"),
        (["--x", "placement", "--kind", "lines"], "use --kind bars"),
        (["--where", "rows=2^20", "--kind", "heat"], "two things that vary"),
        (["--width", "wide"], "not a length"),
        (["--ylim", "5"], "is not LOW,HIGH"),
        (["--colors", "device=bleu"], "'bleu' is not a colour"),
        (["--colors", "cub=red"], "stands for 'cub'"),
        (["--rename", "devise=GPU"], "did you mean 'device'"),
        (["--rename", "device=a", "--rename", "pinned=a"], "two values of placement"),
        (["--order", "first"], "nothing in these results is called 'first'"),
        (["--y", "phase.probe"], "no case has the phase 'probe'; there are total"),
        (["--baseline", "variant=auto"], "every case is a baseline"),
        (["--baseline", "placement=device", "--y", "rows"], "a time or a rate"),
    ],
)
def test_a_request_that_gives_no_figure_says_why(plot, options, cause):
    finished = plot(SIZES, *options)
    assert (finished.status, finished.path.exists()) == (2, False)
    assert cause in finished.err


def test_too_many_panels_are_refused(plot):
    assert "over the limit of 24" in plot(sweep(benchmark=range(25))).err


def test_a_run_with_no_result_is_refused_with_its_statuses(plot):
    assert "no case was measured: 1 fault" in plot([{"status": "fault"}]).err


@pytest.fixture
def kept(results_folder):
    cases = [*sweep(rows=[1000, 2**20], placement__input=GPU, selectivity=[0.07]), CPU]
    _, cases = read_runs([results_folder(cases)])
    return lambda *where: [case.row for case in select(cases, where)]


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        *((f"rows={text}", [2, 3]) for text in ("2^20", "1Mi", "1_048_576", "1024KiB")),
        (" ROWS == 1e3 ", [0, 1]),
        ("rows<2^20", [0, 1]),
        ("rows!=1k", [2, 3, 4]),
        ("rows=1k,unset", [0, 1, 4]),
        ("selectivity=7%", [0, 1, 2, 3]),
        ("placement=Pinned, cpu", [1, 3, 4]),
        ("placement.input=device,rows>=1M", [2]),
    ],
)
def test_where_reads_values_as_experiments_do(kept, where, rows):
    assert kept(where) == rows


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        (["rows"], "not a test"),
        (["rows=1,000"], "a comma parts values"),
        (["rows>many"], "needs one number"),
        (["variant=cub"], "there are auto and cpu"),
        (["variant=cpu", "rows=1k"], "no case passes"),
    ],
)
def test_a_where_that_keeps_nothing_says_why(kept, where, cause):
    with pytest.raises(InputError, match=cause):
        kept(*where)
