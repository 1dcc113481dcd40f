"""From a keystroke to the painted heatmap in Chromium, and how much of that is the server's."""

import io
import statistics
from typing import TYPE_CHECKING

from PIL import Image

from benchmarks.measuring import chromium_page, median_ms, served_app, texts
from emphasis_app.web.widgets.heatmap import heatmap_passages
from emphasis_core import Emphasizer
from emphasis_core.text.splitting import MAX_CHARACTERS

if TYPE_CHECKING:
    from playwright.sync_api import FilePayload, Page

TEXTS, SECONDS_BETWEEN_KEYS = 3, 0.2

# All times are the page's own. A keystroke ends at the frame that follows the first heatmap to
# hold it, and the request is the last one that had finished by then.
_WATCH = """() => {
  const box = document.querySelector("#text textarea");
  const heatmap = document.querySelector("#heatmap");
  const waiting = [];
  window.timings = [];
  performance.setResourceTimingBufferSize(1e6);
  box.addEventListener("keydown", (key) => (box.pressed = key.timeStamp), true);
  box.addEventListener("input", () => waiting.push([box.value.length, box.pressed]), true);
  new MutationObserver(() => {
    const shown = heatmap.querySelector(".heatmap")?.textContent.length ?? 0;
    const answered = waiting.splice(0, waiting.filter(([length]) => length <= shown).length);
    const request = performance.getEntriesByType("resource").at(-1);
    requestAnimationFrame(() => setTimeout(() => {
      for (const [, pressed] of answered) {
        timings.push({
          total: performance.now() - pressed,
          server: request.responseStart - request.requestStart,
        });
      }
    }));
  }).observe(heatmap, { subtree: true, childList: true, characterData: true });
}"""


def type_texts(page: "Page", typed: list[str]) -> list[dict[str, float]]:
    page.evaluate("timings.length = 0")
    for text in typed:
        page.evaluate("document.querySelector('#text textarea').value = ''")
        page.get_by_label("Your text").press_sequentially(text, delay=1000 * SECONDS_BETWEEN_KEYS)
        page.wait_for_timeout(1000)
    timings: list[dict[str, float]] = page.evaluate("timings")
    return timings


def type_after(page: "Page", start: str, typed: str) -> list[float]:
    """The times of keystrokes at the end of a text that is there already."""
    page.get_by_label("Your text").fill(start)
    page.wait_for_timeout(5000)
    page.evaluate("timings.length = 0")
    page.keyboard.type(typed, delay=2000 * SECONDS_BETWEEN_KEYS)
    page.wait_for_timeout(2000)
    return [timing["total"] for timing in page.evaluate("timings")]


def add_photo(page: "Page") -> None:
    """Twelve megapixels of noise, which is the hardest thing to compress."""
    file = io.BytesIO()
    Image.effect_noise((4000, 3000), 40).convert("RGB").save(file, "JPEG")
    photo: FilePayload = {"name": "noise.jpg", "mimeType": "image/jpeg", "buffer": file.getvalue()}
    page.locator("#kit summary").click()
    page.get_by_label("Photo", exact=True).set_input_files(photo)
    page.get_by_text(photo["name"]).wait_for()
    page.locator("#text").scroll_into_view_if_needed()
    page.wait_for_timeout(3000)


def main() -> None:
    typed = texts(TEXTS)
    with served_app() as address, chromium_page(address) as page:
        page.wait_for_selector("#poster img")
        page.evaluate(_WATCH)
        timings = type_texts(page, typed)
        add_photo(page)
        with_photo = statistics.median(timing["total"] for timing in type_texts(page, typed))
        page.get_by_label("Remove the photo").click()
        at_length = type_after(page, " ".join(texts(400))[: MAX_CHARACTERS - 100], typed[0])
    totals = [timing["total"] for timing in timings]
    total, server = statistics.median(totals), statistics.median(t["server"] for t in timings)
    emphasizer = Emphasizer.load()
    stages = [text[:end] for text in typed for end in range(1, len(text) + 1)]
    model = median_ms(emphasizer, stages)
    documents = dict(zip(stages, emphasizer.pipe(stages), strict=True))
    drawing = median_ms(lambda text: heatmap_passages(documents[text], {}), stages)
    print(f"{len(totals)} keystrokes, {1 / SECONDS_BETWEEN_KEYS:.0f} a second")
    print(f"To the painted heatmap: median {total:.0f} ms", end=", ")
    print(f"95th percentile {statistics.quantiles(totals, n=20)[-1]:.0f} ms")
    long = statistics.median(at_length)
    print(f"At the end of {MAX_CHARACTERS:,} characters: median {long:.0f} ms, {long / total:.1f}×")
    print(f"With a photo in the kit: median {with_photo:.0f} ms, {with_photo / total:.2f}×")
    print(f"Waiting for the server: median {server:.0f} ms, {server / total:.0%} of that")
    print(
        f"Timed alone on those texts, the model takes {model:.1f} ms, the markup {drawing:.2f} ms"
    )


if __name__ == "__main__":
    main()
