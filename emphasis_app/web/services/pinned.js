// Which of a draft's pins and placements count. A pin waits, unseen, while its word is being retyped.

/** @typedef {{start: number, word: string, on: boolean, taken?: boolean}} Pin As in studio/draft.py. */
/** @typedef {{start: number, part: string, line: boolean}} Placement `PlacedWords` there. */

const PARTS = ["headline", "small_print", "author"];
// Only letters with a case, since a script such as Chinese has no gap between its words.
const WITHIN_A_WORD = /^[\p{Cased}\p{N}]{2}$/u;

/** @param {any} pin From a link, which can bring anything. */
export const isPin = (pin) => Number.isInteger(pin?.start) && typeof pin.word === "string" && typeof pin.on === "boolean";

/** @type {(draft: import("./history.js").Draft) => Placement[]} */
export const placementsOf = ({ text, placements = [] }) =>
  placements.filter((/** @type {any} */ each) => Number.isInteger(each?.start) && text[each.start] && PARTS.includes(each.part));

/** @type {(first: string, second: string) => boolean} */
export const isSameWord = (first, second) => first.toUpperCase() === second.toUpperCase();

/**
 * The pins whose word stands at its place in the text.
 * @param {import("./history.js").Draft} draft
 * @returns {Pin[]}
 */
export function pinsInText({ text, pins = [] }) {
  const splitsAWord = (/** @type {number} */ at) => WITHIN_A_WORD.test(text.charAt(at - 1) + text.charAt(at));
  return pins.filter(isPin).filter((/** @type {Pin} */ { start, word }) => {
    const end = start + word.length;
    return isSameWord(text.slice(start, end), word) && !splitsAWord(start) && !splitsAWord(end);
  });
}
