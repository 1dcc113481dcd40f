// The box that takes a file, and says what is kept of it.

import { find, targetOf } from "../widgets/dom.js";
import { start } from "./session.js";

/** @param {import("../gradio_bridge.js").View} view */
export async function mount({ element, settings }) {
  const [input, alert] = [find(element, "input"), find(element, "[role=alert]")];
  const review = await start(settings);

  async function take() {
    const file = input.files?.[0];
    if (!file) return;
    const isTooLarge = file.size > settings.most_bytes;
    const bytes = isTooLarge ? null : await file.arrayBuffer().catch(() => null);
    input.value = ""; // So that the same file can be chosen again.
    alert.hidden = Boolean(bytes);
    alert.textContent = isTooLarge
      ? `${file.name} is over the limit of ${settings.most_bytes / 1e6} MB. Split it into smaller files.`
      : `${file.name} cannot be read. Choose a file, and not a folder.`;
    if (bytes) review.open(file.name, bytes);
  }

  function draw() {
    const [count, cleared] = [review.pins, review.clearedPins].map((pins) => Object.keys(pins).length);
    find(element, ".drop b").textContent = review.name || "Your file";
    find(element, ".drop span").textContent = `Drop ${review.name ? "another" : "it"} here, or click to choose`;
    find(element, "[role=status]").textContent = count ? `${count} ${count === 1 ? "pin" : "pins"}, kept in this browser` : "";
    find(element, "[data-do=clearPins]").hidden = !count;
    find(element, "[data-do=restorePins]").hidden = !cleared;
    find(element, "[data-do=close]").hidden = !review.name;
  }

  input.addEventListener("change", take);
  element.addEventListener("click", (event) => {
    const action = /** @type {"clearPins" | "restorePins" | "close" | undefined} */ (targetOf(event, "[data-do]")?.dataset.do);
    if (!action) return;
    review[action]();
    find(element, "[data-do$=Pins]:not([hidden])")?.focus();
  });
  review.onChange(draw);
  draw();
  void take(); // A quick visitor has chosen one already.
}
