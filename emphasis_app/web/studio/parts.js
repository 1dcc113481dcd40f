// The form that makes a poster's lines its headline, small print or author. parts.py draws the rows.

import { studioDrafts as drafts } from "../services/drafts.js";
import { placementsOf } from "../services/pinned.js";
import { find, findAll, redrawKeepingFocus, targetOf } from "../widgets/dom.js";
import { asToolbars } from "../widgets/toolbar.js";
import { withPlacement, withoutPlacements } from "./placements.js";

/** @type {HTMLElement | undefined} */
let form;
let shown = { markup: "", text: "" };

/** @param {import("../gradio_bridge.js").View} view */
export function mount({ element }) {
  form = element;
  element.addEventListener("click", onClick);
  document.addEventListener("click", (event) => {
    if (!targetOf(event, "#poster img")) return;
    find(element, "details").toggleAttribute("open", true);
    element.scrollIntoView({ block: "nearest" });
  });
  asToolbars(element);
  draw();
}

/**
 * @param {string} markup
 * @param {string} text The one that it was made for.
 */
export function showParts(markup, text) {
  const isChanged = markup !== shown.markup;
  shown = { markup, text };
  if (isChanged) draw();
  if (form) markPlaced(form);
}

function draw() {
  if (!form) return;
  redrawKeepingFocus(find(form, ".rows"), shown.markup);
  markPlaced(form);
}

/** @param {HTMLElement} element */
function markPlaced(element) {
  const placements = placementsOf(drafts.current);
  find(element, "[data-reset]").hidden = !placements.length;
  for (const row of findAll(element, "[role=toolbar]")) {
    row.toggleAttribute("data-placed", withoutPlacements(placements, rangeOf(row)).length < placements.length);
  }
}

/** @param {HTMLElement} row */
const rangeOf = ({ dataset }) => ({ from: Number(dataset.from), to: Number(dataset.to) });

/** @param {MouseEvent} event */
function onClick(event) {
  const [button, row] = [targetOf(event, "button"), targetOf(event, "[role=toolbar]")];
  if (button?.hasAttribute("data-reset")) drafts.replace({ placements: [] });
  if (!button || !row || shown.text !== drafts.current.text) return;
  const [first, ...later] = findAll(row, "[data-start]");
  const closing = later.find((word) => word.ariaPressed === "true");
  for (const word of later) word.ariaPressed = word === button && word !== closing ? "true" : null;
  const { part } = button.dataset;
  if (!part) return;
  const [placements, range] = [placementsOf(drafts.current), rangeOf(row)];
  const isFreed = !closing && button.ariaPressed === "true" && row.hasAttribute("data-placed");
  const start = Number((closing ?? first).dataset.start);
  drafts.edit({ placements: isFreed ? withoutPlacements(placements, range) : withPlacement(placements, shown.text, { from: start, to: range.to }, part) });
}
