import assert from "node:assert/strict";
import { test } from "node:test";

import { placementsOf } from "../../../../emphasis_app/web/services/pinned.js";
import { movePlacements, withPlacement } from "../../../../emphasis_app/web/studio/placements.js";

/** What is placed after each text in turn. In the first a > marks the place, and in the others a | is the caret. */
function placedAfter(first, ...texts) {
  let before = first.replace(">", "");
  let placements = withPlacement([], before, { from: first.indexOf(">"), to: before.length }, "author");
  for (const text of texts) {
    placements = movePlacements(placements, before, text.replace("|", ""), text.indexOf("|"));
    before = text.replace("|", "");
  }
  return placements.map(({ start }) => before.slice(start))[0];
}

test("a placement stays through typing before it, in it and over its first word", () => {
  assert.equal(placedAfter("I rise >Mya Angelou", "Still |I rise Mya Angelou", "Still I rise Ma|ya Angelou"), "Maya Angelou");
  assert.equal(placedAfter("Go\n>Summer Jazz", "Go\nW| Jazz", "Go\nWi| Jazz"), "Wi Jazz");
  assert.equal(placedAfter("I rise. >Maya", "We fall apart.| Maya"), "Maya");
});

test("a placement goes with its line, and never passes to the next", () => {
  assert.equal(placedAfter("Go\n>Jazz\nToday", "Go\n|Today"), undefined);
  assert.equal(placedAfter("Go\n>Ja\nToday", "Go\nJ|\nToday", "Go\n|\nToday"), undefined);
  assert.equal(placedAfter(">Do not go gentle", "Do not drink the tap water|"), undefined);
});

test("only a whole line takes in what is typed in front of it", () => {
  const isLine = (text, from) => withPlacement([], text, { from, to: text.length }, "headline")[0].line;
  assert.deepEqual([isLine("Go\n• Jazz", 5), isLine("Go far", 0), isLine("Go far", 3)], [true, true, false]);
});

test("what a link gets wrong is no placement", () => {
  const placements = [null, { start: 0, part: "title" }, { start: -1, part: "author" }, { start: 9, part: "author" }];
  assert.deepEqual(placementsOf({ text: "Go", placements }), []);
});
