"""Cases for the `results_folder` fixture."""

from itertools import product
from pathlib import Path

SHIPPED = sorted(file.parent for file in Path(__file__).parents[2].glob("results/*/summary.csv"))
GPU = ["device", "pinned+direct"]
CPU = {"variant": "cpu", "placement.input": "host"}
H100 = {
    "gpu": {"name": "H100", "l2_bytes": 2**23},
    "ceilings_gb_per_s": {"device_read": 3210, "to_gpu": 55},
}


def sweep(fixed=None, **axes):
    """The product of the axes. `__` in a name stands for a dot."""
    names = [name.replace("__", ".") for name in axes]
    return [(fixed or {}) | dict(zip(names, row, strict=True)) for row in product(*axes.values())]


def timed(times, fixed=None, axis="variant"):
    """A line for each value of `axis`, from its times at 1, 2, 3... rows."""
    return [
        (fixed or {}) | {axis: name, "rows": rows, "median_ms": ms}
        for name, line in times.items()
        for rows, ms in enumerate(line, 1)
    ]


SIZES = [
    {"rows": rows, "placement.input": name, "input_bytes": 4 * rows, "median_ms": rows / rate}
    for name, rate in (("device", 5e8), ("pinned+direct", 1e7))
    for rows in (2**20, 2**22, 2**24)
]
