// Compare's board. The browser keeps the rows' scores, so a tick or a chosen word runs no model.

import { compareDrafts as drafts, openWithControls } from "../services/drafts.js";
import { oneAtATime } from "../services/one_at_a_time.js";
import { find, findAll, targetOf } from "../widgets/dom.js";

const POLL_MS = 400;
const UNREACHABLE = '<p class="notice" role="status">The server cannot be reached. Your text is safe in this browser.</p>';

/** @type {import("../gradio_bridge.js").View} */
let view;
/**
 * What the board is showing, and the rows that have been scored for it so far.
 * @type {{model: string, text: string, word: number | null, findings: Record<string, object>, problems: Record<string, string>}}
 */
let subject = { model: "", text: "", word: null, findings: {}, problems: {} };
let table = "";
let showsSums = false;
let poll = 0;
const ticks = (/** @type {string} */ field) => drafts.current[field].map(String);
const request = () => ({ ...subject, shows_sums: showsSums, off: ticks("off"), also: ticks("also") });

/** @param {import("../gradio_bridge.js").View} given */
export function mount(given) {
  view = given;
  openWithControls(drafts, view, (name, value) => (name === "model" ? { model: value, off: [] } : { [name]: value }));
  drafts.onChange(follow);
  view.element.addEventListener("click", onClick);
  view.element.addEventListener("keydown", onKey);
  setTimeout(follow);
}

export function retryFailedRows() {
  subject.problems = {};
  follow();
}

function follow() {
  const { text, model } = drafts.current;
  if (model !== subject.model || text !== subject.text) {
    subject = { model, text, word: null, findings: {}, problems: {} };
    view.element.toggleAttribute("data-stale", true);
  }
  void draw();
}

// Each answer brings more rows. The next is asked for the newest text, which drops an older one.
const draw = oneAtATime(async () => {
  const asked = subject;
  clearTimeout(poll);
  const answer = await view.server.draw(request(), null);
  if (!answer) {
    if (view.element.hasAttribute("data-stale")) show(UNREACHABLE, "");
    return void (poll = setTimeout(draw, 5 * POLL_MS));
  }
  if (asked !== subject) return;
  Object.assign(asked.findings, answer.findings);
  Object.assign(asked.problems, answer.problems);
  if (answer.more) void draw();
  else if (answer.waiting) poll = setTimeout(draw, POLL_MS);
  show(answer.html, answer.table ?? "");
  view.element.removeAttribute("data-stale");
});

/** @type {(markup: string, asTable: string) => void} */
function show(markup, asTable) {
  view.draw(markup);
  table = asTable;
}

/** @param {HTMLElement} word */
function choose(word) {
  subject.word = Number(word.dataset.word);
  showsSums = true;
  void draw();
}

async function copyTable() {
  const status = find(view.element, ".copying [role=status]");
  try {
    await navigator.clipboard.writeText(table);
    status.textContent = "The scores are copied. Paste them into a spreadsheet.";
  } catch {
    const box = Object.assign(document.createElement("textarea"), { value: table, readOnly: true, ariaLabel: "Table" });
    status.replaceChildren("This browser does not let us copy. Here is the table:", box);
    box.select();
  }
}

/** @param {MouseEvent} event */
async function onClick(event) {
  const target = targetOf(event, "[data-tick], [data-word], [data-get], [data-cancel], [data-copy], [data-sums], [data-model]");
  if (!target) return;
  const { tick, name, word, get, cancel, model } = target.dataset;
  if (word) return choose(target);
  if ("copy" in target.dataset) return copyTable();
  if ("sums" in target.dataset) {
    showsSums = !showsSums;
    return draw();
  }
  if (model) drafts.edit({ model, off: [] });
  if (model && get === undefined) return;
  if (tick) {
    const field = tick === "backbone" ? "off" : "also";
    const names = new Set(ticks(field));
    if (!names.delete(name)) names.add(name);
    return drafts.edit({ [field]: [...names] });
  }
  await view.server[get === undefined ? "cancel" : "download"](request(), get || cancel || null);
  void draw();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const word = targetOf(event, "[data-word]");
  if (!step || !word?.parentNode) return;
  const words = findAll(word.parentNode, "[data-word]");
  const next = words[words.indexOf(word) + step];
  event.preventDefault();
  next?.focus();
  if (next) choose(next);
}
