import json
from collections import Counter

import pytest
from driver import QUICK, read_csv

RACE = QUICK.replace("rows: 100", "rows: [100, 200], threads: [1, 2], rounds: 4")


@pytest.mark.usefixtures("with_python")
def test_cases_that_share_data_take_turns_and_are_compared_by_round(opsweep):
    opsweep.write(RACE, QUICK.replace("quick", "once"))
    opsweep.run()
    *raced, once = opsweep.summary()
    assert {row["repetitions"] for row in raced} == {"8"}
    assert sorted(Counter((r["rows"], r["detail.interleaved"]) for r in raced).values()) == [2, 2]
    assert len({row["detail.interleaved"] for row in (*raced, once)}) == 3

    totals = [row for row in read_csv(opsweep.results / "samples.csv") if row["phase"] == "total"]
    rounds = [sample["round"] for sample in totals if sample["case"] == raced[0]["case"]]
    assert "".join(rounds) == "00112233"
    assert {sample["round"] for sample in totals if sample["case"] == once["case"]} == {"0"}
    opsweep.assert_each_case_ran_once()

    options = "--between", "threads=1,2", "--threshold", "1000000%", "--json"
    pairs = json.loads(opsweep("compare", opsweep.results, *options).stdout)["pairs"]
    assert [pair["rounds"] for pair in pairs] == [4, 4]
