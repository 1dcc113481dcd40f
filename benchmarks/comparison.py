"""What the Compare tab costs: when its rows are painted in Chromium, a tick, and memory."""

import statistics

import psutil

from benchmarks.measuring import chromium_page, served_app, texts
from emphasis_core.comparison.scoring import find_ensemble
from emphasis_core.models.checkpoints import fetch

TEXTS = 15

# All times are the page's own. Each ends at the frame after the board first looks that way.
_WATCH = """() => {
  const board = document.querySelector("#comparison");
  const rows = () => [...board.querySelectorAll(".line.backbone:not(.off) .heatmap")];
  window.timeUntil = (act, ...conditions) => {
    const started = performance.now();
    const painted = (condition) => new Promise((resolve) => {
      const watcher = new MutationObserver(() => {
        if (!condition(rows())) return;
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
      });
      watcher.observe(board, { subtree: true, childList: true, attributes: true });
    });
    const times = Promise.all(conditions.map(painted));
    act();
    return times;
  };
}"""
_NEW_TEXT = """(text) => {
  const box = document.querySelector("#compare-text textarea");
  const shows = (row) => row.textContent === text;
  const type = () => {
    box.value = text;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  };
  return timeUntil(type, (rows) => rows.some(shows), (rows) => rows.every(shows));
}"""
_TICK = """() => {
  const before = document.querySelectorAll(".line.backbone.off").length;
  const tick = () => document.querySelector("[data-tick=backbone]").click();
  return timeUntil(tick, () => document.querySelectorAll(".line.backbone.off").length !== before);
}"""


def main() -> None:
    for checkpoint in find_ensemble("distfuse").entry.downloads:
        fetch(checkpoint.name, checkpoint.revision)
    with served_app() as address:
        (server,) = psutil.Process().children()
        with chromium_page(f"{address}/?tab=compare") as page:
            page.wait_for_selector("#comparison .line.fused")
            page.evaluate(_WATCH)
            cold, *warm = (page.evaluate(_NEW_TEXT, text) for text in texts(1 + TEXTS))
            tick = statistics.median(page.evaluate(_TICK)[0] for _ in range(10))
        memory = server.memory_info().rss / 1e9
    first, last = map(statistics.median, zip(*warm, strict=True))
    share = statistics.median(own_first / own_last for own_first, own_last in warm)
    print(f"While backbones load: a row after {cold[0]:,.0f} ms, and all after {cold[1]:,.0f} ms")
    print(f"A new text: a row after {first:.0f} ms, and all after {last:.0f} ms")
    print(f"The first row's part of that time: {share:.0%}")
    print(f"A tick: {tick:.0f} ms")
    print(f"The server then holds {memory:.2f} GB")


if __name__ == "__main__":
    main()
