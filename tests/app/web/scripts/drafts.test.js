import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { DraftStore } from "../../../../emphasis_app/web/services/draft_store.js";
import { DraftHistory, MOST_DRAFTS } from "../../../../emphasis_app/web/services/history.js";
import { safeStorage } from "../../../../emphasis_app/web/services/storage.js";
import { ownText } from "../../../../emphasis_app/web/widgets/own_text.js";
import { Browser, earlierTexts, EXAMPLES, FakeStorage, FIELDS, type, write } from "./browser.js";

const KIT = { colours: { accent: "#112233" }, files: { logo: "abc" } };

test("work in a second browser tab outlives a reload of the first", () => {
  const browser = new Browser();
  const first = browser.open();
  write(first, "Older words");
  const second = browser.open();
  assert.equal(second.current.text, "Older words");
  type(second, ", and newer");
  second.edit({ kit: KIT });
  const reloaded = browser.open({ session: first.session });
  assert.equal(reloaded.current.text, "Older words");
  type(reloaded, "!");
  reloaded.bringBack(reloaded.earlier()[0]);
  assert.deepEqual(reloaded.current, second.current);
  assert.deepEqual(earlierTexts(reloaded), ["Older words!"]);
});

test("a duplicated browser tab does not write over its twin", () => {
  const browser = new Browser();
  const first = browser.open();
  write(first, "Shared");
  const twin = browser.open({ session: Object.assign(new FakeStorage(), first.session) });
  type(first, " one");
  type(twin, " two");
  assert.deepEqual(earlierTexts(twin), ["Shared one"]);
});

test("opening and reloading write nothing", () => {
  const browser = new Browser();
  const first = browser.open();
  assert.deepEqual(Object.keys({ ...browser.local, ...first.session }), []);
  write(first, "Mine");
  const stored = JSON.stringify([browser.local, first.session]);
  browser.open();
  browser.open({ session: first.session });
  assert.equal(JSON.stringify([browser.local, first.session]), stored);
});

test("typing stays in one entry, through reloads too, and typing over the text starts another", () => {
  const browser = new Browser();
  const first = browser.open();
  write(first, "A long first thought");
  const drafts = browser.open({ session: first.session });
  type(drafts, " goes on");
  assert.deepEqual(earlierTexts(drafts), []);
  drafts.edit({ text: "B" });
  assert.deepEqual(earlierTexts(drafts), ["A long first thought goes on"]);
});

test("a text that is deleted key by key is kept whole, once, and a corrected word is not", () => {
  const drafts = new Browser().open();
  const backspace = (times) => Array.from({ length: times }, () => drafts.edit({ text: drafts.current.text.slice(0, -1) }));
  write(drafts, "A long first thuoght");
  backspace(5);
  type(drafts, "ought");
  assert.deepEqual(earlierTexts(drafts), []);
  backspace(20);
  type(drafts, "Second");
  assert.deepEqual(earlierTexts(drafts), ["A long first thought"]);
});

test("a kit with no text beside it can be brought back", () => {
  const browser = new Browser();
  const [first, second] = [browser.open(), browser.open()];
  write(first, "Words");
  second.edit({ text: "" });
  assert.deepEqual(first.earlier(), []);
  second.edit({ kit: KIT });
  first.bringBack(first.earlier()[0]);
  assert.deepEqual(first.current.kit, KIT);
});

test("the way back from examples leads to the visitor's own text, with its pins", () => {
  const drafts = new Browser().open();
  const pins = [{ start: 0, word: "My", on: true }];
  write(drafts, "My own words");
  drafts.edit({ pins });
  assert.equal(ownText(drafts.current.text, drafts.earlier(), EXAMPLES), undefined);
  drafts.borrow({ text: EXAMPLES[0] });
  type(drafts, "x");
  for (let click = 0; click <= MOST_DRAFTS + 1; click++) drafts.borrow({ text: EXAMPLES[(click + 1) % 2] });
  assert.deepEqual(drafts.current.pins, []);
  assert.deepEqual(earlierTexts(drafts), [`${EXAMPLES[0]}x`, "My own words"]);
  const { draft } = ownText(drafts.current.text, drafts.earlier(), EXAMPLES);
  assert.deepEqual(drafts.textOf(draft), { text: "My own words", pins, placements: [] });
});

test("Compare's draft leaves Studio's alone, and only its text can be brought over", () => {
  const browser = new Browser();
  const studio = browser.open();
  write(studio, "For a poster");
  studio.edit({ kit: KIT });
  write(browser.open({ session: studio.session, tab: "compare" }), "For comparing");
  const reloaded = browser.open({ session: studio.session });
  assert.equal(reloaded.current.text, "For a poster");
  reloaded.bringBack(reloaded.earlier()[0]);
  assert.deepEqual([reloaded.current.text, reloaded.current.kit], ["For comparing", KIT]);
});

test("a link puts the visitor's own draft into the history first, and leaves the kit", () => {
  const browser = new Browser();
  const own = browser.open();
  write(own, "Mine");
  own.edit({ kit: KIT });
  const linked = browser.open({ session: own.session, linked: { text: "Theirs" } });
  assert.deepEqual([linked.current.text, linked.current.kit], ["Theirs", KIT]);
  assert.deepEqual(earlierTexts(linked), ["Mine"]);
});

test("the history is short, and a draft that others pushed out returns before it is replaced", () => {
  const browser = new Browser();
  const [idle, busy] = [browser.open(), browser.open()];
  write(idle, "Left alone");
  for (let number = 0; number <= MOST_DRAFTS; number++) busy.replace({ text: `Draft ${number}` });
  assert.equal(Object.keys(browser.local).length, MOST_DRAFTS);
  assert.ok(!earlierTexts(busy).includes("Left alone"));
  idle.borrow({ text: EXAMPLES[1] });
  assert.ok(earlierTexts(idle).includes("Left alone"));
});

test("an earlier release's draft opens, and a damaged entry is passed over", () => {
  const browser = new Browser();
  browser.local.setItem("emphasis-studio-draft", JSON.stringify({ text: "Kept", kit: KIT, previous: "" }));
  browser.local.setItem("emphasis-history:1", "{");
  const drafts = browser.open();
  assert.deepEqual(drafts.current, { ...FIELDS.defaults, text: "Kept", kit: KIT });
  write(drafts, "New");
  assert.deepEqual(earlierTexts(drafts), ["Kept"]);
});

test("the drafts of format 3 open whole, and each is listed once", () => {
  const stored = JSON.parse(readFileSync(new URL("../../../releases/format-3/studio/storage.json", import.meta.url), "utf8"));
  const old = Object.values(stored.local).map((json) => JSON.parse(json).draft);
  const fields = { ...FIELDS, defaults: { ...old[0], later: [] } };
  const browser = new Browser();
  Object.assign(browser.local, stored.local);
  const drafts = browser.open({ session: Object.assign(new FakeStorage(), stored.session), fields });
  const opened = [drafts.current, ...drafts.earlier().map(({ draft }) => draft)];
  assert.deepEqual(opened, old.toReversed().map((draft) => ({ ...draft, later: [] })));
  drafts.bringBack(drafts.earlier()[0]);
  assert.deepEqual(drafts.current, opened[1]);
  assert.deepEqual(earlierTexts(drafts), [old[2].text, old[0].text]);
});

test("a quote that is erased key by key in front of its author is kept", () => {
  const drafts = new Browser().open();
  write(drafts, "Be bold. — Eleanor Roosevelt");
  while (!drafts.current.text.startsWith(" —")) drafts.edit({ text: drafts.current.text.slice(1) });
  assert.deepEqual(earlierTexts(drafts), ["Be bold. — Eleanor Roosevelt"]);
});

test("with storage blocked, the history lasts as long as the page", () => {
  const blocked = () => safeStorage(() => assert.fail("blocked"));
  const drafts = new DraftStore("studio", new DraftHistory(blocked()), blocked());
  drafts.open(FIELDS);
  write(drafts, "Mine");
  drafts.borrow({ text: EXAMPLES[1] });
  assert.deepEqual(earlierTexts(drafts), ["Mine"]);
});
