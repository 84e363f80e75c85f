"""The experiments in configs/, beside the results that are kept of them."""

import json
import os
import shutil

import pytest
from driver import CHECKOUT, Opsweep

CONFIGS = sorted((CHECKOUT / "configs").rglob("*.yaml"))
TABLES = {
    "orders": "o_orderkey,o_custkey\n1,2\n",
    "lineitem": "l_orderkey,l_partkey,l_shipdate,l_discount,l_quantity,l_extendedprice\n"
    "1,2,1994-03-04,0.05,6,7.25\n",
}


@pytest.fixture(scope="module")
def beside_tables(tmp_path_factory, tpch):
    """Runs in a copy of the experiments, with tiny stand-ins for the tables that users import."""
    opsweep = Opsweep(tmp_path_factory.mktemp("shipped"), env=dict(os.environ))
    for folder in ("configs", "examples"):
        shutil.copytree(CHECKOUT / folder, opsweep.home / folder)
    for name, text in TABLES.items():
        (opsweep.home / f"{name}.csv").write_text(text)
        opsweep("import", f"{name}.csv", "-o", f"data/{name}")
    (opsweep.home / "data/tpch").symlink_to(tpch[1])
    return opsweep


def planned(opsweep, config):
    return json.loads(opsweep("plan", config.relative_to(CHECKOUT), "--json").stdout)


@pytest.mark.parametrize("config", CONFIGS, ids=lambda path: path.stem)
def test_a_shipped_experiment_plans_the_cases_of_its_results(beside_tables, config):
    plan = planned(beside_tables, config)
    kept = json.loads((CHECKOUT / "results" / config.stem / "manifest.json").read_text())
    if kept["data"]:  # Such ids depend on the data.
        assert len(plan) == len(kept["cases"])
    else:
        assert [case["case"] for case in plan] == kept["cases"]
