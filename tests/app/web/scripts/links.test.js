import assert from "node:assert/strict";
import { test } from "node:test";

import { addressOfTab, draftOfLink, linkTo } from "../../../../emphasis_app/web/services/links.js";
import { pinsInText } from "../../../../emphasis_app/web/services/pinned.js";
import { FIELDS } from "./browser.js";

const read = (query, tab = "studio") => draftOfLink(new URLSearchParams(query), tab, FIELDS);

test("a link carries all but the kit, and only to its own tab", () => {
  const shared = { text: "Tea & toast\n50% #1 🎉", model: "prose", count: 3, look: "editorial", placements: [], pins: [{ start: 0, word: "Tea", on: true }] };
  const link = new URL(linkTo("http://localhost/app/?tab=x#y", "studio", { ...shared, kit: { colours: { text: "#000" } } }, FIELDS));
  assert.deepEqual([link.pathname, ...link.searchParams.keys()], ["/app/", "tab", "text", "model", "pins"]);
  assert.deepEqual(read(link.search), shared);
  assert.equal(read(link.search, "compare"), null);
});

test("what a link gets wrong has its default, and one without a text brings no draft", () => {
  assert.deepEqual(read("text=Go%0D%0Afar&count=many&pins=7&kit={}"), { text: "Go\nfar", model: "fast", count: 3, look: "editorial", pins: [], placements: [] });
  assert.equal(read("tab=studio&model=prose"), null);
});

test("the address keeps the tab and the theme, and drops the draft", () => {
  assert.equal(addressOfTab("http://localhost/?text=Go&__theme=dark", "batch"), "http://localhost/?tab=batch&__theme=dark");
});

test("a link holds no pinned word that is no longer in the text", () => {
  const [text, pins] = ["Fresh bread every morning", [{ start: 6, word: "Marianne", on: true }]];
  const link = (some) => new URL(linkTo("http://localhost/", "studio", { ...FIELDS.defaults, text, pins: some }, FIELDS));
  assert.deepEqual([...link(pins).searchParams.keys()], ["tab", "text"]);
  const bread = { start: 6, word: "bread", on: false };
  assert.deepEqual(read(link([...pins, bread]).search).pins, [bread]);
});

test("a pin counts on its whole word, in any letter case and any script", () => {
  const counts = (text, start, word) => pinsInText({ text, pins: [null, { start, word, on: true }] }).length;
  assert.deepEqual([counts("🎉 ANN!", 3, "Ann"), counts("我爱北京", 2, "北京")], [1, 1]);
  assert.deepEqual([counts("Annual sale", 0, "Ann"), counts("Joann", 2, "Ann"), counts("", 0, "Ann")], [0, 0, 0]);
  assert.deepEqual(pinsInText({ text: "Compare's draft has no pins" }), []);
});
