"""The ffmpeg command that burns an ASS file into a video."""

import os
import re
import shlex
import subprocess
from pathlib import PurePath

from emphasis_core.poster.canvas import Canvas


def how_to_burn(captions: PurePath, canvas: Canvas) -> tuple[str, str]:
    """A sentence, and the command that it introduces."""
    # ffmpeg unescapes a path twice: as part of the filter graph, then as one filter's option.
    option = re.sub(r"[\\':=]|^\s", r"\\\g<0>", captions.as_posix())
    graph = "ass=" + re.sub(r"[\\'\[\],;]", r"\\\g<0>", option)
    command = ["ffmpeg", "-i", "video.mp4", "-vf", graph, "-c:a", "copy", "captioned.mp4"]
    return (
        f"The captions suit a video of {canvas.width}x{canvas.height}, and hold their fonts. "
        "To burn them into video.mp4, run this with an ffmpeg that has libass, such as Homebrew's "
        "ffmpeg-full:",
        (subprocess.list2cmdline if os.name == "nt" else shlex.join)(command),
    )
