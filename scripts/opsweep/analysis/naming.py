"""What a benchmark's settings are called in figures, tables and sentences."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from opsweep.analysis import wording
from opsweep.analysis.values import CPU, Key, Value, group, is_placement

# A column and one of its values.
Setting = tuple[str, Value | None]

# The values of these columns say what they are.
BARE_COLUMNS = ("variant", "placement", "benchmark", "operator", "run", "gpu", "label")


def _is_role(name: str) -> bool:
    return name.startswith("placement.")


@dataclass(frozen=True)
class Naming:
    """`new_names` is for columns and phases, and `new_values` for cells. `order` holds the places
    of the values that come first. `partners` lists the roles that a placement column stands for,
    which are several if they are always placed alike."""

    new_names: Mapping[str, str] = field(default_factory=dict)
    new_values: Mapping[Setting, str] = field(default_factory=dict)
    order: Mapping[Setting, int] = field(default_factory=dict)
    partners: Mapping[str, Sequence[str]] = field(default_factory=dict)
    spellings: Mapping[Setting, str] = field(default_factory=dict)

    def name(self, name: str) -> str:
        return self.new_names.get(name, name)

    def value(self, name: str, cell: Value | None) -> str:
        setting = name, cell
        return (
            self.new_values.get(setting) or self.spellings.get(setting) or wording.value(*setting)
        )

    def side_by_side(self, names: Sequence[str], keys: Sequence[Key]) -> "Naming":
        """For the labels of one axis or table, on which each column keeps to one notation."""
        spellings = {
            (name, cell): text
            for at, name in enumerate(names)
            for cell, text in wording.in_one_notation(name, (key[at] for key in keys)).items()
        }
        return replace(self, spellings=spellings)

    def values(self, name: str, cells: Sequence[Value | None]) -> dict[Value | None, str]:
        naming = self.side_by_side([name], [(cell,) for cell in cells])
        return {cell: naming.value(name, cell) for cell in cells}

    def roles(self, names: Iterable[str]) -> list[str]:
        """The roles, or their columns, that these placement columns stand for."""
        placed = dict.fromkeys(p for name in names for p in self.partners.get(name, [name]))
        # An operator with one input calls it `input`, which adds nothing to a column's name.
        short = {name: name.removeprefix("placement.").removeprefix("input.") for name in placed}
        return [self.new_names.get(name) or self.name(role) for name, role in short.items()]

    def heading(self, name: str) -> str:
        """What stands over a column's values, or beside their axis."""
        if _is_role(name) and name not in self.new_names:
            return f"{self.name('placement')} of {wording.listed(self.roles([name]), 8)}"
        return self.name(name)

    def _setting(self, name: str, cell: Value | None) -> str:
        is_bare = name in BARE_COLUMNS or (name, cell) in self.new_values
        return self.value(name, cell) if is_bare else f"{self.name(name)}={self.value(name, cell)}"

    def settings(self, names: Sequence[str], cells: Key) -> str:
        """Such as `cub, rows=2²⁰`. What does not apply is left out."""
        pairs = [(name, cell) for name, cell in zip(names, cells, strict=True) if cell is not None]
        parts, separator = [], ", "
        # Roles that lie in the same place are named together.
        for same in group(pairs, lambda pair: pair[1] if _is_role(pair[0]) else pair).values():
            name, cell = same[0]
            if cell == CPU and is_placement(name):
                # A CPU variant's own name says where it runs.
                parts += [self.value("placement", CPU)] * ("variant" not in names)
            elif _is_role(name):
                roles = self.roles(name for name, _ in same)
                separator = "; " if len(roles) > 1 else separator
                parts.append(f"{wording.listed(roles, 8)} in {self.value(name, cell)}")
            else:
                parts.append(self._setting(name, cell))
        unset = (f"{self.name(name)}=unset" for name in names)
        return separator.join(dict.fromkeys(parts)) or ", ".join(unset)
