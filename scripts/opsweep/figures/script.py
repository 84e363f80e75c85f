"""Writes down the calls that draw a figure, as a script that needs only matplotlib.

The figure is drawn through stand-ins for matplotlib's objects, so the script cannot fall out of
step with it. Arguments must therefore be plain values, or objects that matplotlib has returned.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import numpy as np
from matplotlib.figure import Figure

_LINE_LENGTH = 100
_HEAD = '''\
"""A figure that `opsweep plot` drew, with its data. Edit this file and run it."""

from math import inf, nan
from pathlib import Path

import matplotlib.pyplot as plt

plt.style.use("default")
'''


@dataclass
class _Statement:
    """Its result gets a variable only if a later statement uses it."""

    call: str
    variable: str = ""


def _literal(value: Any) -> str:
    if isinstance(value, _StandIn):
        return value.source()
    if isinstance(value, np.ndarray | np.generic):
        return _literal(value.tolist())
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, list | range):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key!r}: {_literal(item)}' for key, item in value.items())}}}"
    # Results have seven digits, so the rest is the noise of arithmetic.
    return repr(float(f"{value:.10g}") if isinstance(value, float) else value)


def _index(key: Any) -> str:
    if isinstance(key, tuple):
        return ", ".join(map(_index, key))
    return f"{key.start}:{key.stop}" if isinstance(key, slice) else repr(key)


def _real(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_real, value))
    return value.real if isinstance(value, _StandIn) else value


def _call(function: str, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> str:
    parts = [*map(_literal, arguments), *(f"{k}={_literal(v)}" for k, v in keywords.items())]
    if len(line := f"{function}({', '.join(parts)})") <= _LINE_LENGTH:
        return line
    return "".join([f"{function}(\n", *(f"    {part},\n" for part in parts), ")"])


class Script:
    def __init__(self) -> None:
        self._statements: list[_Statement] = []
        self._kinds: Counter[str] = Counter()

    def begin(self, figure: Figure, style: Mapping[str, Any]) -> Figure:
        """Returns the stand-in to draw on. `style` holds matplotlib's settings."""
        self._statements += (_Statement(f"plt.rcParams[{k!r}] = {v!r}") for k, v in style.items())
        options = {"figsize": figure.get_size_inches(), "layout": "constrained"}
        self._statements.append(_Statement(_call("plt.figure", (), options), "figure"))
        return cast("Figure", self.follow(figure, lambda: "figure"))

    def follow(self, real: Any, source: Callable[[], str]) -> Any:
        """A stand-in for one of matplotlib's objects or methods, and plain values as they are."""
        if isinstance(real, list):
            return [
                self.follow(item, partial(lambda at: f"{source()}[{at}]", index))
                for index, item in enumerate(real)
            ]
        is_followed = callable(real) or type(real).__module__.startswith("matplotlib")
        return _StandIn(self, real, source) if is_followed else real

    def add(self, call: str, result: Any) -> Any:
        self._statements.append(statement := _Statement(call))

        def variable() -> str:
            if not statement.variable:
                kind = "handles" if isinstance(result, list) else type(result).__name__.lower()
                self._kinds[kind] += 1
                statement.variable = f"{kind}_{self._kinds[kind]}"
            return statement.variable

        return self.follow(result, variable)

    def text(self, file_name: str) -> str:
        """The script saves the figure beside itself, under this name."""
        lines = []
        for statement in self._statements:
            lines += [""] * statement.variable.startswith(("axes", "figure"))
            lines.append(" = ".join(filter(None, (statement.variable, statement.call))))
        lines += ["", f"figure.savefig(Path(__file__).with_name({file_name!r}))", ""]
        return _HEAD + "\n".join(lines)


@dataclass(frozen=True, eq=False)
class _StandIn:
    script: Script
    real: Any
    source: Callable[[], str]

    def __getattr__(self, name: str) -> Any:
        return self.script.follow(getattr(self.real, name), lambda: f"{self.source()}.{name}")

    def __getitem__(self, key: Any) -> Any:
        return self.script.follow(self.real[key], lambda: f"{self.source()}[{_index(key)}]")

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        result = self.real(*map(_real, arguments), **{k: _real(v) for k, v in keywords.items()})
        # A question changes nothing, so it is written only where its answer is passed on.
        if self.real.__name__.startswith(("get_", "transform")):
            return self.script.follow(result, lambda: _call(self.source(), arguments, keywords))
        return self.script.add(_call(self.source(), arguments, keywords), result)
