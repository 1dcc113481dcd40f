// Batch's preview and controls: whenever the review changes, the server is asked to draw it again.

import { update } from "../gradio_bridge.js";
import { oneAtATime } from "../services/one_at_a_time.js";
import { find, findAll, targetOf } from "../widgets/dom.js";
import { ask, formOf, problemMarkup, started } from "./session.js";

const PATIENCE_MS = 400;
const RETRY_MS = 1500;
const EMPTY = '<p class="empty">Choose a deck, a document, a spreadsheet, subtitles or a transcript to see it here.</p>';
const OFFLINE = "The server cannot be reached. Your file and its pins are safe in this browser.";

/** @type {import("../gradio_bridge.js").View} */
let view;
/** @type {import("./review.js").Review} */
let review;
/** @type {number | null} Which of the page's cues is shown as a frame. */
let cue = null;
let request = new AbortController();
/** What is showing, or has been asked for. */
const shown = { subject: "", form: "", pickers: "", drawings: 0, retry: 0, controls: /** @type {Record<string, unknown>} */ ({}) };

/** @param {import("../gradio_bridge.js").View} given */
export async function mount(given) {
  [view, review] = [given, await started];
  view.onChange((name, value) => {
    if (value === null || value === shown.controls[name]) return;
    shown.controls[name] = value;
    review.edit({ [name]: value });
  });
  view.element.addEventListener("click", onClick);
  view.element.addEventListener("keydown", onKey);
  view.element.addEventListener("change", onPageNumber);
  review.onChange(follow);
  follow();
}

function follow() {
  const form = formOf(review);
  setControls({ ...review.settings, ...form.design });
  // Another file, reading or model has other bold, so the old preview must not stand in for it.
  const subject = JSON.stringify([review.key, review.name, review.reading, form.model]);
  if (subject !== shown.subject) {
    request.abort();
    [shown.subject, shown.form, cue] = [subject, "", null];
    view.draw(review.name ? '<p class="empty">Reading the file and loading the model…</p>' : EMPTY);
    if (!review.name) showAnswer({ html: EMPTY, pickers: [update({ visible: false })] });
  }
  const asked = JSON.stringify({ ...form, heat: null, cue });
  if (asked === shown.form) return;
  shown.form = asked;
  void redraw();
}

const redraw = oneAtATime(async (isOutdated) => {
  clearTimeout(shown.retry);
  if (!review.name) return say("");
  const { signal } = (request = new AbortController());
  const slow = setTimeout(() => find(document, "#batch-status p").textContent || say("Working…"), PATIENCE_MS);
  const answer = await ask(review, "batch-preview", { ...formOf(review), cue }, signal);
  clearTimeout(slow);
  if (signal.aborted || isOutdated()) return;
  say(answer ? "" : OFFLINE);
  if (answer) showAnswer(answer);
  else shown.retry = setTimeout(redraw, RETRY_MS);
});

/** @param {Record<string, any>} answer */
function showAnswer({ html, problem, pickers, has_design, has_revisions }) {
  const again = '<button class="action" data-again>Try again</button>';
  // Gradio skips markup that it has drawn before, though a click may have changed the page since.
  view.draw(`<div data-drawing="${++shown.drawings}">${problem ? problemMarkup(problem) + again : html}</div>`);
  if (problem) return;
  find(document, "#batch").toggleAttribute("data-design", Boolean(has_design));
  find(document, "#batch").toggleAttribute("data-revisions", Boolean(has_revisions));
  if (JSON.stringify(pickers) === shown.pickers) return;
  shown.pickers = JSON.stringify(pickers);
  const [panel, ...lists] = pickers;
  const names = ["sheet", "column", "separator"];
  view.set({ pickers: panel, ...Object.fromEntries(names.map((name, n) => [name, update({ ...lists[n], value: shown.controls[name] })])) });
}

/** @param {Record<string, unknown>} values */
function setControls(values) {
  const changes = Object.entries(values).filter(([name, value]) => typeof value !== "object" && value !== shown.controls[name]);
  const hasSize = values.shape === "custom";
  if (changes.length || hasSize !== shown.controls.hasSize) {
    view.set({ ...Object.fromEntries(changes), size: update({ value: values.size, visible: hasSize }) });
  }
  shown.controls = { ...values, hasSize };
}

/** @param {string} message */
function say(message) {
  find(document, "#batch-status p").textContent = message;
}

/** @param {MouseEvent} event */
function onClick(event) {
  const target = targetOf(event, "[data-place], [data-page], [data-cue], [data-output], [data-again]");
  if (!target) return;
  const { place, page, output, again } = target.dataset;
  const itsCue = targetOf(event, "[data-cue]")?.dataset.cue;
  cue = itsCue ? Number(itsCue) : cue;
  if (place) return pin(place, target.ariaPressed !== "true");
  if (page) return target.ariaDisabled === "true" ? undefined : turnTo(Number(page), target);
  if (output) return review.edit({ output });
  if (again !== undefined) shown.form = "";
  follow();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const word = targetOf(event, "[data-place]");
  if (!word || (event.key !== "Enter" && event.key !== " ")) return;
  event.preventDefault();
  word.click();
}

/**
 * The word changes at once, also while the server is away.
 * @type {(place: string, on: boolean) => void}
 */
function pin(place, on) {
  const isFreed = place in review.pins;
  for (const word of findAll(view.element, `[data-place="${place}"]`)) {
    word.ariaPressed = String(on);
    word.toggleAttribute("data-pinned", !isFreed);
  }
  review.pin(place, isFreed ? null : on);
}

/** @param {Event} event */
function onPageNumber({ target }) {
  if (!(target instanceof HTMLInputElement)) return;
  target.value = String(Math.min(Math.max(Math.round(Number(target.value)), 1), Number(target.max)));
  turnTo(Number(target.value), target);
}

/**
 * A page is read from its top, so the focus goes to the same control of the upper pager.
 * @type {(page: number, control: Element) => void}
 */
function turnTo(page, control) {
  const controls = findAll(view.element, ".pager button, .pager input");
  controls[controls.findIndex((each) => each === control) % (controls.length / 2)].focus();
  cue = null;
  review.edit({ page });
}
