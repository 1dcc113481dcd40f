// Someone who does seeded things in Studio, and notes each draft of their own that they leave.

import { changesOf } from "../../../../emphasis_app/web/studio/edits.js";
import { withColour, withFile } from "../../../../emphasis_app/web/studio/kit_edits.js";
import { takeAlternative, togglePin } from "../../../../emphasis_app/web/studio/pins.js";
import { withPlacement } from "../../../../emphasis_app/web/studio/placements.js";
import { Browser, EXAMPLES, FIELDS } from "./browser.js";

// They share words, and their places, so that a pin of one would fit another.
const QUOTES = ["Do not go gentle into the night.", "Do not drink the tap water.", "Be bold.", "Do the hard thing first.", "A 🎉 for the brave.", "A friend is a second self.", "千里之行，始于足下。"];
const AUTHORS = ["Eleanor Roosevelt of Hyde Park", "Anon"];
const SOURCES = [...QUOTES, ...AUTHORS, ...EXAMPLES];
const ACTIONS = ["pasteOver", "typeOver", "eraseAndType", "pasteOverQuote", "pasteAndUndo", "typeInFront", "pin", "pin", "place", "takeAlternative", "clearPins", "setAmount", "setModel", "setLook", "addToKit", "clearKit", "takeExample", "bringBack", "bringBack", "openLink", "reload", "openBrowserTab"];

export class Visitor {
  browser = new Browser();
  drafts = this.browser.open();
  actions = [];
  left = [];
  #state;

  constructor(seed) {
    this.#state = seed * 7919;
    this.#set("text", this.#otherText());
  }

  act() {
    const action = this.#pick(ACTIONS);
    this.actions.push(action);
    this[action]();
    return action;
  }

  pasteOver() {
    this.#leave();
    this.#set("text", this.#otherText());
  }

  typeOver() {
    this.#leave();
    this.#type(this.#otherText());
  }

  eraseAndType() {
    const text = this.#otherText();
    this.#leave();
    while (this.#text) this.#set("text", [...this.#text].slice(0, -1).join(""));
    this.#type(text);
  }

  pasteOverQuote() {
    const author = this.#text.split(" — ")[1] ?? AUTHORS[0];
    const quote = this.#otherText().split(" — ")[0];
    this.#leave();
    this.#set("text", `${quote} — ${author}`, quote.length);
  }

  pasteAndUndo() {
    const text = this.#text;
    this.#set("text", this.#otherText());
    this.#set("text", text);
  }

  typeInFront() {
    if (!this.#text.startsWith("“")) this.#set("text", `“${this.#text}`, 1);
  }

  pin() {
    this.drafts.edit({ pins: togglePin(this.drafts.current.pins, this.#somePin()) });
  }

  place() {
    const { start, word, madeOn } = this.#somePin();
    const placements = withPlacement(this.drafts.current.placements, this.#text, { from: start, to: start }, "author");
    this.drafts.edit({ placements: placements.with(-1, { ...placements.at(-1), word, madeOn }) });
  }

  takeAlternative() {
    this.drafts.edit({ pins: takeAlternative(this.drafts.current.pins, [this.#somePin(), this.#somePin()]) });
  }

  clearPins() {
    this.#leave();
    this.drafts.replace({ pins: [] });
  }

  setAmount() {
    this.#set("count", this.drafts.current.count + 1);
  }

  setModel() {
    this.#set("model", this.drafts.current.model === "fast" ? "prose" : "fast");
  }

  setLook() {
    this.#set("look", this.#pick(["dusk", "swiss"]));
  }

  addToKit() {
    const { kit } = this.drafts.current;
    this.drafts.edit({ kit: this.#pick([withColour(kit, "accent", "#112233"), withFile(kit, "logo", `logo-${this.#state}`)]) });
  }

  clearKit() {
    this.#leave();
    this.drafts.replace({ kit: FIELDS.defaults.kit });
  }

  takeExample() {
    this.#leave();
    this.drafts.borrow({ text: this.#pick(EXAMPLES) });
  }

  bringBack() {
    const entry = this.#pick(this.drafts.earlier().filter(({ draft }) => draft.text));
    if (!entry) return;
    this.#leave();
    this.drafts.bringBack(entry);
  }

  openLink() {
    this.#leave();
    this.drafts = this.browser.open({ session: this.drafts.session, linked: this.drafts.textOf({ text: this.#otherText() }) });
  }

  reload() {
    this.drafts = this.browser.open({ session: this.drafts.session });
  }

  openBrowserTab() {
    this.#leave();
    this.drafts = this.browser.open();
  }

  get #text() {
    return this.drafts.current.text;
  }

  #pick(options) {
    this.#state = (this.#state * 48271) % 2147483647;
    return options[this.#state % options.length];
  }

  #otherText() {
    return `${this.#pick(QUOTES.filter((quote) => !this.#text.includes(quote)))} — ${this.#pick(AUTHORS)}`;
  }

  /** `madeOn` is for the tests alone, and so is a placement's `word`. */
  #somePin() {
    const madeOn = this.#pick(SOURCES.filter((source) => this.#text.includes(source)));
    const { 0: word, index } = this.#pick([...madeOn.matchAll(/\p{L}+/gu)]);
    return { start: this.#text.indexOf(madeOn) + index, word, on: this.#pick([true, false]), madeOn };
  }

  #leave() {
    const { current } = this.drafts;
    if (!EXAMPLES.includes(current.text) || current.pins.length || current.placements.length) this.left.push(current);
  }

  #type(text) {
    [...text].forEach((_, index, all) => this.#set("text", all.slice(0, index + 1).join("")));
  }

  #set(name, value, caret = value.length) {
    this.drafts.edit(changesOf(this.drafts.current, name, value, caret));
  }
}
