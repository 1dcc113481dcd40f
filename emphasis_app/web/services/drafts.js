// The page's two drafts, which share one history.

import { DraftStore } from "./draft_store.js";
import { DraftHistory } from "./history.js";
import { draftOfLink } from "./links.js";
import { ARRIVAL, LASTING, OF_THIS_TAB } from "./visit.js";

export const draftHistory = new DraftHistory(LASTING);
export const studioDrafts = new DraftStore("studio", draftHistory, OF_THIS_TAB);
export const compareDrafts = new DraftStore("compare", draftHistory, OF_THIS_TAB);
/** @type {import("./history.js").Draft[]} A draft that another tab has sent to Compare, until Compare has opened. */
export const sentToCompare = [];

/**
 * Opens a tab's draft, and keeps the controls that bear its fields' names in step with it.
 * @param {DraftStore} drafts
 * @param {import("../gradio_bridge.js").View} view
 * @param {(name: string, value: any) => object} changesOf What a control's new value changes.
 */
export function openWithControls(drafts, view, changesOf = (name, value) => ({ [name]: value })) {
  let isFromControl = false;
  drafts.open(view.settings.fields, draftOfLink(ARRIVAL, drafts.tab, view.settings.fields));
  view.set(drafts.current);
  view.onChange((name, value) => {
    if (value === null || value === drafts.current[name]) return;
    isFromControl = true;
    drafts.edit(changesOf(name, value));
    isFromControl = false;
  });
  drafts.onChange((before) => {
    const changed = Object.entries(drafts.current).filter(([name, value]) => value !== before[name]);
    if (!isFromControl) view.set(Object.fromEntries(changed));
  });
}
