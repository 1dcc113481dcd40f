// What a control's new value changes in Studio's draft, besides its own field.

import { isPin, placementsOf } from "../services/pinned.js";
import { movePins, withoutAlternative } from "./pins.js";
import { movePlacements } from "./placements.js";

// An alternative is stored as its differences from the suggestion, so it ends when that changes.
const OF_THE_SUGGESTION = ["mode", "count", "percent", "model"];

/**
 * @param {import("../services/history.js").Draft} draft
 * @param {string} name
 * @param {any} value
 * @param {number | null} caret
 */
export function changesOf(draft, name, value, caret = null) {
  const pins = draft.pins.filter(isPin);
  if (name === "text") {
    const placements = movePlacements(placementsOf(draft), draft.text, value, caret);
    return { text: value, pins: movePins(pins, draft.text, value, caret), placements };
  }
  return OF_THE_SUGGESTION.includes(name) ? { [name]: value, pins: withoutAlternative(pins) } : { [name]: value };
}
