"""Handing over to Python, and doing without it."""

import pytest
from driver import QUICK


@pytest.mark.usefixtures("with_python")
def test_an_imported_table_is_measured_and_the_reports_path_comes_last(opsweep):
    (opsweep.home / "my table.csv").write_text("price,note\n10,a\n25,b\n40,c\n")
    opsweep("import", "my table.csv", "-o", "columns")
    opsweep.write("{operator: scan, variant: cpu, column: columns/price.npy, low: 20, high: 40}")
    output = opsweep.run()
    assert opsweep.summary()[0]["answer.sum"] == "65"
    report = opsweep.home / output.stdout.splitlines()[-1]
    assert report.samefile(opsweep.results / "report.html")


@pytest.mark.usefixtures("with_python")
def test_pythons_exit_status_is_passed_on(opsweep):
    assert "absent" in opsweep("report", "absent", status=2).stderr


@pytest.mark.parametrize(
    ("python", "cause"), [("./no-python", "cannot start ./no-python"), ("false", "status 1")]
)
def test_results_are_saved_when_the_report_cannot_be_drawn(opsweep, python, cause):
    opsweep.env["OPSWEEP_PYTHON"] = python
    opsweep.write(QUICK)
    output = opsweep.run(status=0)
    assert opsweep.statuses() == [("quick", "ok")]
    assert "the report was not drawn" in output.stderr
    assert cause in output.stderr


def test_import_without_python_says_how_to_name_one(opsweep):
    opsweep.env["OPSWEEP_PYTHON"] = "./no-python"
    assert "OPSWEEP_PYTHON" in opsweep("import", "table.csv", status=3).stderr
