// The poster, its downloads and the exports.

import { update } from "../gradio_bridge.js";
import { fetchFile } from "../services/kit_files.js";
import { saveFile } from "../widgets/dom.js";
import { showColours } from "./kit.js";
import { showParts } from "./parts.js";

/** @typedef {import("../gradio_bridge.js").View} View */

const PATIENCE_MS = 400;
const NO_POSTER = '<div class="stage"><p class="empty">Your poster will appear here.</p></div>';
const MAKING = '<p class="hint" role="status">Making the file…</p>';
const NO_ANSWER = "the server sent no file. Check your connection, and try again.";

/** @type {Set<string>} The formats of the downloads under way. */
const beingMade = new Set();
/** @type {Record<string, string>} By format, what to say once it is downloaded. */
let advice = {};
let hasStatus = false;

/**
 * With no poster in the answer, there is nothing to download, and its `html` says why.
 * @param {View} view
 * @param {Record<string, any>} answer
 * @param {string} text The one that was sent.
 */
export function showOutputs(view, answer, text) {
  advice = answer.advice ?? {};
  const button = update({ interactive: Boolean(answer.finished) });
  /** @type {{exports: string[], downloads: string[]}} */
  const { exports, downloads } = view.settings;
  view.set({
    poster: answer.poster ?? answer.html ?? NO_POSTER,
    ...Object.fromEntries(downloads.map((format) => [`download-${format}`, button])),
    ...Object.fromEntries(exports.map((format) => [`export-${format}`, answer.exports?.[format] ?? ""])),
  });
  showColours(answer.colours ?? {});
  showParts(answer.parts ?? "", text);
}

/**
 * A large poster takes many seconds. Pressing its button again meanwhile orders no second one.
 * @param {View} view
 * @param {object} draft
 * @param {string} format
 */
export async function savePoster(view, draft, format) {
  if (beingMade.has(format)) return;
  beingMade.add(format);
  const slow = setTimeout(setStatus, PATIENCE_MS, view, MAKING);
  const answer = await fetchFile(draft, format).finally(() => {
    clearTimeout(slow);
    beingMade.delete(format);
  });
  if (!answer?.blob) return setStatus(view, failure(answer?.problem ?? NO_ANSWER));
  setStatus(view, beingMade.size ? MAKING : (advice[format] ?? ""));
  saveFile(answer.blob, `poster.${format}`);
}

/** @param {string} reason */
function failure(reason) {
  const notice = { className: "notice problem", role: "alert", textContent: `The download failed: ${reason}` };
  return Object.assign(document.createElement("p"), notice).outerHTML;
}

/** @param {View} view What was said of one draft's download does not hold for the next. */
export function clearDownloadStatus(view) {
  if (hasStatus && !beingMade.size) setStatus(view, "");
}

/**
 * @param {View} view
 * @param {string} markup
 */
function setStatus(view, markup) {
  hasStatus = Boolean(markup);
  view.set({ "download-status": markup });
}
