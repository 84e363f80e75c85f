"""Copies results folders into results/, draws their figures, and rewrites the tables of the docs.

Usage: .venv/bin/python scripts/keep_results.py out/NAME...
"""

import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image

CHECKOUT = Path(__file__).resolve().parents[1]
KEPT = ["experiment.yaml", "manifest.json", "summary.csv", "samples.csv"]
KEPT_OF_ADVICE = ["advice.csv", "advice.yaml", "advice.svg"]
# Beyond this, only the samples of the phase `total` are kept, so that results/ stays small.
MAX_BYTES_WITH_PHASES = 60_000
FIGURES = {
    "quickstart": ["--width", "page"],
    "ssb-placements": ["--y", "median_ms", "--yscale", "log", "--width", "page"],
    "pump-up-the-volume": ["--y", "rows_per_s"],
}


def keep(source: Path) -> None:
    target = CHECKOUT / "results" / source.name
    if not target.exists() or not target.samefile(source):
        shutil.rmtree(target, ignore_errors=True)
        target.mkdir()
        is_advice = (source / KEPT_OF_ADVICE[0]).exists()
        for name in KEPT + (KEPT_OF_ADVICE if is_advice else []):
            shutil.copy(source / name, target)
        if (source / "inputs").exists():
            shutil.copytree(source / "inputs", target / "inputs")

    samples = target / "samples.csv"
    if samples.stat().st_size > MAX_BYTES_WITH_PHASES:
        heading, *lines = samples.read_text().splitlines(keepends=True)
        samples.write_text(heading + "".join(x for x in lines if x.split(",")[2] == "total"))

    if source.name in FIGURES:
        figure = target / "figure.png"
        plot = [sys.executable, "-m", "opsweep", "plot", str(target), "-o", str(figure)]
        subprocess.run(plot + FIGURES[source.name], check=True, cwd=CHECKOUT / "scripts")
        Image.open(figure).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE).save(figure)


if __name__ == "__main__":
    if not sys.argv[1:] or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    for folder in sys.argv[1:]:
        keep(Path(folder))
    subprocess.run([sys.executable, CHECKOUT / "scripts/doc_tables.py"], check=True)
