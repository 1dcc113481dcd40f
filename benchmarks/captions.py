"""How captions scale, from JSON to ASS: an hour of speech, against the mean of its ten parts."""

import json
import random
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.measuring import texts
from emphasis_core import Emphasizer
from emphasis_core.formats.batch import Batch
from emphasis_core.poster.design import make_design

WORDS_A_MINUTE = 160
PARTS, ROUNDS = 10, 5


def an_hours_words() -> list[str]:
    """The sample's sentences, with their words shuffled, since a repeated one is scored once."""
    draws, words = random.Random(0), list[str]()
    for text in texts(10 * WORDS_A_MINUTE):
        own = text.replace(".", "").split()
        words += f"{' '.join(draws.sample(own, len(own)))}.".split()
    return words[: 60 * WORDS_A_MINUTE]


def write_transcript(path: Path, words: Sequence[str]) -> Path:
    draws, pace = random.Random(0), 60 / WORDS_A_MINUTE
    chunks = [
        {"text": f" {word}", "timestamp": [number * pace, (number + draws.uniform(0.6, 1)) * pace]}
        for number, word in enumerate(words)
    ]
    path.write_text(json.dumps({"chunks": chunks}), "utf-8")
    return path


def main() -> None:
    """In processor time, with the model open, so that start-up does not flatter the ratio."""
    emphasizer, design = Emphasizer.load(), make_design("headline", "story")

    def seconds(path: Path) -> float:
        started, batch = time.process_time(), Batch.read(path)
        batch.write(batch.score(emphasizer), path.with_suffix(".ass"), design=design)
        return time.process_time() - started

    words = an_hours_words()
    size = len(words) // PARTS
    with tempfile.TemporaryDirectory() as folder:
        hour = write_transcript(Path(folder, "hour.json"), words)
        parts = [
            write_transcript(Path(folder, f"{first}.json"), words[first : first + size])
            for first in range(0, len(words), size)
        ]
        seconds(parts[0])
        rounds = [(statistics.mean(map(seconds, parts)), seconds(hour)) for _ in range(ROUNDS)]
    short, long = map(statistics.median, zip(*rounds, strict=True))
    print(f"Six minutes: {short:.2f} s. An hour: {long:.2f} s, {long / short:.1f}×")


if __name__ == "__main__":
    main()
