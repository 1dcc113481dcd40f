// The latest drafts of all tabs. Each has a key of its own, so no two browser tabs write the same one.

/**
 * @typedef {{text: string} & Record<string, any>} Draft
 * @typedef {{id: string, tab: string, time: number, draft: Draft}} Entry
 */

export const MOST_DRAFTS = 100;
const PREFIX = "emphasis-history:";
// Earlier releases kept one draft, Studio's, under this key.
const ONLY_DRAFT = "emphasis-studio-draft";

export class DraftHistory {
  #storage;
  #lastTime = 0;

  /** @param {import("./storage.js").SafeStorage} storage */
  constructor(storage) {
    this.#storage = storage;
  }

  /** @returns {Entry[]} Newest first. */
  entries() {
    const keys = this.#storage.keys().filter((key) => key.startsWith(PREFIX));
    const earlier = { id: "", tab: "studio", time: 0, draft: this.#storage.get(ONLY_DRAFT) };
    return [...keys.map((key) => this.#storage.get(key)), earlier]
      .filter((entry) => typeof entry?.draft?.text === "string")
      .sort((first, second) => second.time - first.time);
  }

  /**
   * @param {string} id
   * @returns {Draft | undefined}
   */
  draftOf(id) {
    return this.#storage.get(PREFIX + id)?.draft;
  }

  /**
   * @param {string} id
   * @param {string} tab
   * @param {Draft} draft
   */
  save(id, tab, draft) {
    const others = this.draftOf(id) ? [] : this.entries();
    // It is the newest, even if the clock has been put back.
    this.#lastTime = Math.max(Date.now(), this.#lastTime + 1, (others[0]?.time ?? 0) + 1);
    this.#storage.set(PREFIX + id, { id, tab, time: this.#lastTime, draft });
    for (const old of others.slice(MOST_DRAFTS - 1)) this.remove(old.id);
  }

  /** @param {string} id */
  remove(id) {
    this.#storage.remove(id ? PREFIX + id : ONLY_DRAFT);
  }
}
