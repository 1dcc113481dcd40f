// The Models tab's first four questions. The server draws each part, and this keeps the choices.

import { update } from "../gradio_bridge.js";
import { sentToCompare } from "../services/drafts.js";
import { OF_THIS_TAB } from "../services/visit.js";
import { find, findAll, targetOf } from "../widgets/dom.js";

/** @typedef {"ranking" | "fusion" | "texts"} Question */

/** @type {Record<Question, string[]>} */
const PARTS = { ranking: ["subject", "ranking"], fusion: ["alike", "gain"], texts: ["verdict", "controls", "list"] };
const NO_ANSWER = '<p class="notice problem" role="alert">The server did not answer. Open this tab again.</p>';
const PAUSE_MS = 200;
const INSPECTED = "emphasis-inspected";
const BEFORE_RELOAD = OF_THIS_TAB.get(INSPECTED);

/** @type {import("../gradio_bridge.js").View | undefined} */
let view;
/** @type {{model: string, against: string | null, texts: Record<string, unknown>}} */
let request = { model: "", against: null, texts: {} };
const drawings = { ranking: 0, fusion: 0, texts: 0 };
/** @type {Record<string, string>} Each part's markup. One that has not changed stays as the visitor left it. */
const drawn = {};
let pause = 0;

/** @param {import("../gradio_bridge.js").View} given */
export async function mount(given) {
  view = given;
  addEventListener("popstate", onBackOrForward);
  view.element.addEventListener("click", onClick);
  view.element.addEventListener("input", onInput);
  const isStillListed = BEFORE_RELOAD && (await view.server.fusion({ model: BEFORE_RELOAD }, null))?.parts;
  if (isStillListed) view.set({ model: BEFORE_RELOAD });
  show(isStillListed ? BEFORE_RELOAD : request.model || view.settings.model);
}

/**
 * Also when the tab opens again, since a run may have finished or the corpus arrived.
 * @param {string} model
 */
export function show(model) {
  if (model !== request.model) request = { model, against: null, texts: {} };
  OF_THIS_TAB.set(INSPECTED, model);
  void Promise.all([draw("ranking"), draw("fusion"), draw("texts")]);
}

/**
 * Only the latest drawing of a question is shown.
 * @param {Question} question
 * @param {string[]} names The parts to redraw.
 */
async function draw(question, names = PARTS[question]) {
  if (!view) return;
  const mine = ++drawings[question];
  const answer = await view.server[question](request, null);
  if (mine !== drawings[question]) return;
  // A problem is the same for every question, so only the first one says it.
  const parts = answer?.parts ?? { subject: answer?.html ?? NO_ANSWER, list: answer ? "" : NO_ANSWER };
  for (const name of names) {
    if (drawn[name] !== parts[name]) redraw(find(view.element, `[data-part="${name}"]`), parts[name] ?? "");
    drawn[name] = parts[name];
  }
}

/**
 * A button that had the focus keeps it.
 * @param {HTMLElement} part
 * @param {string} markup
 */
function redraw(part, markup) {
  const focused = part.contains(document.activeElement) ? document.activeElement?.textContent : null;
  part.innerHTML = markup;
  const button = findAll(part, "button").find(({ textContent }) => textContent === focused);
  button?.focus({ preventScroll: true });
}

/** @param {MouseEvent} event */
async function onClick(event) {
  const target = targetOf(event, "[data-against], [data-texts], [data-page], a");
  if (!target || !view) return;
  if (target instanceof HTMLAnchorElement) return openInCompare(target, event);
  const { against, texts, page } = target.dataset;
  if (against) {
    request.against = against;
    return draw("ranking");
  }
  request.texts = texts ? JSON.parse(texts) : { ...request.texts, page: Number(page) };
  delete drawn.controls;
  await draw("texts");
  find(view.element, '[data-part="verdict"]').scrollIntoView();
  if (texts) findAll(view.element, "select")[0]?.focus({ preventScroll: true });
}

/**
 * Within this page, so that Back leads to the list as it was.
 * @param {HTMLAnchorElement} link
 * @param {MouseEvent} event
 */
function openInCompare(link, event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { text, model, also } = Object.fromEntries(new URL(link.href).searchParams);
  sentToCompare.push({ text, also: JSON.parse(also), ...(model && { model, off: [] }) });
  history.replaceState({ tab: "models", scrollY }, "");
  history.pushState({ tab: "compare" }, "");
  view?.set({ tabs: update({ selected: "compare" }) });
  document.documentElement.scrollIntoView(); // Unlike scrollTo, it also scrolls a page that frames ours.
}

/** @param {PopStateEvent} event */
function onBackOrForward({ state }) {
  if (!state?.tab || !view) return;
  view.set({ tabs: update({ selected: state.tab }) });
  if (state.tab !== "models") return;
  const shown = new ResizeObserver(([{ contentRect }]) => {
    if (!contentRect.height) return;
    shown.disconnect();
    scrollTo(0, state.scrollY);
  });
  shown.observe(view.element);
}

/** @param {Event} event */
function onInput({ target }) {
  if (!view || !(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
  const controls = /** @type {HTMLInputElement[]} */ (findAll(view.element, "[name]"));
  request.texts = Object.fromEntries(controls.map(({ name, value }) => [name, value]));
  clearTimeout(pause);
  pause = setTimeout(() => draw("texts", ["verdict", "list"]), target.name === "search" ? PAUSE_MS : 0);
}
