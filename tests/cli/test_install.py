"""The tree that `cmake --install` gives, moved to another place."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from driver import BINARY, QUICK

GLIBC = re.compile(r"lib(c|m|mvec|dl|rt|pthread)\.so|ld-linux")


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    build = BINARY.parents[1]
    if not (build / "cmake_install.cmake").exists():
        pytest.skip("OPSWEEP is not in a build tree")
    first = tmp_path_factory.mktemp("install") / "first"
    subprocess.run(["cmake", "--install", build, "--prefix", first], check=True)
    return first.rename(first.with_name("moved here"))


def test_it_is_small_and_holds_neither_tests_nor_an_environment(tree):
    files = [path for path in tree.rglob("*") if path.is_file()]
    assert sum(path.lstat().st_size for path in files) < 40 * 2**20
    assert all(path.resolve().is_relative_to(tree) for path in files)
    assert [path.name for path in (tree / "bin").iterdir()] == ["opsweep"]
    assert sorted(path.name for path in (tree / "share/opsweep").iterdir()) == ["configs", "python"]


def test_every_library_but_glibc_is_its_own(tree):
    listing = subprocess.check_output(["ldd", tree / "bin/opsweep"], text=True)
    libraries = dict(re.findall(r"(\S+) => (.*?)(?: \(0x\w+\))?$", listing, re.MULTILINE))
    assert "libc.so.6" in libraries
    for name, path in libraries.items():
        assert GLIBC.search(name) or Path(path).resolve().is_relative_to(tree), name


def test_it_runs_and_draws_a_report(opsweep, tree):
    opsweep.binary = tree / "bin/opsweep"
    opsweep.env["OPSWEEP_PYTHON"] = sys.executable
    opsweep.write(QUICK)
    opsweep.run()
    assert opsweep.statuses() == [("quick", "ok")]
    assert opsweep.manifest()["modules"]
    assert (opsweep.results / "report.html").exists()


def test_it_looks_for_python_on_the_path(opsweep, tree):
    opsweep.binary = tree / "bin/opsweep"
    opsweep.env = {"PATH": str(opsweep.home)}
    assert "cannot start python3" in opsweep("report", "results", status=3).stderr


def test_another_build_cannot_add_to_a_folder(opsweep, tree):
    opsweep.write(QUICK)
    opsweep.run()
    opsweep.binary = tree / "bin/opsweep"  # Stripped, so not the same executable.
    assert "another build" in opsweep.run(status=2).stderr
