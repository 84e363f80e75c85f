"""What `run` prints when its cases are done, and what it calls them."""

import json
import re

import pytest
from driver import QUICK

RACE = "{name: race, operator: join, build_rows: 8, probe_rows: [2^10, 2^11], %s}"


def cells(line):
    return re.split(r"  +", line.strip())


def run_with_times(opsweep, ms_of, **details):
    """Resumes a run whose journal has been given these times, so that no GPU is needed."""
    opsweep.start("run", "sweep.yaml").communicate()
    records = opsweep.records()
    for record in records:
        times = [{"phase": "total", "ms": [ms_of(record["label"])]}]
        record["outcome"] |= {"status": "ok", "message": "", "phases": times, "details": details}
    (opsweep.results / "journal.jsonl").write_text("".join(f"{json.dumps(r)}\n" for r in records))
    return opsweep.run().stdout


def test_a_race_shows_speed_ups_what_auto_chose_and_each_workloads_best_setting(opsweep):
    opsweep("new", "join", ".")
    opsweep.write(RACE % "variant: auto", RACE % "module: join.cu, block: [64, 128]")

    def ms_of(case):
        if case["variant"] == "auto":
            return 8
        return 16 if case["probe_rows"] == 16 * case["block"] else 2

    lines = run_with_times(opsweep, ms_of, algorithm="radix").splitlines()
    assert cells(lines[1])[-3:] == ["speed-up over auto", "auto chose", "setting"]
    assert [line.split()[-1] for line in lines[2:4]] == ["radix", "radix"]
    assert [re.search(r"(\S+)\N{MULTIPLICATION SIGN}", line)[1] for line in lines[4:8]] == [
        *("0.500", "4.00", "4.00", "0.500")
    ]
    assert [line.partition(",")[0] for line in lines if line.startswith("best of")] == [
        "best of 2 settings of join.cu at probe_rows=1Ki: block=128",
        "best of 2 settings of join.cu at probe_rows=2Ki: block=64",
    ]


def test_answers_are_shown_for_given_data_and_not_for_generated_data(opsweep):
    given = "{operator: scan, variant: cpu, column: {values: [3, 1, 4]}, low: 2, high: 9}"
    opsweep.write(given, QUICK)
    own, generated, _ = opsweep.run().stdout.split("\n\n")
    _, head, row = map(cells, own.splitlines())
    assert list(zip(head, row, strict=True))[-2:] == [("answer.matches", "2"), ("answer.sum", "7")]
    assert "answer" not in generated


@pytest.mark.usefixtures("with_python")
def test_the_first_rows_of_ones_own_query_are_shown_once(opsweep):
    sql = "SELECT d_year, min(d_datekey) AS first FROM date GROUP BY d_year ORDER BY d_year"
    (opsweep.home / "mine.sql").write_text(sql)
    opsweep.write(
        "{operator: query, variant: cpu, query: [mine.sql, ssb/q1.1], scale_factor: 0.01,"
        " threads: [1, 2], repetitions: 1}"
    )
    (answer,) = (part for part in opsweep.run().stdout.split("\n\n") if "answer to" in part)
    title, *rows = answer.splitlines()
    case = opsweep.summary()[0]["case"]
    assert title == f"answer to mine.sql: the first 5 of 7 rows in out/sweep/answers/{case}.csv"
    years = [[str(year), f"{year}0101"] for year in range(1992, 1997)]
    assert list(map(cells, rows)) == [["d_year", "first"], *years]


def test_a_case_takes_a_new_label_without_being_measured_again(opsweep):
    opsweep.write(QUICK.replace("quick", "other, label: Other"), QUICK)
    assert opsweep.run().stdout.startswith("Other\n")
    journal = opsweep.journal()
    for written, cell in [("quick, label: '=A, B'", "'=A, B"), ("quick", "")]:
        opsweep.write(QUICK.replace("quick", written))
        opsweep.run()
        labels = {row["benchmark"]: row["label"] for row in opsweep.summary()}
        assert labels == {"quick": cell, "other": "Other"}
    assert opsweep.journal() == journal
