// Makes the file, and offers it for just as long as it is true to the preview.

import { find } from "../widgets/dom.js";
import { ask, formOf, problemMarkup, started } from "./session.js";

const CUT_OFF = "The file did not arrive, because the server cannot be reached. Your pins are kept. Try again.";

/** @param {import("../gradio_bridge.js").View} view */
export async function mount({ element }) {
  const review = await started;
  const [start, cancel, result, outcome] = ["#batch-start", "[data-cancel]", "#batch-result", "#batch-outcome"].map((part) => find(element, part));
  const link = /** @type {HTMLAnchorElement} */ (result.firstElementChild);
  /** @type {AbortController | undefined} */
  let run;
  /** What the outcome is about. */
  let asked = { key: "", form: {}, hasDesign: true };
  const choices = (/** @type {Record<string, unknown>} */ form) =>
    JSON.stringify({ ...form, page: null, heat: null, design: asked.hasDesign && form.design });
  const isOutdated = () => asked.key !== review.key || choices(asked.form) !== choices(formOf(review));

  /** @param {string} markup */
  function show(markup) {
    outcome.innerHTML = markup;
    URL.revokeObjectURL(link.href);
    link.removeAttribute("href");
    result.hidden = true;
  }

  /** A file that was made while the choices changed is made again, with the new ones. */
  async function emphasise() {
    if (run) return;
    if (!review.name) return show(problemMarkup("There is no file yet. Choose one first."));
    const stop = (run = new AbortController());
    let answer;
    [start.ariaDisabled, cancel.hidden] = ["true", false];
    do {
      asked = { key: review.key, form: formOf(review), hasDesign: true };
      show('<p class="hint" role="status">Sending the file…</p>');
      answer = await ask(review, "batch-result", asked.form, stop.signal, show);
      asked.hasDesign = answer?.has_design ?? true;
    } while (answer && !stop.signal.aborted && isOutdated());
    [start.ariaDisabled, cancel.hidden, run] = ["false", true, undefined];
    if (stop.signal.aborted) return show(stop.signal.reason === "cancelled" ? '<p class="hint" role="status">Cancelled.</p>' : "");
    if (!answer?.blob) return show(problemMarkup(answer?.problem ?? CUT_OFF));
    show(answer.html);
    Object.assign(link, { href: URL.createObjectURL(answer.blob), download: answer.name, textContent: `Download ${answer.name}` });
    result.hidden = false;
  }

  start.addEventListener("click", emphasise);
  cancel.addEventListener("click", () => run?.abort("cancelled"));
  review.onChange(() => {
    if (asked.key !== review.key) run?.abort();
    if (!run && isOutdated()) show("");
  });
}
