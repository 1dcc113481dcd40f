import assert from "node:assert/strict";
import { test } from "node:test";

import { draftRows } from "../../../../emphasis_app/web/widgets/draft_rows.js";
import { FIELDS } from "./browser.js";

const rowsOf = (...drafts) => draftRows(drafts.map((draft) => ({ tab: "studio", time: 0, draft: { ...FIELDS.defaults, ...draft } })));
const abouts = (...drafts) => rowsOf(...drafts).map(({ about }) => about);

test("texts that start alike show the words at which they part", () => {
  const start = "Fresh bread and strong coffee, every";
  const rows = rowsOf(...[`${start} morning`, `${start}\nMonday`, start, "Fresh fish", " "].map((text) => ({ text })));
  assert.deepEqual(
    rows.map(({ excerpt }) => excerpt),
    ["Fresh … morning", "Fresh … Monday", "Fresh … every", "Fresh fish", "No text"],
  );
});

test("drafts of one text name the settings in which they differ, and no others", () => {
  assert.deepEqual(abouts({}, { model: "prose" }, { text: "Another", count: 5 }), ["model: fast", "model: prose", ""]);
});

test("pins and kits are spelt out", () => {
  const pins = [{ start: 0, word: "Go", on: true }, { start: 3, word: "far", on: false }];
  const kit = { colours: { accent: "#112233" }, files: { strong_font: "abc" } };
  assert.deepEqual(abouts({ text: "Go far", pins }, { text: "Go far", kit }), ["pins: Go, far (off)", "kit: strong font, #112233"]);
  assert.deepEqual(abouts({ text: "Go far", placements: [{ start: 3, part: "small_print" }] }), ["small print: far…"]);
});

test("what words cannot tell apart is numbered", () => {
  const withLogo = (logo) => ({ kit: { colours: {}, files: { logo } } });
  assert.deepEqual(abouts(withLogo("a"), withLogo("b")), ["kit: logo", "kit: logo · version 2"]);
});
