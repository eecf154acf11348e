// Finding and making elements.

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (element(id));

/**
 * Sets the text of an element. The same text again would cost a layout, and be read out again.
 * @param {Element} target
 * @param {string} text
 */
export function write(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function create(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/**
 * Calls `action` for a click on or in an element that matches `selector`, now or later.
 * @param {string} selector
 * @param {(target: HTMLElement, event: MouseEvent) => void} action
 */
export function onClick(selector, action) {
  document.addEventListener("click", (event) => {
    const target = event.target instanceof Element && event.target.closest(selector);
    if (target instanceof HTMLElement) action(target, event);
  });
}
