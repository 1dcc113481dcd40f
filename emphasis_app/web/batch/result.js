// Keeps the file on offer true to the preview. Only the browser knows the order of a visitor's
// changes and the server's answers, so that is decided here.

import { update } from "../gradio_bridge.js";
import { studioDrafts } from "../services/drafts.js";
import { withKitFiles } from "../services/kit_files.js";
import { find } from "../widgets/dom.js";

const DESIGNED = [".zip", ".pdf", ".ass"];
const TRANSCRIPT = /\.json$/i;

/** What the last run was started with, and whether any choice has changed since. */
let run = { path: "", design: "", isStale: false };

/** Each of these is for the result and for the words above it. */
const withdrawn = () => [update({ value: null, visible: false }), ""];
const unchanged = () => [update(), update()];

/** @param {string[]} fields Those of Studio's draft that make up a design. */
const currentDesign = (fields) =>
  JSON.stringify(Object.fromEntries(fields.map((name) => [name, studioDrafts.current[name]])));

/**
 * Puts Studio's design in the place of a run's first input, for posters and captions.
 * @param {string[]} fields
 * @param {number} count How many inputs the run has. Gradio passes its outputs after them.
 * @param {...any} inputs
 */
export async function begin(fields, count, ...inputs) {
  run = { path: inputs.slice(0, count).find((input) => input?.path)?.path, design: "", isStale: false };
  await withKitFiles();
  run.design = currentDesign(fields);
  return [run.design, ...inputs.slice(1, count)];
}

export function withdraw() {
  run.isStale = true;
  return withdrawn();
}

/**
 * A design changes on another tab, so it is checked on the way back.
 * @param {string[]} fields
 * @param {string} extension
 */
export function checkDesign(fields, extension) {
  const hasDesign = DESIGNED.includes(extension) || TRANSCRIPT.test(run.path);
  return hasDesign && run.design !== currentDesign(fields) ? withdraw() : unchanged();
}

/**
 * A file that was made while the choices changed is made again, with the new ones.
 * @param {object | null} result
 * @param {{path: string} | null} upload
 */
export function finish(result, upload) {
  if (!run.isStale || !result) return unchanged();
  if (upload?.path === run.path) setTimeout(() => find(document, "#batch-start").click());
  return withdrawn();
}
