// What joins the tabs: the address names the open one, and Compare follows Studio's text.

import { mendKeyboard, update } from "./gradio_bridge.js";
import { compareDrafts, sentToCompare, studioDrafts } from "./services/drafts.js";
import { addressOfTab } from "./services/links.js";
import { ARRIVAL, OF_THIS_TAB } from "./services/visit.js";

// Where Studio's text is kept as it was when Compare last saw it.
const HANDED_OVER = "emphasis-handed-to-compare";
let openTab = "studio";
let opensOnCompare = ARRIVAL.get("tab") === "compare";

/** @param {string[]} tabs */
export function start(tabs) {
  mendKeyboard();
  if (openTab !== tabs[0]) return update(); // A quick visitor has gone elsewhere already.
  const tab = tabs.find((name) => name === ARRIVAL.get("tab")) ?? tabs[0];
  if (ARRIVAL.has("tab") || ARRIVAL.has("text")) history.replaceState(null, "", addressOfTab(location.href, tab));
  return tab === tabs[0] ? update() : update({ selected: tab });
}

/** @param {string} tab */
export function opened(tab) {
  if (tab === openTab) return; // The first tab is announced as the page loads, before or after `start`.
  openTab = tab;
  history.replaceState(history.state?.tab === tab ? history.state : null, "", addressOfTab(location.href, tab));
  if (tab === "compare") void followStudio();
}

export function compareStudiosText() {
  OF_THIS_TAB.remove(HANDED_OVER);
  document.documentElement.scrollIntoView(); // Unlike scrollTo, it also scrolls a page that frames ours.
  return update({ selected: "compare" });
}

// Compare keeps a text of its own until Studio's changes. It never changes Studio's.
async function followStudio() {
  await Promise.all([studioDrafts.opened, compareDrafts.opened]);
  const { text } = studioDrafts.current;
  const keepsItsOwn = text === OF_THIS_TAB.get(HANDED_OVER) || (opensOnCompare && compareDrafts.wasResumed);
  const sent = sentToCompare.splice(0).at(-1);
  if (sent) compareDrafts.borrow(sent, sent);
  else if (!keepsItsOwn) compareDrafts.borrow({ text });
  OF_THIS_TAB.set(HANDED_OVER, text);
  opensOnCompare = false;
}
