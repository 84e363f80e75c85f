#!/usr/bin/env python3
"""Measures what a sweep costs beyond the work that it times."""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LARGE_JOIN = "operator: join, build_rows: 2^27, probe_rows: 2^27"
# A timeout is part of a case's id and changes nothing else, so it makes copies of a case.
COPIES = "timeout: {from: 101, to: %d, step: 1}"
SHARING_DATA = {
    "scan of 2^28 rows": "operator: scan, rows: 2^28, variant: [auto, cub]",
    "join, 2^24 x 2^26": "operator: join, build_rows: 2^24, probe_rows: 2^26,"
    " variant: [auto, linear_probing, radix]",
    "join, 2^27 x 2^27": f"{LARGE_JOIN}, variant: [auto, radix]",
}


MANY_JOINS = (
    "operator: join, variant: [auto, radix], placement: [device, pinned, unified, host],"
    " build_rows: {from: 100k, to: 10M, step: 100k}, probe_rows: {from: 1M, to: 125M, step: 1M}"
)


@dataclass
class Sweep:
    started: float
    ended: float
    supervisor_cpu_s: float
    records: list[dict[str, Any]]


def own_cpu_seconds_at_exit(process_id: int) -> float:
    """Unlike getrusage, /proc tells a process's time from that of its workers."""
    os.waitid(os.P_PID, process_id, os.WEXITED | os.WNOWAIT)
    fields = Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def run(opsweep: str, benchmark: str, scratch: Path) -> Sweep:
    """One benchmark, into a new folder and with no report."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    (folder / "sweep.yaml").write_text(f"benchmarks: [{{{benchmark}}}]\n")
    caches = {"XDG_CACHE_HOME": str(scratch), "CUDA_CACHE_PATH": str(scratch / "cuda")}
    started = time.time()
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            [opsweep, "run", folder / "sweep.yaml", "-o", folder / "out"],
            env={**os.environ, **caches, "OPSWEEP_PYTHON": "true"},
            stdout=log,
            stderr=log,
        )
    cpu_s = own_cpu_seconds_at_exit(process.pid)
    ended = time.time()
    if process.wait() != 0:
        raise SystemExit(f"{benchmark}\n{(folder / 'log').read_text()[-2000:]}")
    lines = (folder / "out/journal.jsonl").read_text().splitlines()
    return Sweep(started, ended, cpu_s, [json.loads(line) for line in lines])


def cold_start(opsweep: str, scratch: Path) -> None:
    for state in ("empty caches", "kept ceilings and compiled PTX"):
        sweep = run(opsweep, LARGE_JOIN, scratch)
        seconds = sweep.records[0]["ended"] - sweep.started
        print(f"start to a verified 2^27 x 2^27 join, {state}: {seconds:.2f} s")


def sharing(opsweep: str, scratch: Path) -> None:
    for title, benchmark in SHARING_DATA.items():
        run(opsweep, benchmark, scratch)  # The driver compiles each module once, and keeps it.
        records = run(opsweep, f"{benchmark}, {COPIES % 110}", scratch).records
        beyond = [
            (row["ended"] - before["ended"]) * 1e3 - sum(row["outcome"]["phases"][0]["ms"])
            for before, row in itertools.pairwise(records)
        ]
        print(
            f"{title}, beyond its repetitions: median {statistics.median(beyond):.1f} ms,"
            f" most {max(beyond):.1f} ms, of {len(beyond)} cases"
        )


def recording(opsweep: str, scratch: Path) -> None:
    tiny = "operator: scan, variant: cpu, rows: 100, threads: 1, repetitions: 1, cache: warm"
    os.environ["OMP_NUM_THREADS"] = "1"  # Starting threads would drown what is measured.
    run(opsweep, tiny, scratch)  # Calibrates, if nothing has yet.
    for cases in (1_000, 10_000):
        sweep = run(opsweep, f"{tiny}, {COPIES % (100 + cases)}", scratch)
        each = (sweep.ended - sweep.started) / cases * 1e3
        cpu = sweep.supervisor_cpu_s / cases * 1e3
        print(f"a tiny case among {cases:,}: {each:.2f} ms, and {cpu:.2f} ms of CPU to record it")


def planning(opsweep: str, scratch: Path) -> None:
    file = scratch / "plan.yaml"
    file.write_text(f"benchmarks: [{{{MANY_JOINS}}}]\n")
    for flags in ([], ["--json"]):
        started = time.monotonic()
        process = subprocess.Popen([opsweep, "plan", file, *flags], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise SystemExit("plan failed")
        print(
            f"{' '.join(['plan', *flags])} of 100,000 joins: {time.monotonic() - started:.2f} s,"
            f" {usage.ru_maxrss * 1024 / 1e6:.0f} MB"
        )


def main() -> None:
    parts = {"cold": cold_start, "sharing": sharing, "recording": recording, "planning": planning}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--opsweep", default=str(Path(__file__).parents[1] / "build/bin/opsweep"))
    parser.add_argument(
        "--only", action="append", choices=list(parts), help="the last two need no GPU"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name, part in parts.items():
            if name in (arguments.only or parts):
                part(arguments.opsweep, Path(scratch))


if __name__ == "__main__":
    main()
