import assert from "node:assert/strict";
import { test } from "node:test";

import { changesOf } from "../../../../emphasis_app/web/studio/edits.js";
import { forServer, togglePin } from "../../../../emphasis_app/web/studio/pins.js";
import { Browser } from "./browser.js";

/** Where a pin on `word` at `start` is after each text in turn. A | in a text is the caret. */
function placeAfter(word, start, first, ...texts) {
  const drafts = new Browser().open();
  drafts.replace({ text: first, pins: [{ start, word, on: true }] });
  for (const text of texts) {
    drafts.edit(changesOf(drafts.current, "text", text.replace("|", ""), text.includes("|") ? text.indexOf("|") : null));
  }
  return drafts.current.pins[0]?.start;
}

test("a pin follows its word through typing before it, and stays through typing after it", () => {
  assert.equal(placeAfter("big", 6, "Dream big", "Dream v|big", "Dream very |big"), 11);
  assert.equal(placeAfter("big", 6, "Dream big", "Dream big |", "Dream big now|"), 6);
});

test("the caret tells which of two equal words was typed", () => {
  assert.equal(placeAfter("go", 0, "go", "go |go"), 3);
  assert.equal(placeAfter("go", 0, "go", "go go|"), 0);
});

test("a pin stays on a word that is capitalised, however that is typed", () => {
  assert.equal(placeAfter("big", 6, "Dream big now", "Dream B|ig now"), 6);
  assert.equal(placeAfter("big", 6, "Dream big now", "Dream |ig now", "Dream B|ig now"), 6);
  assert.equal(placeAfter("big", 6, "Dream big now", "Dream B|big now", "Dream B|ig now"), 6);
  assert.equal(placeAfter("big", 6, "Dream big now", "SO DREAM BIG NOW"), 9);
  assert.deepEqual(togglePin([{ start: 6, word: "big", on: true }], { start: 6, word: "BIG", on: false }), []);
});

test("a pin goes with its word or its sentence, and with no other", () => {
  assert.equal(placeAfter("not", 3, "Do not go gentle into that good night.", "Do not drink the tap water.|"), undefined);
  assert.equal(placeAfter("big", 6, "Dream big dreams today", "Dream |dreams today"), undefined);
  assert.equal(placeAfter("big", 6, "Dream big. Start small.", "Dream big. Finish what you began.|"), 6);
  assert.equal(placeAfter("big", 6, "Dream big every single morning", "Dream big|"), 6);
});

test("a pin survives a light rewrite, and comes back after an undo", () => {
  assert.equal(placeAfter("today", 16, "today Dream big today", "Not today: dream big today, again"), 21);
  assert.equal(placeAfter("big", 6, "Dream big", "Dream bi|", "Dream b|", "Dream |", "Dream b|", "Dream bi|", "Dream big|"), 6);
  assert.equal(placeAfter("big", 6, "Dream big", "|", "Dream big|"), 6);
});

test("a word is taken literally, and not as a pattern", () => {
  assert.equal(placeAfter("C++", 6, "Learn C++", "Now learn c++ well"), 10);
});

test("the server is given places in characters", () => {
  assert.deepEqual(forServer([{ start: 3, word: "joy", on: true }], "🎉 joy"), [{ start: 2, word: "joy", on: true }]);
});
