"""Follows each page of docs/walkthroughs word for word."""

import json
import os
import re
import subprocess

import pytest
from driver import BINARY, CHECKOUT, PATIENCE_S

PAGES = sorted(CHECKOUT.glob("docs/walkthroughs/*.md"))
BLOCK = re.compile(r"(?:Save this as `([^`]+)`:\n\n)?```(\w+)\n(.*?)```", re.S)
NOTHING_COULD_RUN = 3


def make_up_times(folder):
    """Gives the GPU's cases some times, so that the commands that read them can run without one."""
    records = [json.loads(line) for line in (folder / "journal.jsonl").read_text().splitlines()]
    for number, record in enumerate(records):
        if record["outcome"]["status"] == "unsupported":
            times = [{"phase": "total", "ms": [1 + number / 10] * 3}]
            record["outcome"] |= {"status": "ok", "message": "", "phases": times}
    (folder / "journal.jsonl").write_text("".join(f"{json.dumps(r)}\n" for r in records))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_walkthrough_works(page, tmp_path):
    env = os.environ | {"PATH": f"{BINARY.parent}:{os.environ['PATH']}"}

    def shell(command):
        options = {"capture_output": True, "text": True, "timeout": PATIENCE_S}
        return subprocess.run(
            ["bash", "-c", command], cwd=tmp_path, env=env, check=False, **options
        )

    has_gpu = not re.search(r"GPU +none", shell("opsweep doctor").stdout)
    command = output = ""
    for name, language, text in BLOCK.findall(page.read_text()):
        if name:
            (tmp_path / name).write_text(text)
        elif language == "text" and "advise" not in command:  # Advice depends on the GPU.
            assert text in output
        for command in text.replace("\\\n", "").splitlines() if language == "sh" else []:
            done = shell(command)
            output = done.stdout
            was_skipped = not has_gpu and done.returncode == NOTHING_COULD_RUN
            assert done.returncode == 0 or was_skipped, command + done.stdout + done.stderr
            assert not was_skipped or command.split()[1] in ("run", "advise")
            if not has_gpu and command.startswith("opsweep run"):
                make_up_times(tmp_path / "out" / re.search(r"(\w+)\.yaml", command)[1])
                assert shell(command).returncode == 0
            for written in re.findall(r"(?:-o|--script) (\S+)", command):
                assert (tmp_path / written).exists()
