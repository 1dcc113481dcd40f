"""What one `emphasis suggest` costs, against importing the three libraries that it must have."""

import os
import statistics
import subprocess
import sys

from benchmarks.measuring import EMPHASIS

ROUNDS = 9
FLOOR = [sys.executable, "-c", "import numpy, onnxruntime, tokenizers"]
SUGGEST = [*EMPHASIS, "suggest", "Don’t wait for the weather, bring your own sun."]


def cost(command: list[str]) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6


def main() -> None:
    cost(SUGGEST)  # The first run compiles the modules.
    floors, ours = zip(*((cost(FLOOR), cost(SUGGEST)) for _ in range(ROUNDS)), strict=True)
    floor, seconds = (statistics.median(cpu for cpu, _ in runs) for runs in (floors, ours))
    print(f"The bare imports: {floor:.2f} s of CPU")
    print(f"emphasis suggest: {seconds:.2f} s, {seconds / floor:.1f}×")
    print(f"Its peak memory: {max(memory for _, memory in ours):.0f} MB")


if __name__ == "__main__":
    main()
