"""Take the pictures that the docs show: `python -m docs.screenshots`."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pptx
from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright
from pptx.util import Pt

from benchmarks.contact_sheet import DATA, sheet
from benchmarks.measuring import served_app
from emphasis_core import Emphasizer, emphasize_file
from emphasis_core.poster.design import make_design
from emphasis_core.poster.looks import LOOKS

IMAGES = Path(__file__).parent / "images"
BULLETS = [
    "Orders from the new shop rose 31% over the summer",
    "Most of our buyers now come back within a month",
    "Delivery is still too slow outside the cities",
    "We will not raise prices before March",
]
SPOKEN = "The first month is free"
FOOTAGE = ("color=c=0xf2efe9:", "color=c=0x14181f:", "mandelbrot=")
FRAME = 256


def page_pictures() -> None:
    with served_app() as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(180_000)
        page.goto(address)
        page.wait_for_selector("#poster img")
        page.wait_for_selector("#studio:not([data-stale]) .choice")
        page.wait_for_selector("#studio-votes:not([data-stale]) .vote")
        page.screenshot(path=IMAGES / "studio.png")
        page.set_viewport_size({"width": 1280, "height": 1500})
        page.get_by_role("tab", name="Compare").click()
        page.get_by_role("button", name="Plant the…").click()
        page.wait_for_selector(".fused >> text=shade")
        page.mouse.move(0, 0)
        page.wait_for_timeout(500)
        bottom = page.locator(".next-step").evaluate("row => row.getBoundingClientRect().bottom")
        page.set_viewport_size({"width": 1280, "height": round(bottom) + 12})
        page.screenshot(path=IMAGES / "compare.png")


def poster_sheet() -> None:
    designs = [make_design(look, "square") for look in LOOKS]
    posts = json.loads((DATA / "posts.json").read_bytes())
    sheet(list(Emphasizer.load().pipe(posts)), designs).save(IMAGES / "posters.jpg", quality=80)


def slide_before_and_after(folder: Path) -> None:
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "The quarter in brief"
    slide.placeholders[1].text = "\n".join(BULLETS)
    for paragraph in slide.placeholders[1].text_frame.paragraphs:
        paragraph.space_before = Pt(18)
    deck.save(folder / "before.pptx")
    emphasize_file(folder / "before.pptx", folder / "after.pptx", colour="#c2410c")
    command = ["soffice", "--headless", "--convert-to", "png", "before.pptx", "after.pptx"]
    subprocess.run(command, cwd=folder, check=True)
    both = Image.new("RGB", (1300, 480), "white")
    for left, name in ((0, "before"), (660, "after")):
        rendered = Image.open(folder / f"{name}.png").resize((638, 478), Image.Resampling.LANCZOS)
        both.paste(ImageOps.expand(rendered, 1, "#888888"), (left, 0))
    both.save(IMAGES / "slide.png")


def captions_over_footage(folder: Path) -> None:
    """Each look's frame, as ffmpeg burns it in, over light, dark and busy footage."""
    words = SPOKEN.split()
    timed = [{"word": f" {w}", "start": n / 3, "end": (n + 1) / 3} for n, w in enumerate(words)]
    (folder / "talk.json").write_text(json.dumps({"segments": [{"words": timed}]}))
    frames = Image.new("RGB", (len(LOOKS) * FRAME, len(FOOTAGE) * FRAME))
    for column, look in enumerate(LOOKS):
        emphasize_file(folder / "talk.json", folder / "talk.ass", look=look, shape="square")
        for row, footage in enumerate(FOOTAGE):
            source = ["-f", "lavfi", "-i", f"{footage}s={FRAME * 2}x{FRAME * 2}:r=5"]
            burn = ["-vf", "ass=talk.ass", "-ss", str(len(words) / 3 - 0.3), "-frames:v", "1"]
            command = ["ffmpeg", "-y", "-v", "error", *source, *burn, "frame.png"]
            subprocess.run(command, cwd=folder, check=True)
            frames.paste(Image.open(folder / "frame.png").reduce(2), (column * FRAME, row * FRAME))
    frames.save(IMAGES / "captions.jpg", quality=85)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"EMPHASIS_HOME": home, "HF_HOME": home}  # What a newcomer sees.
        page_pictures()
        poster_sheet()
        captions_over_footage(Path(home))
        slide_before_and_after(Path(home))


if __name__ == "__main__":
    main()
