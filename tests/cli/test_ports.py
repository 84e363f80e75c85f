"""The code builds for the hosts and GPUs that the tests do not run on."""

import json
import os
import re
import shlex
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from driver import BINARY

BUILD = BINARY.parents[1]
ARM_COMPILER = "aarch64-linux-gnu-g++"
GPUS = {"V100": 70, "T4": 75, "A100": 80, "L40S": 89, "H100": 90, "B200": 100, "RTX 5090": 120}


def failures_of(commands):
    def errors(command):
        finished = subprocess.run(command, capture_output=True, text=True, check=False)
        return finished.stderr or "failed" if finished.returncode else ""

    assert commands
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return [text for text in pool.map(errors, commands) if text]


@pytest.mark.skipif(not shutil.which(ARM_COMPILER), reason=f"{ARM_COMPILER} is missing")
def test_the_host_code_compiles_for_aarch64():
    if not (BUILD / "compile_commands.json").exists():
        pytest.skip("it is not a build tree")
    commands = []
    for unit in json.loads((BUILD / "compile_commands.json").read_text()):
        if "_tests.dir/" not in unit["command"]:
            flags = shlex.split(unit["command"].partition(" -o ")[0])[1:]
            commands.append([ARM_COMPILER, *flags, "-O0", "-S", "-o", os.devnull, unit["file"]])
    assert failures_of(commands) == []


@pytest.mark.skipif(not shutil.which("ptxas"), reason="ptxas is missing")
@pytest.mark.parametrize("gpu", GPUS)
def test_the_modules_that_a_gpu_would_load_assemble_for_it(gpu):
    folders = {
        int(re.sub(r"\D", "", folder.name)): folder
        for folder in (BUILD / "lib/opsweep/ptx").iterdir()
    }
    old_enough = [target for target in folders if target <= GPUS[gpu]]
    if not old_enough:
        pytest.skip("this toolkit is too new for it")
    ptxas = ["ptxas", "-O0", f"-arch=sm_{GPUS[gpu]}", "-o", os.devnull]
    modules = folders[max(old_enough)].glob("*.ptx")
    assert failures_of([[*ptxas, module] for module in modules]) == []
