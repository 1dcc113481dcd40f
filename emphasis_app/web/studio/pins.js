// A pin is a word and the place where it starts. These functions move pins through edits.
// A pin whose word is not there, such as halfway through typing in front of it, just waits.

import { difference } from "../services/difference.js";
import { isSameWord } from "../services/pinned.js";

/** @typedef {import("../services/pinned.js").Pin} Pin */

const MOST_PINS = 1000;
const REMEMBERED_TEXTS = 200;

/** Moves pins from text to text, and remembers their places for an undo. */
export class PinMover {
  /** @type {Map<string, Pin[]>} */
  #byText = new Map();
  /** @type {Pin[]} */
  #latest = [];

  /**
   * @param {Pin[]} pins
   * @param {string} before
   * @param {string} after
   * @param {number | null} caret
   */
  move(pins, before, after, caret = null) {
    if (pins !== this.#latest) this.#byText.clear(); // They have been changed by hand since.
    if (!pins.length) return pins;
    this.#byText.delete(before);
    this.#byText.set(before, pins);
    if (this.#byText.size > REMEMBERED_TEXTS) this.#byText.delete([...this.#byText.keys()][0]);
    const { start, oldEnd, newEnd } = difference(before, after, caret);
    /** @param {Pin} pin */
    const place = (pin) => {
      if (pin.start >= oldEnd) return pin.start + newEnd - oldEnd;
      if (pin.start < start) return pin.start;
      // Rewritten: the word's second occurrence there becomes its second occurrence here.
      const rank = wordStarts(before, pin.word, start, oldEnd).indexOf(pin.start);
      return wordStarts(after, pin.word, start, newEnd)[rank] ?? start;
    };
    /** @param {Pin} pin */
    const moved = (pin) => {
      // Typing a capital in the place of a first letter shifts the word by one.
      const at = place(pin);
      const near = at - newEnd <= 1 && start - at <= 1 ? wordStarts(after, pin.word, at - 1, at + 2) : [];
      return { ...pin, start: near.includes(at) ? at : (near[0] ?? at) };
    };
    this.#latest = this.#byText.get(after) ?? pins.map(moved);
    return this.#latest;
  }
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
  return [...pins.filter((pin) => !pin.taken), ...alternative.map((pin) => ({ ...pin, taken: true }))];
}

/**
 * The server counts characters, and JavaScript counts UTF-16 units.
 * @param {Pin[]} pins
 * @param {string} text
 */
export function pinsForServer(pins, text) {
  const astral = [...text.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map((match) => match.index);
  return pins.map((pin) => ({ ...pin, start: pin.start - astral.filter((at) => at < pin.start).length }));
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
