// A pin is a word and the place where it starts. These functions move pins through edits.
// A pin whose word is not there, such as halfway through typing in front of it, just waits.

const MOST_PINS = 1000;
const REMEMBERED_TEXTS = 200;
const placesByText = new Map();

// The one stretch in which two texts differ. Only the caret can tell where, in "go go", a "go" went in.
function difference(before, after, caret) {
  const shorter = Math.min(before.length, after.length);
  const longestTail = Math.min(shorter, after.length - (caret ?? 0));
  let tail = 0;
  while (tail < longestTail && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  let start = 0;
  while (start < shorter - tail && before[start] === after[start]) start++;
  return { start, oldEnd: before.length - tail, newEnd: after.length - tail };
}

function wordStarts(text, word, start, end) {
  const starts = [];
  const isLetter = (character) => /[\p{L}\p{N}]/u.test(character ?? "");
  for (let at = text.indexOf(word, start); at >= 0 && at < end; at = text.indexOf(word, at + 1)) {
    if (!isLetter(text[at - 1]) && !isLetter(text[at + word.length])) starts.push(at);
  }
  return starts;
}

function movePins(pins, before, after, caret) {
  if (!pins.length) return;
  placesByText.delete(before);
  placesByText.set(before, new Map(pins.map((pin) => [pin, pin.start])));
  if (placesByText.size > REMEMBERED_TEXTS) placesByText.delete(placesByText.keys().next().value);
  const { start, oldEnd, newEnd } = difference(before, after, caret);
  for (const pin of pins) {
    if (placesByText.get(after)?.has(pin)) {
      pin.start = placesByText.get(after).get(pin); // An undo.
    } else if (pin.start >= oldEnd) {
      pin.start += newEnd - oldEnd;
    } else if (pin.start >= start) {
      // Rewritten: the word's second occurrence there becomes its second occurrence here.
      const rank = wordStarts(before, pin.word, start, oldEnd).indexOf(pin.start);
      pin.start = wordStarts(after, pin.word, start, newEnd)[rank] ?? start;
    }
  }
}

// Pin a word against what is suggested, or let a pinned word go.
function togglePin(pins, start, word, isSelected) {
  const others = pins.filter((pin) => pin.start !== start || pin.word !== word);
  if (others.length < pins.length) return others;
  return [...pins.slice(1 - MOST_PINS), { start, word, on: !isSelected }];
}

// The server counts characters, and JavaScript counts UTF-16 units.
function pinsForServer(pins, text) {
  const astral = [...text.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map((match) => match.index);
  return pins.map((pin) => ({ ...pin, start: pin.start - astral.filter((at) => at < pin.start).length }));
}
