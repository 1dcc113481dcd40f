// The heatmap's words: drawing them, moving among them with the keyboard, and their places in the text.

import { findAll, targetOf } from "../widgets/dom.js";

export const BUTTON = '.word[role="button"]';
const LONG_TEXT = 280;
const VERY_LONG_TEXT = 5000;

/**
 * @param {HTMLElement} heatmap
 * @param {(string | null)[]} passages Null for one that has not changed.
 * @param {number} length Of the text.
 */
export function drawPassages(heatmap, passages, length) {
  const hasFocus = heatmap.contains(document.activeElement);
  const focused = hasFocus ? findAll(heatmap, BUTTON).findIndex((word) => word === document.activeElement) : -1;
  while (heatmap.children.length > passages.length) heatmap.lastChild?.remove();
  passages.forEach((markup, index) => {
    if (markup === null) return;
    (heatmap.children[index] ?? heatmap.appendChild(document.createElement("span"))).innerHTML = markup;
  });
  heatmap.classList.toggle("long", length > LONG_TEXT);
  heatmap.classList.toggle("very-long", length > VERY_LONG_TEXT);
  const words = findAll(heatmap, BUTTON);
  moveTabStop(heatmap, words[focused] ?? words[0]);
  words[focused]?.focus();
}

/**
 * The heatmap is one stop for the Tab key, and the arrow keys move within it.
 * @param {HTMLElement} heatmap
 */
export function takeKeys(heatmap) {
  heatmap.addEventListener("keydown", (event) => {
    const word = targetOf(event, BUTTON);
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!word || !(step || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    if (!step) return word.click();
    const words = findAll(heatmap, BUTTON);
    const next = words[words.indexOf(word) + step] ?? word;
    moveTabStop(heatmap, next);
    next.focus();
  });
}

/**
 * @param {HTMLElement} heatmap
 * @param {HTMLElement} word
 * @param {string} text As typed, which the heatmap shows without its control characters.
 */
export function placeOf(heatmap, word, text) {
  const before = new Range();
  before.setStart(heatmap, 0);
  before.setEndBefore(word);
  const start = before.toString().length;
  return { start, word: text.slice(start, start + word.textContent.length) };
}

/**
 * @param {HTMLElement} heatmap
 * @param {HTMLElement | undefined} word
 */
function moveTabStop(heatmap, word) {
  heatmap.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
  word?.setAttribute("tabindex", "0");
}
