"""One colour for each placement, the same in every figure, and a line style for each variant.

The colours come from Okabe and Ito's and Paul Tol's schemes, and stay apart for readers with
red-green colour blindness. The four default placements get the most distinct ones.
"""

from typing import Any

CPU_COLOUR = "#000000"
PLACEMENT_COLOURS = {
    "device": "#0072B2",
    "pinned+direct": "#E69F00",
    "pinned+copy": "#D55E00",
    "host+copy": "#882255",
    "host+staged": "#CC79A7",
    "host+register": "#FFAABB",
    "host+direct": "#222255",
    "unified+demand": "#009E73",
    "unified+prefetch": "#88CCEE",
    "unified+mapped": "#666633",
    "unified+resident": "#332288",
    "hybrid": "#DDCC77",
}
_UNKNOWN_COLOUR = "#999999"

# Their lengths share no factor, so a pair repeats only after 28 variants.
_MARKERS = "os^DvPh"
_LINES = ("-", "--", ":", "-.")


def colour_of(placement: str | None) -> str:
    """The colour of a placement, or of the CPU variants for None."""
    return CPU_COLOUR if placement is None else PLACEMENT_COLOURS.get(placement, _UNKNOWN_COLOUR)


def variant_styles(variants: list[str]) -> dict[str, dict[str, Any]]:
    return {
        variant: {
            "marker": _MARKERS[index % len(_MARKERS)],
            "linestyle": _LINES[index % len(_LINES)],
        }
        for index, variant in enumerate(dict.fromkeys(variants))
    }
