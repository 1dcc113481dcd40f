// A browser's storage, and browser tabs that share it, with no browser.

import { DraftStore } from "../../../../emphasis_app/web/services/draft_store.js";
import { DraftHistory } from "../../../../emphasis_app/web/services/history.js";
import { safeStorage } from "../../../../emphasis_app/web/services/storage.js";

export const EXAMPLES = ["The quiet work speaks the loudest.", "Fresh bread, strong coffee, no hurry."];
export const FIELDS = {
  defaults: { text: EXAMPLES[0], model: "fast", count: 3, look: "editorial", pins: [], placements: [], kit: { colours: {}, files: {} } },
  ofText: ["pins", "placements"],
  unshared: ["kit"],
};

/** Like the real one, it has its items as its own properties. */
export class FakeStorage {
  getItem(key) {
    return Object.hasOwn(this, key) ? this[key] : null;
  }
  setItem(key, value) {
    this[key] = value;
  }
  removeItem(key) {
    delete this[key];
  }
}

export class Browser {
  local = new FakeStorage();

  /** Give an earlier tab's `session` to reload that tab. */
  open({ session = new FakeStorage(), linked = null, tab = "studio", fields = FIELDS } = {}) {
    const history = new DraftHistory(safeStorage(() => this.local));
    const drafts = new DraftStore(tab, history, safeStorage(() => session));
    drafts.open(fields, linked);
    return Object.assign(drafts, { session });
  }
}

export const earlierTexts = (drafts) => drafts.earlier().map(({ draft }) => draft.text);

export function type(drafts, text) {
  for (const character of text) drafts.edit({ text: drafts.current.text + character });
}

export function write(drafts, text) {
  drafts.edit({ text: "" });
  type(drafts, text);
}
