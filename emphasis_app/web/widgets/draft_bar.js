// Under a text box: the examples, the way back from them, the earlier drafts and a link.

import { compareDrafts, studioDrafts } from "../services/drafts.js";
import { linkTo, LONGEST_LINK } from "../services/links.js";
import { find, targetOf } from "./dom.js";
import { draftRows } from "./draft_rows.js";
import { ownText } from "./own_text.js";
import { asToolbars } from "./toolbar.js";

const SAID_MS = 4000;

/** @param {import("../gradio_bridge.js").View} view */
export async function mount({ element, settings }) {
  const drafts = settings.tab === "studio" ? studioDrafts : compareDrafts;
  const [back, toggle, list, status] = ["[data-back]", "[data-earlier]", "ol", "[role=status]"].map((selector) =>
    find(element, selector),
  );
  const own = () => {
    const earlier = drafts.earlier().filter(({ draft }) => draft.text.trim());
    const ofThisTab = earlier.filter((entry) => entry.tab === drafts.tab);
    return ownText(drafts.current.text, [...ofThisTab, ...earlier], settings.examples);
  };
  let timer = 0;

  function show() {
    const earlier = drafts.earlier();
    back.hidden = !own();
    toggle.hidden = !earlier.length;
    toggle.textContent = `Earlier drafts (${earlier.length})`;
    list.hidden = toggle.ariaExpanded !== "true" || toggle.hidden;
    const rows = list.hidden ? [] : draftRows(earlier);
    list.replaceChildren(...rows.map((words, index) => item(earlier[index], words)));
  }

  /**
   * @param {import("../services/history.js").Entry} entry
   * @param {{excerpt: string, about: string}} words
   */
  function item(entry, words) {
    const [row, button, about] = ["li", "button", "small"].map((name) => document.createElement(name));
    about.textContent = words.about;
    button.dir = "auto";
    button.append(words.excerpt, about);
    button.onclick = () => {
      toggle.ariaExpanded = "false";
      drafts.bringBack(entry);
      show();
      toggle.focus();
    };
    row.append(button);
    return row;
  }

  async function copyLink() {
    const link = linkTo(location.href, drafts.tab, drafts.current, drafts.fields);
    clearTimeout(timer);
    if (link.length > LONGEST_LINK) return void (status.textContent = "This text is too long for a link. Shorten it.");
    try {
      await navigator.clipboard.writeText(link);
      status.textContent = "The link is copied.";
      timer = setTimeout(() => status.replaceChildren(), SAID_MS);
    } catch {
      const box = Object.assign(document.createElement("input"), { value: link, readOnly: true, ariaLabel: "Link" });
      status.replaceChildren("This browser does not let us copy. Here is the link:", box);
      box.select();
    }
  }

  element.addEventListener("click", (event) => {
    const { example, ...action } = targetOf(event, "button")?.dataset ?? {};
    const entry = "back" in action && own();
    if (example) drafts.borrow({ text: settings.examples[Number(example)] });
    if (entry) drafts.bringBack({ ...entry, tab: drafts.tab, draft: { ...drafts.current, ...drafts.textOf(entry.draft) } });
    if ("link" in action) void copyLink();
    if ("earlier" in action) toggle.ariaExpanded = String(toggle.ariaExpanded !== "true");
    show();
  });

  asToolbars(element);
  await drafts.opened;
  let pending = 0;
  // Reading the whole history can wait for a pause in the typing.
  const showSoon = () => {
    clearTimeout(pending);
    pending = setTimeout(show, 300);
  };
  for (const each of [studioDrafts, compareDrafts]) each.onChange(showSoon);
  drafts.onChange(() => status.replaceChildren());
  addEventListener("storage", showSoon);
  show();
}
