// Studio: whenever the draft changes, the server is sent all of it, and the page shows the answer.

import { update } from "../gradio_bridge.js";
import { openWithControls, studioDrafts as drafts } from "../services/drafts.js";
import { fetchFile, withKitFiles } from "../services/kit_files.js";
import { oneAtATime } from "../services/one_at_a_time.js";
import { isPin } from "../services/pinned.js";
import { find, findAll, saveFile, targetOf } from "../widgets/dom.js";
import { changesOf } from "./edits.js";
import { BUTTON, drawPassages, placeOf, takeKeys } from "./heatmap.js";
import { showColours } from "./kit.js";
import { pinsForServer, takeAlternative, togglePin } from "./pins.js";

const PATIENCE_MS = 400;
const RETRY_MS = 1500;
const POLL_MS = 500;
// Past this length, the poster waits for a pause in the typing.
const LONG_TEXT = 280;
const PAUSE_MS = 600;
const NO_POSTER = '<div class="stage"><p class="empty">Your poster will appear here.</p></div>';
const MAKING = '<p class="hint" role="status">Making the file…</p>';

/** @type {Set<string>} The formats of the downloads under way. */
const beingMade = new Set();
/** @type {import("../gradio_bridge.js").View} */
let view;
/** @type {Record<string, string>} By format, what to say once it is downloaded. */
let advice = {};
const shown = { digests: "", model: "", offer: "", timer: 0, poll: 0 };
const part = (/** @type {string} */ name) => find(view.element, `.${name}`);
const pins = () => drafts.current.pins.filter(isPin);
const request = () => ({ ...drafts.current, pins: pinsForServer(pins(), drafts.current.text) });

/** @param {import("../gradio_bridge.js").View} given */
export function mount(given) {
  view = given;
  openWithControls(drafts, view, (name, value) => changesOf(drafts.current, name, value, caretIn(value)));
  drafts.onChange(redraw);
  takeKeys(part("heatmap"));
  view.element.addEventListener("click", onClick);
  void redraw();
}

export function clearPins() {
  drafts.replace({ pins: [] });
}

/**
 * A large poster takes many seconds. Pressing its button again meanwhile orders no second one.
 * @param {string} format
 */
export async function download(format) {
  if (beingMade.has(format)) return;
  beingMade.add(format);
  const slow = setTimeout(() => view.set({ "download-status": MAKING }), PATIENCE_MS);
  const answer = await fetchFile(request(), format).finally(() => {
    clearTimeout(slow);
    beingMade.delete(format);
  });
  view.set({ "download-status": answer?.html ?? (beingMade.size ? MAKING : (advice[format] ?? "")) });
  if (answer?.blob) saveFile(answer.blob, `poster.${format}`);
  else void redraw();
}

/** @param {unknown} text */
function caretIn(text) {
  const box = document.activeElement;
  return box instanceof HTMLTextAreaElement && box.value === text ? box.selectionEnd : null;
}

/** @param {MouseEvent} event */
async function onClick(event) {
  const word = targetOf(event, BUTTON);
  const { pins: choice, model, fetch } = targetOf(event, "button")?.dataset ?? {};
  const [heatmap, { text }] = [part("heatmap"), drafts.current];
  if (model) drafts.edit(changesOf(drafts.current, "model", model));
  if (fetch) await view.server[fetch](request(), null).then(redraw);
  if (heatmap.textContent.length !== text.length) return; // A newer heatmap is on its way.
  if (word) drafts.edit({ pins: togglePin(pins(), { ...placeOf(heatmap, word, text), on: word.ariaPressed !== "true" }) });
  if (choice) {
    // Another selection is the pins that turn the suggestion into it.
    const words = findAll(heatmap, ".word");
    /** @type {[number, boolean][]} */
    const states = JSON.parse(choice);
    const taken = states.map(([index, on]) => ({ ...placeOf(heatmap, words[index], text), on }));
    drafts.edit({ pins: takeAlternative(pins(), taken) });
  }
}

/** @param {string} message */
function say(message) {
  part("status").textContent = message;
  find(document, "#studio").toggleAttribute("data-stale", Boolean(message));
}

/**
 * @param {HTMLElement} element
 * @param {string} markup
 */
function redrawKeepingFocus(element, markup) {
  const focused = findAll(element, "button").findIndex((button) => button === document.activeElement);
  element.innerHTML = markup;
  findAll(element, "button")[focused]?.focus();
}

/**
 * @param {() => unknown} work
 * @param {number} delay
 */
function next(work, delay) {
  clearTimeout(shown.timer);
  shown.timer = setTimeout(work, delay);
}

const redraw = oneAtATime(async (isOutdated) => {
  const sent = request();
  const { model } = drafts.current;
  const slow = setTimeout(say, PATIENCE_MS, model === shown.model ? "Working…" : `Loading the model ${model}…`);
  const answer = await view.server.heatmap(sent, shown.digests);
  clearTimeout(slow);
  if (!answer) {
    say("The server cannot be reached. Your draft is safe in this browser.");
    return next(redraw, RETRY_MS);
  }
  if (model !== drafts.current.model) return;
  say("");
  drawPassages(part("heatmap"), answer.passages ?? [], sent.text.length);
  redrawKeepingFocus(part("notes"), answer.notes ?? answer.html);
  if (answer.offer !== shown.offer) redrawKeepingFocus(part("offer"), answer.offer ?? "");
  Object.assign(shown, { model, digests: answer.digests ?? "", offer: answer.offer });
  clearTimeout(shown.poll);
  if (answer.waiting) shown.poll = setTimeout(redraw, POLL_MS);
  if (!isOutdated()) next(redrawOutputs, sent.text.length > LONG_TEXT ? PAUSE_MS : 0);
});

const redrawOutputs = oneAtATime(async () => {
  const answer = await withKitFiles(() => view.server.outputs(request(), null));
  if (!answer) return next(redraw, RETRY_MS);
  advice = answer.advice ?? {};
  const button = update({ interactive: Boolean(answer.finished) });
  /** @type {{exports: string[], downloads: string[]}} */
  const { exports, downloads } = view.settings;
  view.set({
    poster: answer.poster ?? (answer.exports ? answer.html : NO_POSTER),
    ...Object.fromEntries(downloads.map((format) => [`download-${format}`, button])),
    ...Object.fromEntries(exports.map((format) => [`export-${format}`, answer.exports?.[format] ?? ""])),
  });
  showColours(answer.colours ?? {});
});
