"""The cases and the measure that the options of `plot` and `export` ask for."""

import argparse
from collections.abc import Callable
from dataclasses import replace

from opsweep.analysis import wording
from opsweep.analysis.cases import Case
from opsweep.analysis.measures import Measure, PhaseTime, measure_of_column
from opsweep.analysis.presentation import present
from opsweep.analysis.selection import column_named, select, tests_of
from opsweep.analysis.speed_up import SpeedUp, speed_up_over
from opsweep.errors import InputError, quoted

_PHASE = "phase."


def _measure_named(name: str, cases: list[Case]) -> Measure:
    if not name.lower().startswith(_PHASE):
        return measure_of_column(column_named(name, cases))
    known = dict.fromkeys(phase for case in cases for phase in case.phase_times())
    wanted = name[len(_PHASE) :]
    for phase in known:
        if phase.lower() == wanted.lower():
            return PhaseTime(_PHASE + phase, "Time", "ms", 1, phase=phase)
    there_are = wording.listed([wording.printable(phase) for phase in known], 16) or "none"
    raise InputError(f"no case has the phase {quoted(wanted)}; there are {there_are}")


def _title(measure: Measure, case: Case, columns: list[str]) -> str:
    """A measure's name, in the words that --rename and the labels have chosen."""
    timed = measure.base if isinstance(measure, SpeedUp) else measure
    phase = f" of {case.naming.name(timed.phase)}" if isinstance(timed, PhaseTime) else ""
    if not isinstance(measure, SpeedUp):
        return f"Time{phase}" if phase else case.naming.new_names.get(measure.column, measure.name)
    names = {case.naming.settings(columns, b.values(columns)) for b in measure.baselines.values()}
    return f"Speed-up{phase} over {wording.listed(sorted(names))}"


def view_of(
    everything: list[Case], arguments: argparse.Namespace, tell: Callable[[str], None]
) -> tuple[list[Case], Measure | None]:
    """The measure is None if each benchmark is to have its usual one."""
    cases, columns = select(everything, arguments.where), []
    measure = _measure_named(arguments.y, cases) if arguments.y else None
    if arguments.baseline:
        columns = [test.column for test in tests_of([arguments.baseline], "--baseline", everything)]
        baselines = select(everything, [arguments.baseline], "--baseline")
        measure = speed_up = speed_up_over(baselines, columns, measure, cases, tell)
        cases = list(speed_up.baselines)
    cases = present(cases, everything, arguments.rename, arguments.order)
    return cases, measure and replace(measure, name=_title(measure, cases[0], columns))
