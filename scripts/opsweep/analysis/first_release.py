"""The records that the first release did not write into its manifests. They never change."""

from typing import Any

KNOBS = (
    *("chunk_bytes", "streams", "staging_threads", "threads", "pages", "numa_node"),
    *("device_share", "module", "entry", "grid", "block", "shared_bytes", "load_factor"),
    *("radix_bits", "passes", "scatter", "scatter_block", "shared_memory_limit"),
    *("module_hash", "grid_y", "grid_z", "block_y", "block_z", "warp_bytes", "defines.NAME"),
)


def variant(name: str) -> dict[str, Any]:
    on_gpu = "both" if name in ("cooperative", "host_partitioned") else "gpu"
    return {
        "runs_on": "cpu" if name.startswith("cpu") else on_gpu,
        "is_paced_by_cpu": name == "spilling",
    }


def role(name: str) -> dict[str, Any]:
    kinds = {"output": "output", "table": "scratch", "scratch": "scratch"}
    return {"kind": kinds.get(name, "input")}
