import { update } from "../gradio_bridge.js";
import { saveFile } from "../widgets/dom.js";

/** @param {boolean} active */
export const poll = (active) => update({ active });

/** @type {(password: string, run: string) => [string, string | null]} */
export const confirmDeletion = (password, run) => [password, confirm(`Delete ${run} and its model?`) ? run : null];

/** @param {{url: string, orig_name: string} | null} file */
export function save(file) {
  if (file) saveFile(file.url, file.orig_name);
  return null;
}
