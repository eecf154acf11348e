// What the page says about an action: that it is under way, was done, or failed.

import { element, onClick, write } from "./dom.js";

/** How long a notice stays, in milliseconds. */
const NOTICE_TIME = 8000;
let timer = 0;

/**
 * @param {string} id
 * @param {string} message If it is empty, the element is hidden.
 */
function show(id, message) {
  element(id).hidden = message === "";
  write(element(id).children[0], message);
}

/** @param {string} message */
export const showProgress = (message) => show("progress", message);

/**
 * @param {string} message
 * @param {{ hidesResults?: boolean }} [options] For results that could pass for those of what failed.
 */
export function showFailure(message, { hidesResults = false } = {}) {
  show("failure", message);
  element("failure").toggleAttribute("data-hides-results", hidesResults);
  if (message) element("failure").scrollIntoView({ block: "nearest" });
}

/**
 * Says what the last step did, and offers to undo it.
 * @param {string} message
 */
export function showNotice(message) {
  show("notice", message);
  clearTimeout(timer);
  if (message) timer = window.setTimeout(() => show("notice", ""), NOTICE_TIME);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

onClick("#dismiss", () => {
  showFailure("");
  element("text").focus({ preventScroll: true });
});
