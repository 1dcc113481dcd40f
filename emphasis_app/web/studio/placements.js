// A placement makes a line, or its closing words, the poster's headline, small print or author.

import { difference } from "../services/difference.js";
import { wordFollower } from "./pins.js";

/**
 * @typedef {import("../services/pinned.js").Placement} Placement
 * @typedef {{from: number, to: number}} Stretch
 */

const FIRST_WORD = /^[^\s\p{P}]+|^./su;
const A_LETTER = /[\p{L}\p{N}]/u;

/**
 * Placements later in the stretch take the new part too, so that all of it changes.
 * @param {Placement[]} placements
 * @param {string} text
 * @param {Stretch} stretch
 * @param {string} part
 */
export function withPlacement(placements, text, { from, to }, part) {
  const line = !A_LETTER.test(text.slice(text.lastIndexOf("\n", from) + 1, from));
  const others = placements.filter(({ start }) => start !== from);
  return [...others.map((each) => (from < each.start && each.start < to ? { ...each, part } : each)), { start: from, part, line }];
}

/** @type {(placements: Placement[], stretch: Stretch) => Placement[]} */
export const withoutPlacements = (placements, { from, to }) => placements.filter(({ start }) => start < from || to <= start);

/**
 * A placement follows its first word, and outlasts it while the line is being retyped.
 * @param {Placement[]} placements
 * @param {string} before
 * @param {string} after
 * @param {number | null} caret
 */
export function movePlacements(placements, before, after, caret = null) {
  if (!placements.length) return placements;
  const follow = wordFollower(before, after, caret);
  const { start, oldEnd, newEnd } = difference(before, after, caret);
  return placements.flatMap((placement) => {
    const from = placement.start;
    const words = restOfLine(before, from);
    const isRetyped = newEnd - start <= 1 && oldEnd < from + words.length;
    const shifted = from < oldEnd ? Math.min(from, start) : from + newEnd - oldEnd;
    const at = follow(from, words.match(FIRST_WORD)?.[0] ?? "") ?? (isRetyped ? shifted : undefined);
    return at !== undefined && restOfLine(after, at).trim() ? [{ ...placement, start: at }] : [];
  });
}

/** @type {(text: string, start: number) => string} */
const restOfLine = (text, start) => text.slice(start).split("\n", 1)[0];
