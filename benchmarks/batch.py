"""How `emphasis batch` scales: 10,000 lines against 100,000, and 50 slides against 500."""

import resource
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import pptx

from benchmarks.measuring import EMPHASIS, peak_gb, seconds, texts
from emphasis_core import emphasize_file

BULLETS = 5


def lines(folder: Path) -> None:
    def batch(file: str) -> None:
        subprocess.run([*EMPHASIS, "batch", file, "--output", folder / "out.csv"], check=True)

    times, path = [], folder / "texts.txt"
    for count in (10_000, 100_000):
        path.write_text("\n".join(texts(count)), encoding="utf-8")
        times.append(seconds(batch, str(path)))
        print(f"{count:,} lines: {times[-1]:.0f} s, {peak_gb(resource.RUSAGE_CHILDREN):.2f} GB")
    print(f"Ten times the lines take {times[1] / times[0]:.1f}× the time")


def slides(folder: Path) -> None:
    """In this process, after a first deck, so that start-up does not flatter the ratio."""
    times, path = [], str(folder / "deck.pptx")
    for count in (5, 50, 500):
        deck, bullets = pptx.Presentation(), texts(count * BULLETS)
        for start in range(0, len(bullets), BULLETS):
            slide = deck.slides.add_slide(deck.slide_layouts[1])
            slide.placeholders[1].text = "\n".join(bullets[start : start + BULLETS])
        deck.save(path)
        times.append(seconds(partial(emphasize_file, output=folder / "out.pptx"), path))
    print(f"50 slides: {times[1]:.1f} s. 500 slides: {times[2]:.1f} s, {times[2] / times[1]:.1f}×")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        slides(Path(folder))
        lines(Path(folder))


if __name__ == "__main__":
    main()
