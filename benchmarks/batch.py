"""How `emphasis batch` scales from 10,000 lines to 100,000."""

import resource
import subprocess
import tempfile
from pathlib import Path

from benchmarks.measuring import EMPHASIS, peak_gb, seconds, texts


def main() -> None:
    times = []
    with tempfile.TemporaryDirectory() as folder:

        def batch(file: str) -> None:
            subprocess.run([*EMPHASIS, "batch", file, "--output", f"{folder}/out.csv"], check=True)

        for count in (10_000, 100_000):
            path = Path(folder, "texts.txt")
            path.write_text("\n".join(texts(count)), encoding="utf-8")
            times.append(seconds(batch, str(path)))
            print(
                f"{count:,} lines: {times[-1]:.0f} s, peak "
                f"{peak_gb(resource.RUSAGE_CHILDREN):.2f} GB"
            )
    print(f"Ten times the lines take {times[1] / times[0]:.1f}× the time")


if __name__ == "__main__":
    main()
