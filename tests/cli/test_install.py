"""The tree that CPack archives, which is that of `cmake --install`, unpacked in another place."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from driver import BINARY, QUICK

BUILD = BINARY.parents[1]
GLIBC = re.compile(r"lib(c|m|mvec|dl|rt|pthread)\.so|ld-linux")


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    if not (BUILD / "CPackConfig.cmake").exists():
        pytest.skip("OPSWEEP is not in a build tree")
    folder = tmp_path_factory.mktemp("install")
    subprocess.run(["cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder], check=True)
    (archive,) = folder.glob("opsweep-*.tar.gz")
    subprocess.run(["tar", "xf", archive], cwd=folder, check=True)
    return (folder / archive.name.removesuffix(".tar.gz")).rename(folder / "moved here")


@pytest.fixture(scope="module")
def example(tree, tmp_path_factory):
    """examples/library, built against the tree with the compiler and toolkit that built that."""
    cache = dict(
        re.findall(r"^(\w+):\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
    )
    settings = [
        f"-D{name}={cache[name]}"
        for name in ("CMAKE_CXX_COMPILER", "CUDAToolkit_ROOT")
        if name in cache
    ]
    build = tmp_path_factory.mktemp("example")
    source = tree / "share/opsweep/examples/library"
    subprocess.run(
        ["cmake", "-GNinja", f"-S{source}", f"-B{build}", f"-DCMAKE_PREFIX_PATH={tree}", *settings],
        check=True,
    )
    subprocess.run(["cmake", "--build", build], check=True)
    return build / "polynomial"


def test_it_is_small_and_holds_neither_tests_nor_an_environment(tree):
    files = [path for path in tree.rglob("*") if path.is_file()]
    # The tree is to stay under 40 MiB, of which Debian's libraries take 4. They are as their
    # suppliers made them, and conda-forge's libstdc++ alone has 23 MiB.
    assert sum(path.lstat().st_size for path in files if path.parent != tree / "lib") < 36 * 2**20
    assert all(path.resolve().is_relative_to(tree) for path in files)
    assert [path.name for path in (tree / "bin").iterdir()] == ["opsweep"]
    assert sorted(path.name for path in (tree / "share/opsweep").iterdir()) == [
        "configs",
        "examples",
        "include",
        "python",
        "queries",
        "set-up-python",
    ]
    assert "Apache License" in (tree / "share/doc/opsweep/LICENSE").read_text()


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
    message = opsweep("report", "results", status=3).stderr
    assert "cannot start python3" in message
    assert f"run {tree}/share/opsweep/set-up-python" in message


def test_another_build_cannot_add_to_a_folder(opsweep, tree):
    opsweep.write(QUICK)
    opsweep.run()
    opsweep.binary = tree / "bin/opsweep"  # Stripped, so not the same executable.
    assert "another build" in opsweep.run(status=2).stderr


def test_it_names_the_same_version_and_commit(opsweep, tree):
    built = opsweep("--version").stdout
    opsweep.binary = tree / "bin/opsweep"
    assert opsweep("--version").stdout == built
    assert built.startswith(
        f"opsweep {next(tree.parent.glob('*.tar.gz')).name.split('-')[1]}, commit "
    )


def test_it_compiles_a_kernel(opsweep, tree):
    opsweep.binary = tree / "bin/opsweep"
    (opsweep.home / "mine.cu").write_text("#include <cuda/std/cstdint>\n__global__ void mine() {}")
    assert "entry mine" in opsweep("inspect", "mine.cu").stdout


def test_its_headers_need_only_the_standard_library_and_cuda(tree):
    texts = [path.read_text() for path in (tree / "include").rglob("*.hpp")]
    included = {name for text in texts for name in re.findall(r'#include [<"](.*)[>"]', text)}
    foreign = {name for name in included if "." in name and not (tree / "include" / name).exists()}
    assert foreign == {"cuda_runtime_api.h", "sched.h"}


@pytest.mark.usefixtures("without_gpu")
def test_the_library_example_compiles_its_kernel_without_a_gpu(opsweep, example):
    opsweep.binary = example
    output = opsweep(status=3)
    assert output.stdout == "evaluate(int const*, int*, unsigned int)\n"
    assert output.stderr.startswith("cannot run here: ")


@pytest.mark.usefixtures("gpu")
def test_the_library_example_verifies_and_times_its_kernel(opsweep, example):
    opsweep.binary = example
    assert re.findall(r"(\w+) +[0-9.]+ ms", opsweep().stdout) == ["device", "pinned", "unified"]
