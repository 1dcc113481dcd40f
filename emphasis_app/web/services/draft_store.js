// What a visitor is working on in one tab of the page. Nothing here destroys work: a small edit
// updates the draft's own entry in the history, and before any other the draft is kept as it stands.

import { difference } from "./difference.js";
import { losesWords, replacedSentences } from "./rewriting.js";

/** @typedef {import("./history.js").Draft} Draft */

/**
 * @typedef {object} Fields As the server defines them.
 * @property {Draft} defaults
 * @property {string[]} ofText Lists of marks on one text, such as its pins, which go with it.
 * @property {string[]} unshared The visitor's own belongings, such as the kit, which a link leaves out.
 */

/** @type {(first: unknown, second: unknown) => boolean} */
export const isSame = (first, second) => JSON.stringify(first) === JSON.stringify(second);

export class DraftStore {
  /** @type {Draft} */
  current = { text: "" };
  /** @type {Fields} */
  fields = { defaults: this.current, ofText: [], unshared: [] };
  /** Whether it came from a link, or from before a reload. */
  wasResumed = false;
  /** @type {((before: Draft) => void)[]} */
  #listeners = [];
  #announceOpen = () => {};
  /** @type {Promise<void>} */
  opened = new Promise((resolve) => (this.#announceOpen = resolve));
  /** @type {string | undefined} Its entry in the history. An untouched example has none. */
  #id;
  /** @type {Draft | undefined} As it was before the deletions that are under way. */
  #undeleted;
  /** @type {Map<string, object>} The marks of texts that were typed over, for when that is undone. */
  #marksByText = new Map();
  #history;
  #session;

  /**
   * @param {string} tab
   * @param {import("./history.js").DraftHistory} history
   * @param {import("./storage.js").SafeStorage} session
   */
  constructor(tab, history, session) {
    this.tab = tab;
    this.#history = history;
    this.#session = session;
  }

  /**
   * Carries on from this browser tab's draft, or else from the latest one. It writes nothing,
   * unless a link brings a draft.
   * @param {Fields} fields
   * @param {Partial<Draft> | null} linked
   */
  open(fields, linked = null) {
    const own = this.#session.get(this.#key);
    const latest = this.#history.entries().find((entry) => entry.tab === this.tab);
    this.fields = fields;
    this.current = this.#known(own ?? latest?.draft ?? {});
    this.#id = own && this.#session.get(`${this.#key}-id`);
    this.wasResumed = Boolean(own || linked);
    if (linked) {
      if (own && !this.#id) this.#keep(this.current);
      this.replace(linked);
    }
    this.#announceOpen();
  }

  /** @param {(before: Draft) => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /**
   * A step that changes the draft in place, unless it takes away words or their marks.
   * @param {Partial<Draft>} changes
   */
  edit(changes) {
    const { text = this.current.text } = changes;
    if (text !== this.current.text) return this.#retype({ ...changes, text });
    if (this.fields.ofText.some((name) => name in changes)) this.#marksByText.clear();
    this.#change(changes, this.#ownId());
  }

  /**
   * The draft as it stands stays in the history.
   * @param {Partial<Draft>} changes
   */
  replace(changes) {
    this.#leave();
    this.#change(changes, newId());
  }

  /**
   * The same, for a text that is nobody's work yet, such as an example. It enters the history only
   * when it is edited, so that looking through examples pushes nothing out.
   * @param {Draft} source Gives the text, and what belongs to it.
   * @param {Partial<Draft>} settings
   */
  borrow(source, settings = {}) {
    this.#leave();
    this.#change({ ...settings, ...this.textOf(source) }, undefined);
  }

  /**
   * It adds no entry, so that looking through the history pushes nothing out. A draft without a kit
   * takes on the present one. Of another tab's draft, only the text fits.
   * @param {import("./history.js").Entry} entry
   */
  bringBack({ tab, draft }) {
    const brought = tab === this.tab ? this.#known(draft) : { ...this.current, ...this.textOf({ text: draft.text }) };
    const lacking = this.fields.unshared.filter((name) => !this.#holds(brought, name));
    const after = { ...brought, ...Object.fromEntries(lacking.map((name) => [name, this.current[name]])) };
    this.#leave();
    this.#forget(brought);
    this.#keep(after);
    this.#change(after, newId(), { isInHistory: true });
  }

  /** @param {Draft} source */
  textOf(source) {
    const { defaults, ofText } = this.fields;
    return Object.fromEntries(["text", ...ofText].map((name) => [name, source[name] ?? defaults[name]]));
  }

  /** The other drafts that hold anything, newest first and each once. */
  earlier() {
    const seen = new Set([JSON.stringify(this.current)]);
    return this.#entries().filter(({ draft }) => {
      const json = JSON.stringify(draft);
      return this.#holdsWork(draft) && !seen.has(json) && seen.add(json);
    });
  }

  get #key() {
    return `emphasis-${this.tab}-draft`;
  }

  /**
   * Deletions that follow one another are judged together, since each key takes only one letter.
   * @param {Draft} changes
   */
  #retype(changes) {
    const [before, { text }] = [this.current, changes];
    const { start, newEnd } = difference(before.text, text);
    const isDeletion = start === newEnd;
    const whole = (isDeletion && this.#undeleted) || before;
    const dropsMarks = this.fields.ofText.some((name) => changes[name]?.length < before[name].length);
    if (dropsMarks || losesWords(whole.text, text) || replacedSentences(before.text, text)) {
      if (this.#id) this.#keep(whole);
      this.#marksByText.set(whole.text, this.textOf(whole));
    }
    this.#change({ ...changes, ...this.#marksByText.get(text) }, this.#ownId());
    this.#undeleted = isDeletion ? whole : undefined;
  }

  /** A duplicated browser tab shares the entry, until one of the two has changed it. */
  #ownId() {
    return this.#id && isSame(this.#history.draftOf(this.#id), this.current) ? this.#id : newId();
  }

  #leave() {
    if (this.#id) this.#keep(this.current);
    this.#marksByText.clear();
  }

  /** @param {Draft} draft It becomes the newest entry, and one that no browser tab edits. */
  #keep(draft) {
    this.#forget(draft);
    if (this.#holdsWork(draft)) this.#history.save(newId(), this.tab, draft);
  }

  /** @param {Draft} draft */
  #forget(draft) {
    for (const entry of this.#entries()) if (isSame(entry.draft, draft)) this.#history.remove(entry.id);
  }

  /**
   * @param {Partial<Draft>} changes
   * @param {string | undefined} id
   */
  #change(changes, id, { isInHistory = false } = {}) {
    const before = this.current;
    const after = { ...before, ...changes };
    if (isSame(before, after)) return;
    this.current = after;
    this.#id = id;
    this.#undeleted = undefined;
    if (id && !isInHistory) this.#history.save(id, this.tab, after);
    this.#session.set(this.#key, after);
    this.#session.set(`${this.#key}-id`, id ?? null);
    for (const listener of this.#listeners) listener(before);
  }

  #entries() {
    return this.#history.entries().map((entry) => (entry.tab === this.tab ? { ...entry, draft: this.#known(entry.draft) } : entry));
  }

  /** @param {Draft} draft */
  #holdsWork(draft) {
    return Boolean(draft.text.trim()) || this.fields.unshared.some((name) => this.#holds(draft, name));
  }

  /**
   * @param {Draft} draft
   * @param {string} name
   */
  #holds(draft, name) {
    return name in draft && !isSame(draft[name], this.fields.defaults[name]);
  }

  /**
   * Exactly today's fields, whichever release stored it.
   * @param {Partial<Draft>} stored
   */
  #known(stored) {
    const pairs = Object.entries(this.fields.defaults).map(([name, value]) => [name, stored[name] ?? value]);
    return /** @type {Draft} */ (Object.fromEntries(pairs));
  }
}

const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
