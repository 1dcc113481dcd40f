"""Take the pictures of the page that the docs show: `python -m docs.screenshots`."""

import os
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.measuring import served_app

IMAGES = Path(__file__).parent / "images"


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"EMPHASIS_HOME": home, "HF_HOME": home}  # What a newcomer sees.
        with served_app() as address, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1280, "height": 830})
            page.goto(address)
            page.wait_for_selector("#poster img")
            page.screenshot(path=IMAGES / "studio.png")
            page.set_viewport_size({"width": 1280, "height": 1200})
            page.get_by_role("tab", name="Compare").click()
            page.get_by_role("button", name="Plant the…").click()
            page.wait_for_selector(".fused >> text=shade")
            page.mouse.move(0, 0)
            page.wait_for_timeout(500)
            page.screenshot(path=IMAGES / "compare.png")


if __name__ == "__main__":
    main()
