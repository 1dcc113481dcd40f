// The words for each row of "Earlier drafts". No two rows read alike.

import { difference } from "../services/difference.js";
import { isSame } from "../services/draft_store.js";
import { pinsInText, placementsOf } from "../services/pinned.js";

/** @typedef {import("../services/history.js").Entry} Entry */

const EXCERPT = 120;
// A phone shows little more of a row than this.
const SURELY_SHOWN = 24;
const FIRST_WORD = /^\S{1,12}/u;
const PINS_NAMED = 4;

/**
 * @param {Entry[]} entries
 * @returns {{excerpt: string, about: string}[]}
 */
export function draftRows(entries) {
  const texts = entries.map(({ draft }) => draft.text.trim().replace(/\s+/g, " "));
  /** @type {string[]} */
  const said = [];
  return entries.map((entry, index) => {
    const twins = entries.filter(({ tab }, other) => tab === entry.tab && texts[other] === texts[index]);
    const excerpt = excerptOf(texts[index], texts);
    const parts = [...origin(entry), ...belongings(entry.draft), ...differingSettings(entry, twins)];
    const reading = JSON.stringify([excerpt, parts]);
    said.push(reading);
    const count = said.filter((each) => each === reading).length;
    return { excerpt, about: [...parts, ...(count > 1 ? [`version ${count}`] : [])].join(" · ") };
  });
}

/**
 * Where another text starts in the same way, it skips to the word at which the two part.
 * @param {string} text
 * @param {string[]} texts
 */
function excerptOf(text, texts) {
  const shared = texts.map((other) => (other === text ? 0 : difference(text, other, other.length).start));
  const parting = Math.max(...shared);
  const word = text.lastIndexOf(" ", parting - 1) + 1;
  const from = parting - word < SURELY_SHOWN ? word : parting - 1;
  const shown = parting > SURELY_SHOWN ? `${text.match(FIRST_WORD)} … ${text.slice(from)}` : text;
  return shown.slice(0, EXCERPT) || "No text";
}

/** @param {Entry} entry */
function origin({ tab, time }) {
  const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return [...(time ? [when] : []), ...(tab === "compare" ? ["in Compare"] : [])];
}

/** @param {Entry["draft"]} draft */
function belongings(draft) {
  const kit = [...Object.keys(draft.kit?.files ?? {}), ...Object.values(draft.kit?.colours ?? {})];
  const pins = pinsInText(draft).map(({ word, on }) => (on ? word : `${word} (off)`));
  const named = pins.length > PINS_NAMED ? [...pins.slice(0, PINS_NAMED), `${pins.length - PINS_NAMED} more`] : pins;
  const placed = placementsOf(draft).map(({ start, part }) => `${listed([part])}: ${draft.text.slice(start).trim().match(FIRST_WORD)}…`);
  return [...(kit.length ? [`kit: ${listed(kit)}`] : []), ...(pins.length ? [`pins: ${named.join(", ")}`] : []), ...placed];
}

/**
 * @param {Entry} entry
 * @param {Entry[]} twins Those with the same text.
 */
function differingSettings({ draft }, twins) {
  return Object.entries(draft)
    .filter(([name]) => !["text", "pins", "placements", "kit"].includes(name))
    .filter(([name, value]) => twins.some((twin) => !isSame(twin.draft[name], value)))
    .map(([name, value]) => `${name}: ${listed([value].flat()) || "none"}`);
}

const listed = (/** @type {unknown[]} */ values) => values.join(", ").replaceAll("_", " ");
