"""Sweeps of kernels that fault, overrun, go unverified or are edited."""

import pytest

pytestmark = pytest.mark.usefixtures("gpu")

KERNELS = """
extern "C" __global__ void right(int* out) { *out = 7; }

extern "C" __global__ void illegal(int* out) { out[1LL << 40] = 7; }

// Ends by itself, after 3 s at 2 GHz.
extern "C" __global__ void slow(int* out) {
  const long long start = clock64();
  while (clock64() - start < 6'000'000'000) {}
  *out = 7;
}

// Takes TICKS, and is wrong when it is fastest.
#ifdef TICKS
extern "C" __global__ void tuned(int* out) {
  const long long start = clock64();
  while (clock64() - start < TICKS) {}
  *out = TICKS == 0 ? 8 : 7;
}
#endif
"""


def case(name, entry, more="expect: {out: 7}"):
    return (
        f"{{name: {name}, operator: kernel, module: kernels.cu, entry: {entry}, grid: 1, block: 1,"
        f" args: [{{name: out, type: i32, length: 1}}], {more}}}"
    )


@pytest.fixture(autouse=True)
def kernels(opsweep):
    (opsweep.home / "kernels.cu").write_text(KERNELS)


def test_an_illegal_access_and_an_overrun_cost_only_their_own_cases(opsweep):
    opsweep.write(
        "{name: first, operator: scan, rows: 2^20}",
        case("second", "illegal"),
        case("third", "right"),
        case("fourth", "slow", "expect: {out: 7}, timeout: 1s"),
        "{name: fifth, operator: join, build_rows: 2^16, probe_rows: 2^20}",
    )
    output = opsweep.run(status=1)
    print(output.stdout)
    rows = opsweep.summary()
    assert [row["status"] for row in rows] == ["ok", "fault", "ok", "timeout", "ok"]
    assert "illegal memory access" in rows[1]["message"]
    assert [bool(row["median_ms"]) for row in rows] == [True, False, True, False, True]


def test_the_table_names_the_fastest_setting_that_is_right(opsweep):
    opsweep.write(case("tune", "tuned", "expect: {out: 7}, defines: {TICKS: [0, 900000, 90000]}"))
    stdout = opsweep.run(status=1).stdout
    print(stdout)
    assert "best of 3 settings of kernels.cu: defines.TICKS=90000," in stdout
    (marked,) = (line for line in stdout.splitlines() if line.endswith(" best"))
    assert "90000" in marked.split()


def test_a_case_with_nothing_expected_is_unverified_everywhere_and_never_best(opsweep):
    opsweep.write(case("blind", "tuned", "defines: {TICKS: [0, 1]}"))
    output = opsweep.run()
    assert all("unverified" in row["flags"] for row in opsweep.summary())
    assert output.stderr.count(", unverified") == 2
    assert output.stdout.count("unverified") == 3
    assert "best" not in output.stdout
    assert "2 ok (2 unverified)" in opsweep("status", opsweep.results).stdout
    assert "unverified" in opsweep.run("--profile", "--only", opsweep.plan()[0]["case"]).stdout
