"""What a results folder says of its operators: their variants, roles and knobs."""

from collections.abc import Collection, Mapping
from typing import Any

from opsweep.analysis import first_release


class Record:
    """The operator of one benchmark, as the manifest describes it."""

    def __init__(self, manifest: Mapping[str, Any], operator: str, benchmark: str) -> None:
        record = (manifest.get("operators") or {}).get(operator) or {}
        buffers = (manifest.get("buffers") or {}).get(benchmark) or {}
        self._variants = record.get("variants", {})
        self._roles = record.get("roles", {}) | buffers
        self._knobs = frozenset(record.get("knobs", first_release.KNOBS))

    def _variant(self, name: str) -> Mapping[str, Any]:
        return self._variants.get(name) or first_release.variant(name)

    def runs_on_cpu(self, variant: str) -> bool:
        return bool(self._variant(variant)["runs_on"] == "cpu")

    def needs_cpu(self, variant: str) -> bool:
        """Whether the CPU does some of the work, or sets its pace."""
        record = self._variant(variant)
        return bool(record["runs_on"] != "gpu" or record["is_paced_by_cpu"])

    def is_input(self, placement: str) -> bool:
        """Takes `placement.ROLE` or `placement.ROLE.COLUMN`."""
        role = placement.split(".")[1]
        return bool((self._roles.get(role) or first_release.role(role))["kind"] == "input")

    def is_placed_by_column(self, placement: str, placements: Collection[str]) -> bool:
        """Whether `placement.ROLE` has columns, and each of them is among `placements`."""
        columns = self._roles.get(placement.removeprefix("placement."), {}).get("columns")
        return bool(columns) and all(f"{placement}.{column}" in placements for column in columns)

    def is_knob(self, setting: str) -> bool:
        """Whether it changes how the task is done. `defines.NAME` stands for every define."""
        return setting in self._knobs or f"{setting.partition('.')[0]}.NAME" in self._knobs
