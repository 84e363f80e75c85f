"""`opsweep inspect`."""

import pytest

SOURCE = """
__constant__ double weights[SIZE];
namespace mine {
__global__ void __launch_bounds__(128) scale(float* out, int count) { out[count] = weights[0]; }
}
"""


def words_of(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_it_lists_entries_parameters_symbols_and_the_target(opsweep):
    (opsweep.home / "mön kernel.cu").write_text(SOURCE)
    lines = words_of(opsweep("inspect", "mön kernel.cu", "-DSIZE=3", "--target", "80").stdout)
    assert {
        "target: sm_80",
        "entry mine::scale",
        "mangled: _ZN4mine5scaleEPfi",
        "launch bound: 128 threads",
        "1 8 8 float*",
        "2 4 4 int",
        "weights __constant__ 24",
    } <= set(lines)


def test_it_reads_every_module_that_opsweep_ships(opsweep):
    modules = list((opsweep.binary.parents[1] / "lib/opsweep/ptx").glob("*/*.ptx"))
    assert modules
    for module in modules:
        lines = opsweep("inspect", module).stdout.splitlines()
        assert f"  target: sm_{module.parent.name.removeprefix('compute_')}" in lines
        assert sum(line.startswith("entry ") for line in lines) == module.read_text().count(
            ".entry "
        )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "name a module"),
        (("absent.ptx",), "No such file"),
        (("mine.cu",), 'mine.cu(2): error: identifier "SIZE" is undefined'),
        (("mine.cu", "--target", "9"), "as in 90"),
    ],
)
def test_a_mistake_is_explained(opsweep, arguments, cause):
    (opsweep.home / "mine.cu").write_text(SOURCE)
    assert cause in opsweep("inspect", *arguments, status=2).stderr
