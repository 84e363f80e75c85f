"""Drives the opsweep binary as a user would, in a folder of its own."""

import csv
import json
import os
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("OPSWEEP", CHECKOUT / "build/bin/opsweep")).resolve()

# Only so that a hang fails a test. Nothing here asserts on how long something takes.
PATIENCE_S = 300

QUICK = "{name: quick, operator: scan, variant: cpu, rows: 100, repetitions: 2, cache: warm}"
LAST = QUICK.replace("quick", "last")
# Runs for many minutes unless something ends it.
ENDLESS = (
    "{name: endless, operator: scan, variant: cpu, rows: 2^22, threads: 1, repetitions: 1e6,"
    " cache: warm, timeout: %s}"
)


def many(sizes):
    """A quick case for each of so many sizes."""
    return QUICK.replace("100", f"{{from: 1, to: {sizes}, step: 1}}")


def experiment_of(*benchmarks):
    return "benchmarks:\n" + "".join(f"  - {benchmark}\n" for benchmark in benchmarks)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def state_of(process_id):
    """The process's state letter and its parent's id, or None if it has gone."""
    try:
        state, parent = Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[:2]
    except OSError:
        return None
    return state, int(parent)


def has_ended(process_id):
    return (state_of(process_id) or "Z")[0] == "Z"


def children_of(process_id):
    ids = (int(path.name) for path in Path("/proc").glob("[0-9]*"))
    return [i for i in ids if (state_of(i) or (None, None))[1] == process_id]


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@dataclass
class Opsweep:
    home: Path
    binary: Path = BINARY
    # Drawing a report takes seconds, so `true` stands in for Python unless a test is about that.
    env: dict = field(default_factory=lambda: {**os.environ, "OPSWEEP_PYTHON": "true"})
    started: list = field(default_factory=list)

    @property
    def results(self):
        return self.home / "out/sweep"

    def start(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        process = subprocess.Popen(
            [self.binary, *arguments],
            cwd=self.home,
            env=self.env,
            encoding="utf-8",
            start_new_session=True,
            **options,
        )
        self.started.append(process)
        return process

    def __call__(self, *arguments, status=0):
        process = self.start(*arguments)
        stdout, stderr = process.communicate(timeout=PATIENCE_S)
        assert process.returncode == status, stdout + stderr
        return subprocess.CompletedProcess(arguments, status, stdout, stderr)

    def write(self, *benchmarks):
        (self.home / "sweep.yaml").write_text(experiment_of(*benchmarks), encoding="utf-8")

    def run(self, *arguments, status=0):
        return self("run", "sweep.yaml", *arguments, status=status)

    def plan(self, *arguments):
        return json.loads(self("plan", "sweep.yaml", "--json", *arguments).stdout)

    def summary(self):
        return read_csv(self.results / "summary.csv")

    def statuses(self):
        return [(row["benchmark"], row["status"]) for row in self.summary()]

    def manifest(self):
        return json.loads((self.results / "manifest.json").read_text())

    def journal(self):
        path = self.results / "journal.jsonl"
        return path.read_bytes() if path.exists() else b""

    def records(self):
        """The whole lines of every journal."""
        texts = (path.read_text() for path in sorted(self.results.rglob("*.jsonl")))
        return [json.loads(line) for text in texts for line in text.split("\n")[:-1]]

    def assert_each_case_ran_once(self):
        planned = [case["case"] for case in self.plan()]
        assert [row["case"] for row in self.summary()] == planned
        assert sorted(record["label"]["case"] for record in self.records()) == sorted(planned)

    def status(self):
        return json.loads(self("status", self.results, "--json").stdout)

    def files(self):
        paths = (path for path in self.results.rglob("*") if path.is_file())
        return {str(path.relative_to(self.results)): path.read_bytes() for path in paths}
