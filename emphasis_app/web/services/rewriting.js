// Tell an edit that corrects a text from one that takes away some of it, or puts another in its place.

import { difference } from "./difference.js";

const WORD = /[^\s\p{P}]+/gu;
// A dash sets an author apart from a quote.
const SENTENCE_END = /[\p{Sentence_Terminal}\n…—–]| - /gu;
const A_SLIP = 3;
const A_LONG_WORD = 12;

/**
 * Whether more is gone than a correction takes.
 * @param {string} before
 * @param {string} after
 */
export function losesWords(before, after) {
  const { lost, lostWords } = compareSentences(before, after);
  return lost > A_LONG_WORD || (lost > A_SLIP && (lostWords > 1 || !after.trim()));
}

/**
 * The sentences of `before` that others have replaced. Opening with the same words does not save one.
 * @param {string} before
 * @param {string} after
 */
export function replacedSentences(before, after) {
  const { start, end, kept, lost, gained } = compareSentences(before, after);
  const isOnlyShortened = !gained && kept > 1;
  return lost > 1 && kept <= Math.max(lost, gained) && !isOnlyShortened ? { start, end } : undefined;
}

/**
 * The sentences that an edit touches, and how many of their letters it keeps, loses and gains.
 * @param {string} before
 * @param {string} after
 */
function compareSentences(before, after) {
  const edit = difference(before, after);
  const ends = [...before.matchAll(SENTENCE_END)].map((match) => match.index + match[0].length);
  const start = ends.findLast((at) => at <= edit.start) ?? 0;
  const end = ends.find((at) => at >= edit.oldEnd) ?? before.length;
  const old = wordsOf(before.slice(start, end));
  const fresh = wordsOf(after.slice(start, end + edit.newEnd - edit.oldEnd));
  const gone = without(old, fresh);
  // A keystroke within a word changes one letter, not all of them.
  const lost = Math.min(letters(gone), edit.oldEnd - edit.start);
  const gained = Math.min(letters(without(fresh, old)), edit.newEnd - edit.start);
  return { start, end, kept: letters(old) - lost, lost, gained, lostWords: gone.length };
}

/** @type {(text: string) => string[]} */
const wordsOf = (text) => text.toUpperCase().match(WORD) ?? [];

const letters = (/** @type {string[]} */ words) => words.join("").length;

/**
 * Each of `others` takes out one occurrence.
 * @param {string[]} words
 * @param {string[]} others
 */
function without(words, others) {
  const counts = new Map();
  for (const word of others) counts.set(word, (counts.get(word) ?? 0) + 1);
  return words.filter((word) => !(counts.get(word) && counts.set(word, counts.get(word) - 1)));
}
