// What holds for Studio's draft after every step of a seeded sequence of a visitor's actions.

import assert from "node:assert/strict";
import { test } from "node:test";

import { isSame } from "../../../../emphasis_app/web/services/draft_store.js";
import { FIELDS } from "./browser.js";
import { Visitor } from "./visitor.js";

const SEEDS = 20;
const STEPS = 30;

/** `check` gets the visitor, the action's name and the draft before it. */
function afterEveryStep(check) {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const visitor = new Visitor(seed);
    for (let step = 0; step < STEPS; step++) {
      const before = visitor.drafts.current;
      const action = visitor.act();
      try {
        check(visitor, action, before);
      } catch (error) {
        throw new Error(`Seed ${seed}: ${visitor.actions.join(", ")}`, { cause: error });
      }
    }
  }
}

const reachable = ({ drafts }) => [drafts.current, ...drafts.earlier().map(({ draft }) => draft)];
const hasKit = ({ kit }) => !isSame(kit, FIELDS.defaults.kit);

test("every text that was left can be brought back with its marks, and so can every kit", () => {
  afterEveryStep((visitor) => {
    const drafts = reachable(visitor);
    const textOf = (draft) => visitor.drafts.textOf(draft);
    for (const left of visitor.left) {
      assert.ok(drafts.some((draft) => isSame(textOf(draft), textOf(left))), left.text);
      assert.ok(!hasKit(left) || drafts.some(({ kit }) => isSame(kit, left.kit)), JSON.stringify(left.kit));
    }
  });
});

test("a pin or a placement is only ever on the quote or the author that it was put on", () => {
  afterEveryStep((visitor) => {
    const { text, pins, placements } = visitor.drafts.current;
    for (const { start, word, madeOn } of [...pins, ...placements]) {
      assert.ok(text.includes(madeOn) && text.startsWith(word, start), `${word} in ${text}`);
    }
  });
});

test("small edits keep every mark, and a new quote keeps the pins that were clicked on its author", () => {
  afterEveryStep(({ drafts }, action, before) => {
    const words = (pins) => pins.map(({ word }) => word);
    for (const marks of ["typeInFront", "setLook", "addToKit"].includes(action) ? FIELDS.ofText : []) {
      assert.deepEqual(words(drafts.current[marks]), words(before[marks]));
    }
    if (action !== "pasteOverQuote") return;
    const ofAuthor = before.pins.filter(({ start, taken }) => !taken && start > before.text.indexOf("—"));
    assert.deepEqual(words(drafts.current.pins), words(ofAuthor));
  });
});

test("a new amount or model ends an alternative, and keeps the pins that were clicked", () => {
  afterEveryStep(({ drafts }, action, before) => {
    if (action === "setAmount" || action === "setModel") assert.deepEqual(drafts.current.pins, before.pins.filter((pin) => !pin.taken));
  });
});

test("a reload and an undone paste change nothing, and only clearing empties the kit", () => {
  afterEveryStep(({ drafts }, action, before) => {
    if (action === "reload" || action === "pasteAndUndo") assert.deepEqual(drafts.current, before);
    if (hasKit(before) && !["clearKit", "openBrowserTab"].includes(action)) assert.ok(hasKit(drafts.current));
  });
});

test("looking through the earlier drafts, however long, neither adds nor removes one", () => {
  for (let seed = 1; seed <= 3; seed++) {
    const visitor = new Visitor(seed);
    for (let step = 0; step < 12; step++) visitor.act();
    visitor.pasteOver();
    const texts = () => new Set(reachable(visitor).map((draft) => JSON.stringify(visitor.drafts.textOf(draft))));
    const [before, stored] = [texts(), Object.keys(visitor.browser.local).length];
    for (let step = 0; step < 150; step++) visitor.drafts.bringBack(visitor.drafts.earlier()[step % 2]);
    assert.deepEqual(texts(), before);
    assert.ok(Object.keys(visitor.browser.local).length <= stored);
  }
});
