"""Transcribe a recording with whisper-tiny, burn its captions in each look, and show frames.

The sheet has a column for each look, and a row each for light, dark and busy footage.
"""

import json
import shlex
import subprocess
from argparse import ArgumentParser
from contextlib import chdir
from pathlib import Path

from PIL import Image

from emphasis_core import emphasize_file
from emphasis_core.poster.looks import LOOKS

SIZE = (540, 960)
FOOTAGE = (
    "gradients=c0=white:c1=0xbfe0f5:seed=1",
    "gradients=c0=black:c1=0x27303d:seed=1",
    "mandelbrot=start_scale=0.02:maxiter=200",
)
# The lower part of a frame, with the caption and the strip that a story's reply box covers.
_SHOWN = (0, 540, *SIZE)


def ffmpeg(*arguments: str | Path) -> None:
    subprocess.run(["ffmpeg", "-y", "-v", "error", *arguments], check=True)


def transcribe(recording: Path, transcript: Path) -> None:
    from transformers import pipeline

    whisper = pipeline("automatic-speech-recognition", "openai/whisper-tiny")
    transcript.write_text(json.dumps(whisper(str(recording), return_timestamps="word")), "utf-8")


def sheet(recording: Path, transcript: Path, moments: list[float]) -> Image.Image:
    """Works in the current folder. Each footage lasts until its own moment has passed."""
    stills = Image.new("RGB", (len(LOOKS) * SIZE[0], len(FOOTAGE) * (SIZE[1] - _SHOWN[1])))
    for row, (footage, moment) in enumerate(zip(FOOTAGE, moments, strict=True)):
        ffmpeg("-f", "lavfi", "-i", f"{footage}:s=540x960", "-frames:v", "1", "footage.png")
        still = ("-loop", "1", "-r", "5", "-i", "footage.png")
        ffmpeg(*still, "-i", recording, "-t", str(moment + 1), "-pix_fmt", "yuv420p", "video.mp4")
        for column, look in enumerate(LOOKS):
            *_, command = emphasize_file(transcript, f"{look}.ass", look=look, shape="story")
            ffmpeg(*shlex.split(command)[1:])
            ffmpeg("-ss", str(moment), "-i", "captioned.mp4", "-frames:v", "1", "frame.png")
            frame = Image.open("frame.png").crop(_SHOWN)
            stills.paste(frame, (column * frame.width, row * frame.height))
    return stills


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path)
    parser.add_argument("--at", type=float, nargs=3, required=True, help="a second for each row")
    parser.add_argument("--out", type=Path, required=True, help="a transcript there is reused")
    options = parser.parse_args()
    recording, transcript = options.recording.resolve(), Path("talk.json")
    options.out.mkdir(parents=True, exist_ok=True)
    with chdir(options.out):
        if not transcript.exists():
            transcribe(recording, transcript)
        sheet(recording, transcript, options.at).reduce(2).save("captions.jpg", quality=88)


if __name__ == "__main__":
    main()
