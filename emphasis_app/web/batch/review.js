// A file under review. The browser keeps the file, its settings and its pins, each under a digest of
// the file's bytes. So they outlast a reload and the server, and return when the file is chosen again.

/**
 * @typedef {import("../gradio_bridge.js").Answer} Answer
 * @typedef {Record<string, boolean>} Pins On or off, by "text:word", both as indices.
 *
 * @typedef {object} Kept What is stored about one file.
 * @property {string} name
 * @property {number} time When it was last chosen.
 * @property {Record<string, any>} settings
 * @property {Record<string, Pins>} pins For each way of reading the file, since each has its own texts.
 * @property {Record<string, Pins>} cleared The same, for an undo.
 *
 * @typedef {object} Surroundings
 * @property {import("../services/storage.js").SafeStorage} lasting
 * @property {import("../services/storage.js").SafeStorage} session
 * @property {{get: (key: string) => Promise<Blob | undefined>, put: (key: string, blob: Blob) => unknown, remove: (key: string) => unknown}} blobs
 * @property {(name: string, blob: Blob) => Promise<Answer>} upload The answer has `upload`, or a `problem`.
 * @property {Record<string, any>} defaults
 * @property {Record<string, string>} models The usual one for each extension.
 */

export const PREFIX = "emphasis-batch:";
const OPEN = "emphasis-batch-open";
const NO_FILE = "";
const FILES_KEPT = 5;
const READING = ["sheet", "header", "column", "separator"];
const OF_ONE_FILE = [...READING, "page", "output", "tracked"];

export class Review {
  /** The open file's digest. */
  key = NO_FILE;
  /** @type {Map<string, string>} The server's name for each file that it has been sent. */
  #uploads = new Map();
  /** @type {Blob | undefined} The open file, in case the browser has refused to store it. */
  #blob;
  /** @type {(() => void)[]} */
  #listeners = [];
  #around;

  /** @param {Surroundings} surroundings */
  constructor(surroundings) {
    this.#around = surroundings;
    const key = surroundings.session.get(OPEN) ?? surroundings.lasting.get(OPEN);
    this.key = this.#read(key).name ? key : NO_FILE;
    surroundings.session.set(OPEN, this.key);
  }

  get name() {
    return this.#read().name;
  }

  /** @returns {Record<string, any>} */
  get settings() {
    return { ...this.#around.defaults, page: 1, ...this.#read().settings };
  }

  /** It changes when the file gives other texts. */
  get reading() {
    const { settings } = this;
    return JSON.stringify(READING.map((name) => settings[name]));
  }

  get pins() {
    return this.#read().pins[this.reading] ?? {};
  }

  get clearedPins() {
    return this.#read().cleared[this.reading] ?? {};
  }

  /** @param {() => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** Also for a change that another browser tab has stored. */
  announce() {
    for (const listener of this.#listeners) listener();
  }

  /** @type {(name: string, bytes: ArrayBuffer) => void} */
  open(name, bytes) {
    const extension = String(name.split(".").at(-1)).toLowerCase();
    const key = `${digest(bytes)}.${extension}`;
    const kept = this.#read(key);
    const settings = kept.name ? kept.settings : this.#settingsForNew(extension);
    const time = Math.max(Date.now(), ...this.#all().map(([, each]) => each.time + 1));
    this.#around.lasting.set(PREFIX + key, { ...kept, name, time, settings });
    this.#blob = new Blob([bytes]);
    this.#around.blobs.put(key, this.#blob);
    this.#uploads.delete(key);
    this.#forgetOld();
    this.#show(key);
  }

  /** The browser lets go of the file, and keeps its pins. */
  close() {
    this.#around.blobs.remove(this.key);
    this.#around.lasting.set(PREFIX + NO_FILE, { settings: without(this.settings, OF_ONE_FILE) });
    this.#blob = undefined;
    this.#show(NO_FILE);
  }

  /** @param {Record<string, unknown>} changes */
  edit(changes) {
    const page = READING.some((name) => name in changes) ? { page: 1 } : {};
    this.#write({ settings: { ...this.#read().settings, ...changes, ...page } });
  }

  /** @type {(place: string, on: boolean | null) => void} Null frees the word. */
  pin(place, on) {
    const pins = on === null ? without(this.pins, [place]) : { ...this.pins, [place]: on };
    this.#setPins(pins, this.clearedPins);
  }

  clearPins() {
    this.#setPins({}, { ...this.clearedPins, ...this.pins });
  }

  restorePins() {
    this.#setPins({ ...this.clearedPins, ...this.pins }, {});
  }

  /**
   * Calls the server about the open file, which is sent first if the server lacks it.
   * @param {(upload: string) => Promise<Answer>} call
   * @returns {Promise<Answer>}
   */
  async withUpload(call) {
    const { key, name } = this;
    const held = this.#blob;
    const known = this.#uploads.get(key);
    const answer = known ? await call(known) : { needs_upload: true };
    if (!answer?.needs_upload) return answer;
    const blob = held ?? (await this.#around.blobs.get(key));
    if (!blob) return { problem: `This browser no longer has ${name}. Choose it again, and its pins come back.` };
    if (key === this.key) this.#blob = blob;
    const sent = await this.#around.upload(name, blob);
    if (!sent?.upload) return sent;
    this.#uploads.set(key, sent.upload);
    const second = await call(sent.upload);
    return second?.needs_upload ? undefined : second;
  }

  /**
   * A new file takes the settings that are showing, with its own kind's model unless another was chosen.
   * @param {string} extension
   */
  #settingsForNew(extension) {
    const { models } = this.#around;
    const settings = without(this.settings, this.key === NO_FILE ? [] : OF_ONE_FILE);
    const isUsual = Object.values(models).includes(settings.model);
    return { ...settings, model: (isUsual && models[extension]) || settings.model };
  }

  /** Only the latest files are kept, but pins are never forgotten. */
  #forgetOld() {
    for (const [key, { pins, cleared }] of this.#all().slice(FILES_KEPT)) {
      this.#around.blobs.remove(key);
      const places = [...Object.values(pins), ...Object.values(cleared)].flatMap(Object.keys);
      if (!places.length && Date.now() - this.#read(key).time > 86_400_000) this.#around.lasting.remove(PREFIX + key);
    }
  }

  /** @returns {[string, Kept][]} The latest first. */
  #all() {
    const keys = this.#around.lasting.keys().flatMap((key) => key.split(PREFIX)[1] || []);
    return keys.map((key) => /** @type {[string, Kept]} */ ([key, this.#read(key)])).sort((a, b) => b[1].time - a[1].time);
  }

  /** @type {(pins: Pins, cleared: Pins) => void} */
  #setPins(pins, cleared) {
    const [kept, { reading }] = [this.#read(), this];
    this.#write({ pins: { ...kept.pins, [reading]: pins }, cleared: { ...kept.cleared, [reading]: cleared } });
  }

  /**
   * It is read anew each time, so that two browser tabs never overwrite each other's pins.
   * @returns {Kept}
   */
  #read(key = this.key) {
    return { name: "", time: 0, settings: {}, pins: {}, cleared: {}, ...this.#around.lasting.get(PREFIX + key) };
  }

  /** @param {Partial<Kept>} changes */
  #write(changes) {
    this.#around.lasting.set(PREFIX + this.key, { ...this.#read(), ...changes });
    this.announce();
  }

  /** @param {string} key */
  #show(key) {
    this.key = key;
    for (const storage of [this.#around.session, this.#around.lasting]) storage.set(OPEN, key);
    this.announce();
  }
}

/** @type {(record: Record<string, any>, names: string[]) => Record<string, any>} */
const without = (record, names) => Object.fromEntries(Object.entries(record).filter(([name]) => !names.includes(name)));

/**
 * The length and two 32-bit hashes in the manner of FNV-1a. A page without HTTPS has no `crypto.subtle`.
 * @param {ArrayBuffer} buffer
 */
function digest(buffer) {
  const bytes = new Uint8Array(buffer);
  let [first, second] = [0x811c9dc5, 0x811c9dc5];
  for (let index = 0; index < bytes.length; index++) {
    first = Math.imul(first ^ bytes[index], 0x01000193);
    second = Math.imul(second ^ (second >>> 15) ^ bytes[index], 0x5bd1e995);
  }
  return [bytes.length, first >>> 0, second >>> 0].join("-");
}
