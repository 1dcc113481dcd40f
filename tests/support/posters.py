"""Pictures and kits for tests, and a poster's pixels."""

import io
import json
import shutil
import subprocess

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image

from emphasis_core.locations import ASSETS
from emphasis_core.poster.composition import compose
from emphasis_core.poster.hierarchy import find_hierarchy
from emphasis_core.poster.installed import installed_fonts
from tests.support.making import CASES, missing

POSTS = json.loads((CASES / "posts.json").read_bytes())
ANTON = ASSETS / "fonts" / "Anton_400Regular.ttf"
RIGHT_TO_LEFT_TEXTS = [
    "קורס חדש Python (Basic) ב־12 34 ערים!",
    "اتصل بنا اليوم \u2066+1 202 555 0100\u2069 أو زرنا",
    "We say שלום 2027 לכולם, (אמן) and smile",
]


def pixels(png, mode="RGB"):
    return np.asarray(Image.open(io.BytesIO(png)).convert(mode), dtype=int)


def unlike(one, other):
    """The share of pixels with no match nearby. Renderers may place an edge one pixel apart."""
    images = [Image.open(io.BytesIO(png)).convert("RGB") for png in (one, other)]
    first, second = (np.asarray(image, dtype=np.int16) for image in images)
    return np.mean(_strays(first, second) | _strays(second, first))


def _strays(image, other):
    height, width, _ = image.shape
    padded = np.pad(other, ((1, 1), (1, 1), (0, 0)), mode="edge")
    near = [padded[y : y + height, x : x + width] for y in range(3) for x in range(3)]
    return ((image < np.min(near, axis=0) - 90) | (image > np.max(near, axis=0) + 90)).any(axis=2)


def poppler(program, pdf, *options):
    if not shutil.which(program):
        missing("poppler-utils")
    output = ["-"] if program == "pdftotext" else []
    done = subprocess.run([program, *options, "-", *output], input=pdf, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


def needs_noto():
    families = {font.family for font in installed_fonts(400)}
    if not {"Noto Sans CJK SC", "Noto Sans Thai", "Noto Color Emoji"} <= families:
        missing("the fonts in packages.txt")


def font_file(font):
    file = io.BytesIO()
    font.save(file)
    return file.getvalue()


def licensed(rights):
    """Anton, with these bits of OS/2.fsType. 2 forbids embedding."""
    font = TTFont(ANTON)
    font["OS/2"].fsType = rights
    return font_file(font)


def saved(image, format="JPEG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def photo():
    """Black on the left and white on the right, so that no ink can be read on all of it."""
    return Image.linear_gradient("L").rotate(90).resize((900, 600)).convert("RGB")


def write_kit(folder, **entries):
    """A value in bytes becomes a file beside the kit."""
    for key, value in entries.items():
        if isinstance(value, bytes):
            (folder / f"{key}.bin").write_bytes(value)
            entries[key] = f"{key}.bin"
    path = folder / "kit.toml"
    path.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in entries.items()))
    return path


def body_share(document, design):
    """The rectangle around the body's ink, as a share of the area that text may use."""
    blocks = compose(find_hierarchy(document), design).blocks
    inks = [block.bounds for name, block in blocks.items() if name in ("above", "lead", "below")]
    width = max(ink.right for ink in inks) - min(ink.left for ink in inks)
    height = max(ink.bottom for ink in inks) - min(ink.top for ink in inks)
    return width * height / (design.canvas.safe_area.width * design.canvas.safe_area.height)
