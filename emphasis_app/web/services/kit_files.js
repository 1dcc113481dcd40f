// The files of a kit. A draft names each by its digest, under which it lies in IndexedDB.

import { inDatabase, settled } from "./database.js";
import { draftHistory, studioDrafts } from "./drafts.js";

/**
 * @typedef {{digest: string, name: string, blob: Blob, preview?: Blob}} KitFile
 * @typedef {import("../gradio_bridge.js").Answer} Answer
 */

const DATABASE = { name: "emphasis-studio", store: "kit", keyPath: "digest" };
/** @type {Map<string, KitFile | undefined>} All there is, where the browser refuses storage. */
const files = new Map();
/** @type {(server: import("../gradio_bridge.js").View["server"]) => void} */
export let useServer;
/** @type {Promise<import("../gradio_bridge.js").View["server"]>} */
const kitServer = new Promise((resolve) => (useServer = resolve));

/** @param {string} address A `data:` address. */
export const toBlob = async (address) => (await fetch(address)).blob();

/**
 * @param {string} key The file's place in a kit, or "kit" for a whole one.
 * @param {{name: string, blob: Blob}} file
 * @returns {Promise<Answer>}
 */
export const sendFile = (key, { name, blob }) => post(`kit-file?${new URLSearchParams({ key, name })}`, blob);

/**
 * The answer holds the file as `blob`, or says why there is none.
 * @param {object} draft
 * @param {string} format A poster's, or "toml" for its kit.
 */
export const fetchFile = (draft, format) => withKitFiles(() => post("download", JSON.stringify([draft, format])));

/** @type {(route: string, body: BodyInit) => Promise<Answer>} */
async function post(route, body) {
  try {
    const response = await fetch(new URL(route, location.href), { method: "POST", body });
    if (response.headers.get("Content-Type") !== "application/json") return response.ok ? { blob: await response.blob() } : undefined;
    const answer = await response.json();
    return answer.error ? { problem: answer.error } : answer;
  } catch {
    return undefined;
  }
}

/**
 * Calls the server, and once more after sending any file of Studio's kit that it has forgotten.
 * @param {() => Promise<Answer>} call
 */
export async function withKitFiles(call = async () => (await kitServer).missing(studioDrafts.current.kit, null)) {
  const answer = await call();
  if (!answer?.missing) return answer;
  for (const key of answer.missing) {
    const file = await recall(studioDrafts.current.kit.files[key]);
    if (file) await sendFile(key, file);
  }
  return call();
}

/**
 * A file stays for as long as a draft in the history names it, and for a day in any case.
 * @param {KitFile} file
 */
export async function keep(file) {
  files.set(file.digest, file);
  const drafts = [studioDrafts.current, ...draftHistory.entries().map((entry) => entry.draft)];
  const named = drafts.flatMap((draft) => Object.values(draft.kit?.files ?? {}));
  await inDatabase(DATABASE, async (store) => {
    store.put({ ...file, time: Date.now() });
    for (const { digest, time } of await settled(store.getAll())) {
      if (!named.includes(digest) && Date.now() - time > 86_400_000) store.delete(digest);
    }
  });
}

/** @param {string} digest */
export async function recall(digest) {
  if (!files.get(digest)) files.set(digest, await inDatabase(DATABASE, (store) => settled(store.get(digest))));
  return files.get(digest);
}
