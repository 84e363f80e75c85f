import base64
import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import matplotlib.image
import pytest

from opsweep.figures.palette import PLACEMENT_COLOURS
from sweeps import CPU, H100, SIZES, sweep, timed


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.figures, self.addresses = [], "", [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]
        if tag == "img":
            kind, content = dict(attrs)["src"].split(",")
            assert kind == "data:image/svg+xml;base64"
            self.figures.append(base64.b64decode(content).decode())

    def handle_data(self, data):
        self.text += data + "\n"


def labels(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@pytest.fixture
def report(command, results_folder):
    def run(cases, *options, **manifest):
        folder = results_folder(cases, **manifest)
        finished = command("report", folder, *options)
        assert (finished.status, finished.out) == (0, f"{folder / 'report.html'}\n"), finished.err
        return Page(folder / "report.html")

    return run


def test_the_figure_has_units_sizes_and_each_placement_in_its_colour(report):
    (figure,) = report(SIZES).figures
    assert {"Throughput (GB/s)", "2²⁰", "2²²", "device", "pinned+direct"} <= set(labels(figure))
    used = {name for name, colour in PLACEMENT_COLOURS.items() if colour.lower() in figure}
    assert used - {"CPU"} == {"device", "pinned+direct"}


def test_the_page_needs_no_other_file(report):
    page = report(SIZES)
    assert all(address.startswith(("#", "data:")) for address in page.addresses)
    assert not re.search(r"url\(|@import", page.text)


def test_a_failed_case_shows_in_the_figure_and_with_its_message(report):
    failed = SIZES[0] | {"rows": 2**26, "status": "out_of_memory", "message": "needs 90 GiB"}
    page = report([*SIZES, failed])
    assert "failed" in labels(page.figures[0])
    assert "1 out_of_memory: \nneeds 90 GiB" in page.text


def test_a_run_in_which_nothing_was_measured_still_says_why(report):
    page = report([{"status": "unsupported", "message": "no GPU"}])
    assert page.figures == []
    assert "no GPU" in page.text


def test_a_run_with_no_cases_says_so(report):
    assert "none yet" in report([]).text


def test_an_empty_input_is_listed_since_it_has_no_throughput(report):
    assert "the input is empty" in report([*SIZES, SIZES[0] | {"rows": 0, "input_bytes": 0}]).text


def test_users_text_stays_text(report):
    name = r"<script>$\bad$ & co"
    cases = [case | {"benchmark": name, "variant": v} for case in SIZES for v in (name, "_own\x1b")]
    page = report(cases, machine={"host": name})
    assert page.tags.count("script") == 1
    assert name in page.text
    assert {f"device, {name}", "device, _own"} <= set(map(str.strip, labels(page.figures[0])))


def test_the_table_keeps_answers_exact(report):
    assert "9223372036854775807" in report([{"answer.sum": 2**63 - 1}, {"status": "fault"}]).text


def test_the_machine_is_shown_whatever_keys_it_has(report):
    page = report([], machine={"gpu": None, "link": {"lanes": [16]}})
    assert "gpu\nnone\nlink.lanes[0]\n16\n" in page.text


def test_one_svg_holds_every_figure(report, tmp_path):
    report([*SIZES, {"operator": "noop", "input_bytes": 0}], "--figure", tmp_path / "all.svg")
    svg = (tmp_path / "all.svg").read_text(encoding="utf-8")
    assert {"scan", "noop", "Time (ms)"} <= set(labels(svg))


def test_the_figure_can_be_a_png(report, tmp_path):
    report(SIZES, "--figure", tmp_path / "all.PNG")
    pixels = matplotlib.image.imread(tmp_path / "all.PNG")
    assert pixels.min() < pixels.max()


def test_several_runs_overlay_and_are_never_pooled(command, results_folder, tmp_path):
    before = results_folder(timed({"a": [1, 1, 1], "b": [2, 2, 2]}), name="old", machine=H100)
    after = results_folder(timed({"a": [6, 6, 6], "b": [2, 2, 2]}), name="new")
    assert command("report", before, after, "-o", tmp_path / "both.html").status == 0
    page = Page(tmp_path / "both.html")
    (figure,) = page.figures
    assert {"a, old", "a, new", "b, old", "b, new"} <= set(labels(figure))
    assert re.search(r"\nold\n.*?all 3\na\n.*\nnew\n.*?all 3\nb\n", page.text, re.DOTALL)
    assert re.search("against old, case by case: 3 slower .by 6.00.., 3 same", page.text)


def test_the_ceilings_and_the_cache_are_drawn_in(report):
    assert {"link 55.0", "3,210", "L2"} <= set(labels(report(SIZES, machine=H100).figures[0]))


def test_one_gpus_limits_are_not_drawn_for_another(report):
    (figure,) = report([case | {"gpu": "V100"} for case in SIZES], machine=H100).figures
    assert not {"link 55.0", "L2"} & set(labels(figure))


def test_two_axes_get_a_heat_map(report):
    figures = report(sweep(rows=[1, 2, 4], zipf=[0, 1, 2])).figures
    assert labels(figures[1]).count("4.00") == 9


def test_phases_are_broken_down(report):
    page = report([{"phases": {"build": 0.4, "probe": 0.6, "transfer": 0.9, "compute": 0.5}}])
    assert {"build 40%", "probe 60%", "transfer (overlapped)"} <= set(labels(page.figures[1]))


def test_with_no_phases_of_its_own_a_case_shows_its_work_and_its_wait(report):
    copied = {"placement.input": "host+copy", "phases": {"transfer": 0.9, "compute": 0.1}}
    page = report([{"placement.input": "device"}, copied])
    assert {"work 100%", "waiting for data 90%"} <= set(labels(page.figures[1]))


@pytest.mark.parametrize("cases", [SIZES, SIZES[:1]])
def test_unverified_cases_are_marked_in_the_figure(report, cases):
    page = report([case | {"flags": "unverified"} for case in cases])
    assert any(text.endswith("unverified") for text in labels(page.figures[0]))
    assert "Unverified" in page.text


def test_a_baseline_with_another_gpus_tuning_gets_a_notice(report):
    assert "Untuned: 1 case" in report([SIZES[0] | {"flags": "untuned"}, *SIZES[1:]]).text


def test_an_unfinished_run_says_how_much_is_to_come(command, results_folder):
    folder = results_folder([{"case": "a"}], cases=["a", "b", "c"])
    command("report", folder)
    assert "unfinished, with 2 cases still to come" in Page(folder / "report.html").text


def test_a_run_with_no_gpu_shows_the_cpu_and_why_the_rest_is_missing(report):
    absent = [case | {"status": "unsupported", "message": "no driver"} for case in SIZES]
    page = report(absent + sweep(CPU, rows=[2**20, 2**22, 2**24]), machine={"gpu": None})
    assert {"CPU", "unsupported"} <= set(labels(page.figures[0]))
    assert "6 unsupported: \nno driver" in page.text


def test_the_published_quickstart_gives_a_report(command, tmp_path):
    folder = Path(__file__).parents[2] / "results" / "quickstart"
    assert command("report", folder, "-o", tmp_path / "page.html").status == 0
    assert "all 6\nall\ndevice\n" in Page(tmp_path / "page.html").text


def test_a_results_file_is_not_written_over(command, results_folder):
    summary = results_folder(SIZES) / "summary.csv"
    assert command("report", summary.parent, "-o", summary).status == 2
    assert summary.read_text().startswith("case,")


def test_the_same_results_give_the_same_page(command, results_folder):
    page = results_folder(SIZES) / "report.html"
    command("report", page.parent)
    first = page.read_bytes()
    command("report", page.parent)
    assert page.read_bytes() == first


def test_a_bad_folder_leaves_the_earlier_page(command, results_folder, tmp_path):
    page = results_folder(SIZES) / "report.html"
    page.write_text("earlier")
    finished = command("report", page.parent, tmp_path / "absent")
    assert (finished.status, page.read_text()) == (2, "earlier")
    assert "absent is not a results folder" in finished.err


def test_moved_bytes_stand_beside_the_named_ones_or_the_page_says_why_not(report):
    asked = {"counters": "true", "input_bytes": 8_000_000, "stored_bytes": 3_000_000}
    seen = {"counter.dram_bytes": 100_000, "counter.link_bytes": 3_600_000}
    page = report(
        [
            asked | seen | {"rows": 1, "counter.l2_hit_rate": 0.25},
            asked | {"rows": 2, "message": "no counters: <ask>"},
        ]
    )
    assert "rows=1\n8.0\n3.0\n0.1\n3.6\n25%\n" in page.text
    assert "Some cases have no counters: <ask>." in page.text
    assert "Moved" not in report([{"rows": 1}], name="uncounted").text
