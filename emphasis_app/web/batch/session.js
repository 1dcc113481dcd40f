// The review that the Batch tab's three views share, and its requests to the server.

import { inDatabase, settled } from "../services/database.js";
import { studioDrafts } from "../services/drafts.js";
import { withKitFiles } from "../services/kit_files.js";
import { LASTING, OF_THIS_TAB } from "../services/visit.js";
import { PREFIX, Review } from "./review.js";

/** @typedef {import("../gradio_bridge.js").Answer} Answer */

const NEW_LINE = 10;
const DATABASE = { name: "emphasis-batch", store: "files", keyPath: "key" };
/** @type {import("./review.js").Surroundings["blobs"]} */
const blobs = {
  get: async (key) => (await inDatabase(DATABASE, (store) => settled(store.get(key))))?.blob,
  put: (key, blob) => inDatabase(DATABASE, (store) => settled(store.put({ key, blob }))),
  remove: (key) => inDatabase(DATABASE, (store) => settled(store.delete(key))),
};

/** @type {(review: Review) => void} */
let announceStart;
/** @type {Promise<Review>} */
export const started = new Promise((resolve) => (announceStart = resolve));

/** @param {{defaults: object, models: Record<string, string>, upload_route: string}} settings */
export async function start({ defaults, models, upload_route }) {
  await studioDrafts.opened;
  const upload = (/** @type {string} */ name, /** @type {Blob} */ blob) => sendFile(upload_route, name, blob);
  const review = new Review({ lasting: LASTING, session: OF_THIS_TAB, blobs, upload, defaults, models });
  addEventListener("storage", ({ key }) => key === PREFIX + review.key && review.announce());
  studioDrafts.onChange(() => review.announce());
  announceStart(review);
  return review;
}

/**
 * All that the server is told. The kit is Studio's, and so are the look and the shape until they are set here.
 * @param {Review} review
 * @returns {Record<string, any>}
 */
export function formOf(review) {
  const studio = studioDrafts.current;
  const { look = studio.look, shape = studio.shape, size = studio.size, ...settings } = review.settings;
  return { ...settings, pins: review.pins, design: { look, shape, size, kit: studio.kit } };
}

/**
 * The answer is undefined when the server cannot be reached, or the request is aborted.
 * @param {Review} review
 * @param {string} route
 * @param {object} form
 * @param {AbortSignal} signal
 * @param {(markup: string) => void} [onProgress]
 */
export function ask(review, route, form, signal, onProgress) {
  return review.withUpload((upload) =>
    withKitFiles(async () => {
      try {
        const body = JSON.stringify({ ...form, upload });
        const response = await fetch(new URL(route, location.href), { method: "POST", body, signal });
        const isJson = response.headers.get("Content-Type") === "application/json";
        const answer = await (isJson ? response.json() : readSteps(response, onProgress));
        return answer?.error ? { problem: answer.error } : answer;
      } catch {
        return undefined;
      }
    }),
  );
}

/**
 * Lines of JSON tell the progress. The file follows the last, and is taken only if all of it arrives.
 * @param {Response} response
 * @param {(markup: string) => void} [onProgress]
 * @returns {Promise<Answer>}
 */
async function readSteps(response, onProgress) {
  const reader = /** @type {ReadableStream<Uint8Array<ArrayBuffer>>} */ (response.body).getReader();
  /** @type {Answer} */
  let last;
  /** @type {BlobPart[]} */
  let parts = [];
  for (let { value } = await reader.read(); value; { value } = await reader.read()) {
    while (!last && value.includes(NEW_LINE)) {
      const end = value.indexOf(NEW_LINE);
      const step = JSON.parse(await new Blob([...parts, value.subarray(0, end)]).text());
      [parts, value] = [[], value.subarray(end + 1)];
      if (step.progress) onProgress?.(step.progress);
      else last = step;
    }
    parts.push(value);
  }
  const blob = new Blob(parts, { type: "application/octet-stream" });
  return last?.problem ? last : last?.size === blob.size ? { ...last, blob } : undefined;
}

/** @type {(route: string, name: string, blob: Blob) => Promise<Answer>} */
async function sendFile(route, name, blob) {
  const body = new FormData();
  body.append("files", blob, name);
  try {
    const response = await fetch(new URL(route, location.href), { method: "POST", body });
    if ([502, 503, 504].includes(response.status)) return undefined; // A proxy has lost the server.
    if (response.ok) return { upload: (await response.json())[0] };
    if (response.status === 429) return { problem: await response.text() };
    const refusal = await response.json().catch(() => ({}));
    return { problem: refusal.error ?? `The server refused ${name}, with status ${response.status}. Try again, or rename it.` };
  } catch {
    return undefined;
  }
}

/**
 * Markup for a refusal, whose words stay text.
 * @param {string} problem
 */
export function problemMarkup(problem) {
  const text = problem.replace(/[&<>"'`${}@\\]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return `<p class="notice problem" role="alert">${text}</p>`;
}
