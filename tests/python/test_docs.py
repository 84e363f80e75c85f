"""The README and docs/, beside what they point to."""

import re
import runpy
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/**/*.md"))]
PERFORMANCE = (CHECKOUT / "docs/performance.md").read_text()


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.S | re.M)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_to_a_file_and_to_one_heading(page):
    def is_whole(link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchors(target).count(anchor) == 1)

    links = re.findall(r"\]\((?!https:)([^)]+)\)", prose(page))
    assert [link for link in links if not is_whole(link)] == []


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\]\((docs/[^)#]+)", PAGES[0].read_text()))
    assert linked == {str(page.relative_to(CHECKOUT)) for page in PAGES[1:]}


def test_the_tables_are_those_of_the_kept_results():
    script = runpy.run_path(CHECKOUT / "scripts/doc_tables.py")
    emptied = re.sub(r"(<!-- table .*\n)(\|.*\n)+", r"\1", PERFORMANCE)
    assert len(emptied) < len(PERFORMANCE)
    assert script["with_current_tables"](emptied) == PERFORMANCE, "run scripts/doc_tables.py"


def test_the_readme_repeats_only_current_figures():
    number = r"\d+\.\d+"
    headline = re.findall(rf"\| ({number}) \| ({number}),", PAGES[0].read_text())
    assert len(headline) > 10
    assert {figure for row in headline for figure in row} <= set(re.findall(number, PERFORMANCE))


def test_the_kept_results_stay_small():
    files = [file for file in (CHECKOUT / "results").rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in files) < 5_000_000
