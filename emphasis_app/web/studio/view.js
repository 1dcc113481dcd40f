// Studio: whenever the draft changes, the server is sent all of it, and the page shows the answer.

import { openWithControls, studioDrafts as drafts } from "../services/drafts.js";
import { withKitFiles } from "../services/kit_files.js";
import { oneAtATime } from "../services/one_at_a_time.js";
import { isPin, placementsOf } from "../services/pinned.js";
import { find, findAll, redrawKeepingFocus, targetOf } from "../widgets/dom.js";
import { asToolbars } from "../widgets/toolbar.js";
import { changesOf } from "./edits.js";
import { BUTTON, drawPassages, placeOf, takeKeys } from "./heatmap.js";
import { clearDownloadStatus, savePoster, showOutputs } from "./outputs.js";
import { forServer, takeAlternative, togglePin } from "./pins.js";

const PATIENCE_MS = 400;
const RETRY_MS = 1500;
const POLL_MS = 500;
// Past this length, the poster waits for a pause in the typing.
const LONG_TEXT = 280;
const PAUSE_MS = 600;
// The backbones vote between keystrokes, so that they take no time from one.
const VOTES_PAUSE_MS = 120;

/** @type {import("../gradio_bridge.js").View} */
let view;
const shown = { digests: "", model: "", offer: "", timer: 0, poll: 0, votesTimer: 0, votedText: "" };
const part = (/** @type {string} */ name) => find(view.element, `.${name}`);
const pins = () => drafts.current.pins.filter(isPin);

function request() {
  const draft = drafts.current;
  return { ...draft, pins: forServer(pins(), draft.text), placements: forServer(placementsOf(draft), draft.text) };
}

/** @param {import("../gradio_bridge.js").View} given */
export function mount(given) {
  view = given;
  openWithControls(drafts, view, (name, value) => changesOf(drafts.current, name, value, caretIn(value)));
  drafts.onChange(({ model }) => {
    clearTimeout(shown.votesTimer);
    markStaleVotes();
    if (model !== drafts.current.model) showOutputs(view, {}, "");
    clearDownloadStatus(view);
    void redraw();
  });
  asToolbars(part("notes"));
  takeKeys(part("heatmap"));
  view.element.addEventListener("click", onClick);
  void redraw();
}

export function clearPins() {
  drafts.replace({ pins: [] });
}

/** @param {string} format */
export const download = (format) => savePoster(view, request(), format);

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
  if (isOutdated()) return;
  next(redrawOutputs, sent.text.length > LONG_TEXT ? PAUSE_MS : 0);
  shown.votesTimer = setTimeout(redrawVotes, sent.text.length > LONG_TEXT ? PAUSE_MS : VOTES_PAUSE_MS);
});

function markStaleVotes() {
  find(document, "#studio-votes").toggleAttribute("data-stale", drafts.current.text !== shown.votedText);
}

const redrawVotes = oneAtATime(async () => {
  const { text } = drafts.current;
  if (text === shown.votedText) return;
  const answer = await view.server.votes({ text }, null);
  if (!answer) return next(redraw, RETRY_MS);
  view.set({ votes: answer.html });
  shown.votedText = text;
  markStaleVotes();
});

const redrawOutputs = oneAtATime(async () => {
  const sent = request();
  const { model } = drafts.current;
  const answer = await withKitFiles(() => view.server.outputs(sent, null));
  if (!answer) return next(redraw, RETRY_MS);
  if (model === drafts.current.model) showOutputs(view, answer, sent.text);
});
