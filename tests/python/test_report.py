import base64
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import matplotlib.image
import pytest

from opsweep.report.palette import PLACEMENT_COLOURS

SWEEP = [
    {"rows": 2**power, "placement.input": placement, "median_ms": median}
    for placement, median in (("device", 0.01), ("pinned+direct", 1.0))
    for power in (20, 22)
]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.figures = set(), "", []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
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
    (figure,) = report(SWEEP).figures
    assert {"Throughput (GB/s)", "2²⁰", "2²²", "device", "pinned+direct"} <= set(labels(figure))
    used = {name for name, colour in PLACEMENT_COLOURS.items() if colour.lower() in figure}
    assert used == {"device", "pinned+direct"}


def test_the_page_needs_no_other_file(report):
    page = report(SWEEP)
    assert not page.tags & {"script", "link", "iframe", "a"}
    assert not re.search(r"url\(|@import", page.text)


def test_a_failed_case_shows_in_the_figure_and_with_its_message(report):
    failed = SWEEP[0] | {"rows": 2**24, "status": "out_of_memory", "message": "needs 90 GiB"}
    page = report([*SWEEP, failed])
    assert "1 out_of_memory" in labels(page.figures[0])
    assert "1 out_of_memory: \nneeds 90 GiB" in page.text


def test_a_run_in_which_nothing_was_measured_still_says_why(report):
    page = report([{"status": "unsupported", "message": "no GPU"}])
    assert page.figures == []
    assert "no GPU" in page.text


def test_a_run_with_no_cases_says_so(report):
    assert "none yet" in report([]).text


def test_an_empty_input_is_listed_since_a_log_axis_cannot_show_it(report):
    assert "the input is empty" in report([*SWEEP, SWEEP[0] | {"rows": 0, "input_bytes": 0}]).text


def test_users_text_stays_text(report):
    name = r"<script>$\bad$ & co"
    cases = [case | {"benchmark": name, "variant": "_own\x1b", "message": name} for case in SWEEP]
    page = report(cases, machine={"host": name})
    assert "script" not in page.tags
    assert name in page.text
    assert {f"{name} (scan)", "_own"} <= set(labels(page.figures[0]))


def test_the_table_keeps_answers_exact(report):
    assert "9223372036854775807" in report([{"answer.sum": 2**63 - 1}, {"status": "fault"}]).text


def test_the_machine_is_shown_whatever_keys_it_has(report):
    page = report([], machine={"gpu": None, "link": {"lanes": [16]}})
    assert "gpu\nnone\nlink.lanes[0]\n16\n" in page.text


def test_one_svg_holds_every_figure(report, tmp_path):
    report([*SWEEP, {"operator": "noop", "input_bytes": 0}], "--figure", tmp_path / "all.svg")
    svg = (tmp_path / "all.svg").read_text(encoding="utf-8")
    assert {"scan", "noop", "Time (ms)"} <= set(labels(svg))


def test_the_figure_can_be_a_png(report, tmp_path):
    report(SWEEP, "--figure", tmp_path / "all.PNG")
    pixels = matplotlib.image.imread(tmp_path / "all.PNG")
    assert pixels.min() < pixels.max()


def test_several_runs_are_never_pooled(command, results_folder, tmp_path):
    folders = [results_folder(SWEEP, name=name) for name in ("before", "after")]
    assert command("report", *folders, "-o", tmp_path / "both.html").status == 0
    assert len(Page(tmp_path / "both.html").figures) == 2


def test_the_same_results_give_the_same_page(command, results_folder):
    page = results_folder(SWEEP) / "report.html"
    command("report", page.parent)
    first = page.read_bytes()
    command("report", page.parent)
    assert page.read_bytes() == first


def test_a_bad_folder_leaves_the_earlier_page(command, results_folder, tmp_path):
    page = results_folder(SWEEP) / "report.html"
    page.write_text("earlier")
    finished = command("report", page.parent, tmp_path / "absent")
    assert (finished.status, page.read_text()) == (2, "earlier")
    assert "absent is not a results folder" in finished.err
