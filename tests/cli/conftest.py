import os
import subprocess
import sys
from pathlib import Path

import pytest
import random_queries
from driver import QUICK, Opsweep


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keeps the tests' calibration apart from the user's."""
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session", autouse=True)
def idle_threads_sleep():
    """On a busy machine, threads that spin make a tiny case take a hundred times as long."""
    os.environ["OMP_WAIT_POLICY"] = "passive"


@pytest.fixture
def opsweep(tmp_path):
    home = tmp_path / 'it\'s a "$HOME"'
    home.mkdir()
    driver = Opsweep(home)
    yield driver
    for process in driver.started:
        with process:
            process.kill()


@pytest.fixture
def without_gpu(opsweep):
    opsweep.env["CUDA_VISIBLE_DEVICES"] = ""


@pytest.fixture
def with_python(opsweep):
    """Leaves opsweep to find Python as it would for the user."""
    del opsweep.env["OPSWEEP_PYTHON"]
    opsweep.env.update(os.environ)


@pytest.fixture(scope="session")
def gpu(tmp_path_factory):
    probe = Opsweep(tmp_path_factory.mktemp("gpu"))
    probe.write(QUICK)
    probe.run()
    if probe.manifest()["machine"]["gpu"] is None:
        required = os.environ.get("OPSWEEP_REQUIRE_GPU") == "1"
        (pytest.fail if required else pytest.skip)("there is no GPU")


@pytest.fixture(scope="session")
def snowflake(tmp_path_factory):
    """The tables of the random queries in DuckDB, and the folder that they are imported to."""
    from query_answers import database_of, import_tables

    database = database_of(random_queries.TABLES)
    return database, import_tables(database, tmp_path_factory.mktemp("snowflake"))


@pytest.fixture(scope="session")
def tpch(tmp_path_factory):
    """The same for TPC-H."""
    from query_answers import database_of, import_tables

    home = tmp_path_factory.mktemp("tpch")
    tables = ["lineitem", "orders", "customer", "part", "supplier", "nation", "region"]
    generator = Path(sys.executable).with_name("tpchgen-cli")
    subprocess.run([generator, "parquet", "-s", "0.02", "-o", home / "raw"], check=True)
    database = database_of({table: f"FROM '{home}/raw/{table}.parquet'" for table in tables})
    return database, import_tables(database, home)
