// Small things that every view does.

/**
 * An element that our own markup is known to hold.
 * @param {ParentNode} parent
 * @param {string} selector
 */
export const find = (parent, selector) => /** @type {HTMLInputElement} */ (parent.querySelector(selector));

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
export const findAll = (parent, selector) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

/**
 * The element of this kind in which an event happened.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export const targetOf = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

/**
 * @param {Blob | string} content A file, or its address.
 * @param {string} name
 */
export function saveFile(content, name) {
  const href = typeof content === "string" ? content : URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {HTMLElement} element
 * @param {string} markup
 */
export function redrawKeepingFocus(element, markup) {
  const focused = findAll(element, "button").findIndex((button) => button === document.activeElement);
  element.innerHTML = markup;
  findAll(element, "button")[focused]?.focus();
}
