// A row of buttons with the role "toolbar" is one stop for the Tab key, and the arrow keys move within it.

import { findAll, targetOf } from "./dom.js";

const TOOLBAR = "[role=toolbar]";

/** @param {HTMLElement} parent Its toolbars may be drawn later, and drawn anew. */
export function asToolbars(parent) {
  function setTabStops() {
    for (const buttons of findAll(parent, TOOLBAR).map(buttonsOf)) {
      const stop = buttons.find((button) => button === document.activeElement) ?? buttons[0];
      for (const button of buttons) button.tabIndex = button === stop ? 0 : -1;
    }
  }

  parent.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const [button, toolbar] = [targetOf(event, "button"), targetOf(event, TOOLBAR)];
    if (!step || !button || !toolbar) return;
    event.preventDefault();
    const buttons = buttonsOf(toolbar);
    buttons.at((buttons.indexOf(button) + step) % buttons.length)?.focus();
  });
  parent.addEventListener("focusin", setTabStops);
  new MutationObserver(setTabStops).observe(parent, { subtree: true, childList: true, attributeFilter: ["hidden"] });
  setTabStops();
}

/** @param {HTMLElement} toolbar */
const buttonsOf = (toolbar) => findAll(toolbar, "button:not([hidden])");
