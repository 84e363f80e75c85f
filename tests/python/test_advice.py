import pandas as pd

from opsweep.advice.figure import draw


def test_the_figure_names_an_estimate_as_one_and_leaves_out_what_never_fitted():
    table = pd.DataFrame(
        {
            "budget_bytes": [2**28, 2**30],
            "advised_ms": [9.0, 1.0],
            "copying_ms": [None, None],
            "in_place_ms": [20.0, 20.0],
            "estimate_ms": [2.0, 1.0],
            "estimate_link_gb_per_s": [450, 450],
        }
    )
    (axes,) = draw(table).axes
    lines = {line.get_label(): list(line.get_ydata()) for line in axes.lines}
    assert lines == {
        "all read in place": [20, 20],
        "advised": [9, 1],
        "estimate at 450 GB/s": [2, 1],
    }
    assert [label.get_text() for label in axes.get_xticklabels()] == ["256 MiB", "1 GiB"]
