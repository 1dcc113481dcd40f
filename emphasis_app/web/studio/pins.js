// A pin is a word and the place where it starts. These functions move pins through edits.
// A pin whose word is not there, such as halfway through typing in front of it, just waits.

import { difference } from "../services/difference.js";
import { isSameWord } from "../services/pinned.js";
import { replacedSentences } from "../services/rewriting.js";

/** @typedef {import("../services/pinned.js").Pin} Pin */

const MOST_PINS = 1000;
const STARTS_A_WORD = /[^\s\p{P}]/u;

/**
 * A pin goes with its word, and with its sentence if that is replaced. An alternative goes as a whole.
 * @param {Pin[]} pins
 * @param {string} before
 * @param {string} after
 * @param {number | null} caret
 */
export function movePins(pins, before, after, caret = null) {
  if (!pins.length) return pins;
  const follow = wordFollower(before, after, caret);
  const moved = pins.flatMap((pin) => {
    const start = follow(pin.start, pin.word);
    if (start === undefined) return [];
    const isErased = after[start] !== pin.word[0] && !STARTS_A_WORD.test(after.charAt(start));
    return isErased ? [] : [{ ...pin, start }];
  });
  return moved.length < pins.length || replacedSentences(before, after) ? withoutAlternative(moved) : moved;
}

/**
 * Makes a function that says where a word starts after an edit, unless the edit has taken it away.
 * @param {string} before
 * @param {string} after
 * @param {number | null} caret
 * @returns {(at: number, word: string) => number | undefined}
 */
export function wordFollower(before, after, caret) {
  const { start, oldEnd, newEnd } = difference(before, after, caret);
  const replaced = replacedSentences(before, after);

  /** @type {(at: number, word: string) => number | undefined} */
  function place(at, word) {
    if (replaced && replaced.start <= at && at < replaced.end) return undefined;
    if (at >= oldEnd) return at + newEnd - oldEnd;
    if (at < start) return at;
    // Rewritten: the word's second occurrence there becomes its second occurrence here.
    const rank = wordStarts(before, word, start, oldEnd).indexOf(at);
    const isBeingRetyped = at === start && (oldEnd < at + word.length || newEnd === start + 1);
    return wordStarts(after, word, start, newEnd)[rank] ?? (isBeingRetyped ? start : undefined);
  }

  return (from, word) => {
    const at = place(from, word);
    if (at === undefined || at - newEnd > 1 || start - at > 1) return at;
    // Typing a capital in the place of a first letter shifts the word by one.
    const near = wordStarts(after, word, at - 1, at + 2);
    return near.includes(at) ? at : (near[0] ?? at);
  };
}

/**
 * Pin a word against what is suggested, or let a pinned word go.
 * @param {Pin[]} pins
 * @param {Pin} pin
 */
export function togglePin(pins, pin) {
  const others = pins.filter(({ start, word }) => start !== pin.start || !isSameWord(word, pin.word));
  return others.length < pins.length ? others : [...pins.slice(1 - MOST_PINS), pin];
}

/**
 * An alternative's pins replace those of the last one. Those that were clicked stay.
 * @param {Pin[]} pins
 * @param {Pin[]} alternative
 */
export function takeAlternative(pins, alternative) {
  return [...withoutAlternative(pins), ...alternative.map((pin) => ({ ...pin, taken: true }))];
}

/** @param {Pin[]} pins */
export const withoutAlternative = (pins) => pins.filter((pin) => !pin.taken);

/**
 * The server counts characters, and JavaScript counts UTF-16 units.
 * @template {{start: number}} Mark
 * @param {Mark[]} marks Pins or placements.
 * @param {string} text
 */
export function forServer(marks, text) {
  const astral = [...text.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map((match) => match.index);
  return marks.map((mark) => ({ ...mark, start: mark.start - astral.filter((at) => at < mark.start).length }));
}

/**
 * @param {string} text
 * @param {string} word In any letter case.
 * @param {number} start
 * @param {number} end
 */
function wordStarts(text, word, start, end) {
  const spelt = word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const whole = new RegExp(`(?<![\\p{L}\\p{N}])${spelt}(?![\\p{L}\\p{N}])`, "giu");
  return [...text.matchAll(whole)].map((match) => match.index).filter((at) => start <= at && at < end);
}
