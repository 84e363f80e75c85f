"""What `export` writes for a paper, and whether LaTeX agrees that it fits."""

import re
import shutil
import subprocess

import pytest

from sweeps import CPU, GPU, SHIPPED, sweep, timed

# As narrow a column as ACM's, in a font that is wider than any that publishers use.
PAPER = r"""\documentclass[twocolumn]{article}
\usepackage{booktabs}
\setlength{\textwidth}{7in}\setlength{\columnsep}{0.34in}\setlength{\parindent}{0pt}
\begin{document}\input{tables.tex}\end{document}
"""


@pytest.fixture
def latex(command, results_folder, tmp_path):
    def run(cases, *options):
        folder = results_folder(cases) if isinstance(cases, list) else cases
        finished = command("export", folder, "-o", tmp_path / "tables.tex", *options)
        assert finished.status == 0, finished.err
        finished.text = (tmp_path / "tables.tex").read_text()
        return finished

    return run


def cells(line):
    return [cell.split(" {")[0] for cell in line[2:-3].split(" & ")]


def head(finished):
    return cells(finished.text.split("\n  \\midrule")[0].splitlines()[-1])


def body(finished):
    return list(map(cells, finished.text.split("\\midrule\n")[1].split("  \\bo")[0].splitlines()))


def test_contenders_stand_across_and_only_a_clear_winner_is_bold(latex):
    cases = timed({"a": [1, 2, 2], "b": [2, 2.01, 1]})
    cases[2] |= {"flags": "unverified"}
    cases[5] |= {"status": "out_of_memory"}
    finished = latex(cases, "--y", "median_ms")
    assert body(finished) == [
        ["1", r"\textbf{1.00}", "2.00"],
        ["2", "2.00", "2.01"],
        ["3", "2.00", r"\textit{out\_of\_memory}"],
    ]
    assert r"2.00 {\scriptsize$\pm$0.01}\textsuperscript{\dag}" in finished.text


def test_each_placement_has_its_own_best(latex):
    cases = sweep(placement__input=GPU, variant=["a", "b"])
    cases = [case | {"median_ms": ms} for case, ms in zip(cases, (1, 2, 40, 30), strict=True)]
    text = latex([*cases, CPU | {"median_ms": 9}], "--y", "median_ms").text
    assert re.findall(r"\\textbf\{(.*?)\}", text) == ["1.00", "30.0"]


def test_a_baseline_names_and_an_order_shape_the_table(latex):
    options = ["--baseline", "variant=a", "--rename", "b=Ours", "--order", "Ours"]
    finished = latex(timed({"a": [4, 4], "b": [2, 8]}), *options)
    assert head(finished) == ["rows", "Ours", "a"]
    assert body(finished) == [["1", r"\textbf{2.00}", "1.00"], ["2", "0.500", r"\textbf{1.00}"]]
    assert "Speed-up over a" in finished.text


def test_a_name_stays_text(latex):
    name = "[x] \\input{/etc/passwd} 5% a_b$&#~^\n--"
    text = latex(sweep(benchmark=[name], output=[name, "b"])).text
    assert not [line for line in text.splitlines() if "\\input" in line and line[0] != "%"]
    escaped = r"{[}x{]} \textbackslash{}input\{/etc/passwd\} 5\% a\_b\$\&\#"
    assert escaped + r"\textasciitilde{}\textasciicircum{} -{}- &" in text


@pytest.mark.parametrize(("width", "fits"), [("column", False), ("page", True)])
def test_a_table_that_cannot_fit_says_so(latex, width, fits):
    cases = sweep(variant=list("abcdefg"), rows=[1, 2])
    finished = latex(cases, "--series", "variant", "--width", width)
    assert ("does not fit" in finished.err, "% Too wide" in finished.text) == (not fits,) * 2


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_tables_of_the_shipped_results_fit_a_column_or_say_so(latex, tmp_path):
    tables = [table for folder in SHIPPED for table in latex(folder).text.split("\\medskip\n")]
    fitting = [table for table in tables if "% Too wide" not in table]
    assert len(fitting) > 0.9 * len(tables)
    (tmp_path / "tables.tex").write_text("\n\n".join(fitting))
    (tmp_path / "paper.tex").write_text(PAPER)
    arguments = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    log = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert log.returncode == 0, log.stdout
    assert "Overfull \\hbox" not in log.stdout
