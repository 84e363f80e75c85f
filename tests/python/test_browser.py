"""The real page, driven in headless Chromium."""

import json
import re
import shutil
import subprocess
from html import unescape

import pytest

from conftest import write_results
from opsweep.__main__ import main
from sweeps import sweep

NAME = "</script><img src=x onerror=alert(1)>"
CASES = [
    *({"rows": rows, "median_ms": 1200 / rows, "message": NAME} for rows in range(1, 251)),
    *sweep({"variant": "cub", "status": "fault"}, rows=[1024, 2048]),
]
DRIVER = """
<script>
const seen = { errors: 0 };
addEventListener("error", () => seen.errors++, true);
addEventListener("load", () => {
  const byId = (id) => document.getElementById(id);
  const head = (name) => [...byId("table").rows[0].cells].find((c) => c.textContent === name);
  const column = (name) => [...byId("table").tBodies[0].rows]
    .filter((row) => row.checkVisibility())
    .map((row) => row.cells[head(name).cellIndex].textContent);
  const type = (text) => {
    byId("filter").value = text;
    byId("filter").dispatchEvent(new Event("input"));
    seen[text] = column("rows");
  };
  seen.images = [...document.images].map((image) => image.naturalWidth > 0);
  seen.overflows = document.documentElement.scrollWidth > innerWidth;
  seen.message = column("message")[0];
  seen.first = column("rows");
  byId("more").click();
  seen.all = column("rows");
  ["CUB", "status!=ok rows = 2^10", "median_ms>=600", "nothing", "cub"].forEach(type);
  seen.count = byId("count").textContent;
  type("");
  byId("more").click();
  for (const order of ["rising", "falling"]) {
    head("median_ms").querySelector("button").click();
    seen[order] = column("median_ms");
  }
  document.title = JSON.stringify(seen);
});
</script>
"""


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not installed, so the report's page is not driven")
    scratch = tmp_path_factory.mktemp("browser")
    page = write_results(scratch / "run", CASES) / "report.html"
    assert main(["report", str(page.parent)]) == 0
    page.write_text(page.read_text("utf-8").replace("<body>", f"<body>{DRIVER}"), "utf-8")
    # The sandbox cannot start as root, or in most containers.
    options = ["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"]
    command = [chromium, *options, f"--user-data-dir={scratch / 'profile'}", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    return json.loads(unescape(re.search("<title>(.*?)</title>", dom)[1]))


def test_the_figures_load_and_fit(seen):
    assert (seen["images"], seen["overflows"], seen["errors"]) == ([True], False, 0)


def test_users_text_stays_text(seen):
    assert seen["message"] == NAME


def test_a_long_table_shows_its_first_rows_and_then_more(seen):
    assert (len(seen["first"]), len(seen["all"])) == (200, 252)


def test_the_filter_searches_every_row_by_words_and_tests(seen):
    assert seen["CUB"] == ["1024", "2048"]
    assert seen["status!=ok rows = 2^10"] == ["1024"]
    assert seen["median_ms>=600"] == ["1", "2"]
    assert seen["nothing"] == []
    assert seen["count"] == "2 of 252 cases"


def test_a_column_sorts_by_number_both_ways_with_empty_cells_last(seen):
    rising = [float(text.replace(",", "")) for text in seen["rising"][:-2]]
    assert rising == sorted(rising)
    assert seen["falling"] == [*seen["rising"][-3::-1], "", ""]
    assert seen["falling"][0] == "1,200"
