"""How a query is planned, refused, written out as source, and run again."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from driver import CHECKOUT, read_csv
from query_answers import answer_of
from random_queries import random_query
from shipped_queries import SSB, TPCH

from opsweep.sql.statement import plan_of

QUERY = "{operator: query, variant: cpu, repetitions: 1, cache: warm, %s}"
STAR = QUERY % "scale_factor: 0.01, query: %s"


def assert_kernels_compile(opsweep, arguments_by_name):
    def compile_one(name):
        opsweep("new", "query", *arguments_by_name[name], name)
        planned = opsweep("plan", f"{name}/query.yaml", "--json")
        assert planned.stderr == ""
        assert [case["variant"] for case in json.loads(planned.stdout)] == ["auto", "module"]

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(compile_one, arguments_by_name))


def test_the_kernels_of_every_shipped_query_compile_cleanly(opsweep, tpch):
    shipped = {f"{file.parent.name}/{file.stem}" for file in CHECKOUT.glob("queries/*/*.yaml")}
    assert shipped == {*SSB, *TPCH}
    tables = {"ssb": ["--scale-factor", "20"], "tpch": ["--tables", tpch[1]]}
    assert_kernels_compile(opsweep, {name: [name, *tables[name.split("/")[0]]] for name in shipped})


def test_the_kernels_of_random_queries_compile_cleanly(opsweep, snowflake):
    names = [f"seed{seed}" for seed in range(6)]
    for seed, name in enumerate(names):
        (opsweep.home / f"{name}.yaml").write_text(json.dumps(plan_of(random_query(seed))))
    assert_kernels_compile(
        opsweep, {name: [f"{name}.yaml", "--tables", snowflake[1]] for name in names}
    )


@pytest.mark.usefixtures("with_python")
def test_sql_gets_the_most_selective_step_first_and_its_plan_needs_no_python(opsweep):
    (opsweep.home / "mine.sql").write_text(SSB["ssb/q2.1"])
    opsweep.write(STAR % "mine.sql")
    assert "lineorder: part > supplier > date" in opsweep("plan", "sweep.yaml").stdout
    opsweep("new", "query", "mine.sql", "mine", "--scale-factor", "0.01")
    (from_sql,) = opsweep.plan()

    opsweep.env["OPSWEEP_PYTHON"] = "false"
    opsweep.write(STAR % "mine/plan.yaml")
    assert [case["case"] for case in opsweep.plan()] == [from_sql["case"]]


@pytest.mark.usefixtures("with_python")
def test_refused_sql_is_shown_with_its_line_in_the_experiment(opsweep):
    (opsweep.home / "mine.sql").write_text("SELECT count(*) FROM part GROUP BY p_size HAVING true")
    opsweep.write(STAR % "mine.sql")
    refusal = opsweep("plan", "sweep.yaml", status=2).stderr
    assert "sweep.yaml:2" in refusal
    assert "HAVING is not supported" in refusal


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        ("{from: lineorders, select: [count(*)]}", "did you mean `lineorder`"),
        ("{from: part, select: [sum(p_sise)]}", "did you mean `p_size`"),
        ("{from: part, select: [p_size, count(*)]}", "neither in `group_by` nor in an aggregate"),
        ("{from: part, select: [sum(p_mfgr)]}", "only for numbers"),
        ("{from: part, where: p_mfgr = 1, select: [count(*)]}", "mixes text with numbers"),
        ("{from: part, where: p_size <, select: [count(*)]}", "plan.yaml:1"),
        ("{from: part, select: [sum(p_size / p_size)]}", "only by a constant"),
        ("{from: [part, supplier], select: [count(*)]}", "only a join to a unique key"),
        ("{from: part, steps: [{join: date, on: p_size = d_year}], select: [count(*)]}", "unique"),
        ("{from: part, steps: [{where: d_year = 1}], select: [count(*)]}", "at this point"),
        ("{from: part, select: [count(*)], limit: -1}", "cannot be negative"),
        ("{from: part, select: [count(*)], having: 1}", "having"),
        (f"{{from: part, where: {'(' * 9999}, select: [count(*)]}}", "nested more than"),
    ],
    ids=lambda value: value[:60],
)
def test_a_faulty_plan_is_refused_with_its_cause(opsweep, plan, words):
    (opsweep.home / "plan.yaml").write_text(plan)
    opsweep.write(STAR % "plan.yaml")
    assert words in opsweep("plan", "sweep.yaml", status=2).stderr


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("query: ssb/q21", "ssb/q2.1"),
        ("query: tpch/q3", "name their folder in `tables`"),
        ("query: ssb/q1.1, tables: .", "opsweep import"),
        ("query: ssb/q1.1, placement.lineorder.lo_tacks: pinned", "lo_tax"),
    ],
)
def test_a_faulty_benchmark_is_refused_with_its_remedy(opsweep, keys, words):
    opsweep.write(QUERY % keys)
    assert words in opsweep("plan", "sweep.yaml", status=2).stderr


def test_a_placement_multiplies_only_the_queries_that_read_its_column(opsweep):
    opsweep.write(
        "{operator: query, query: [ssb/q1.1, ssb/q2.1],"
        " placement: {lineorder: pinned, lineorder.lo_partkey: [pinned+copy, device]}}"
    )
    assert [case["query"] for case in opsweep.plan()] == ["ssb/q1.1", "ssb/q2.1", "ssb/q2.1"]


def test_kernels_are_refused_for_tables_that_they_were_not_written_for(opsweep):
    opsweep("new", "query", "ssb/q2.1", "mine")
    refusal = opsweep("plan", "mine/query.yaml", "--set", "scale_factor=2", status=2).stderr
    assert "tables with other statistics" in refusal


def test_a_results_folder_runs_again_without_the_plan_and_its_tables(opsweep, snowflake):
    shutil.copytree(snowflake[1], opsweep.home / "tables")
    (opsweep.home / "plan.yaml").write_text("{from: dense, select: [count(*) as n]}")
    opsweep.write(QUERY % "query: plan.yaml, tables: tables")
    opsweep.run()
    assert answer_of(opsweep, *opsweep.summary()) == (["n"], [["300"]])

    shutil.rmtree(opsweep.home / "tables")
    (opsweep.home / "plan.yaml").unlink()
    opsweep("run", opsweep.results / "experiment.yaml", "-o", "again")
    (again,) = read_csv(opsweep.home / "again/summary.csv")
    assert (again["case"], again["status"]) == (opsweep.summary()[0]["case"], "ok")


@pytest.mark.usefixtures("gpu")
def test_the_written_kernels_verify_until_an_edit_makes_them_wrong(opsweep):
    opsweep("new", "query", "ssb/q2.1", "mine", "--scale-factor", "0.1")
    opsweep("run", "mine/query.yaml", "-o", opsweep.results)
    assert [row["status"] for row in opsweep.summary()] == ["ok", "ok"]

    source = opsweep.home / "mine/query.cu"
    source.write_text(source.read_text().replace("lo_revenue_[i]", "lo_revenue_[i] + 1"))
    opsweep("run", "mine/query.yaml", "-o", "edited", status=1)
    statuses = [row["status"] for row in read_csv(opsweep.home / "edited/summary.csv")]
    assert statuses == ["ok", "wrong_result"]
