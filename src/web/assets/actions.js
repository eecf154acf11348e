// What the buttons do with the file: fix it, show its bytes, play it and download it.

import { ask, askForBytes, open, utf8 } from "./api.js";
import { element, field, onClick } from "./dom.js";
import { change, current } from "./history.js";
import { messageOf, showFailure, showNotice } from "./messages.js";
import { areFresh } from "./results.js";

/** @import { State } from "./history.js" */

const player = /** @type {HTMLAudioElement} */ (element("player"));

/** Takes away what was about an earlier state. */
export function forgetActions() {
  element("account").hidden = true;
  if (player.hidden) return;
  player.pause();
  player.hidden = true;
  URL.revokeObjectURL(player.src);
}

/**
 * Runs a task on the current state, and shows its failure.
 * @param {(state: State) => Promise<unknown>} task
 */
const run = (task) => task(current()).catch((error) => showFailure(messageOf(error)));

/**
 * Puts a body in the editor, unless the state that it was made from is no longer current.
 * @param {State} state
 * @param {ArrayBuffer | null} base
 * @param {Partial<State>} fields
 * @returns {Promise<boolean>} Whether it did.
 */
async function replaceBody(state, base, fields) {
  const opened = await open({ source: state.source, base, view: fields.view ?? state.view });
  if (state !== current()) return false;
  change({ ...opened, ...fields });
  return true;
}

/**
 * @param {HTMLElement} button
 * @param {MouseEvent} click
 */
function applyFix(button, click) {
  // The second half of a double click would land on the next finding's fix.
  if (!areFresh() || click.detail > 1) return;
  const fix = JSON.parse(button.dataset.fix ?? "");
  const effect = button.querySelector("small")?.textContent;
  run(async (state) => {
    const body = await askForBytes("fix", state, { fix });
    if (!(await replaceBody(state, body, { isEdited: true }))) return;
    showNotice(`Fixed. ${effect}`);
    element("findings-panel").focus({ preventScroll: true });
  });
}

/** @param {HTMLElement} button */
function repair(button) {
  const revives = button.dataset.repair === "revive";
  run(async (state) => {
    const { text, account } = await ask("repair", state, { revives });
    if (!(await replaceBody(state, utf8(text), { isEdited: true }))) return;
    element("account").hidden = false;
    element("account-text").textContent = account;
    element("findings-panel").focus();
  });
}

function revert() {
  run(async (state) => {
    if (!(await replaceBody(state, null, { isEdited: false, status: "", mediaType: "" }))) return;
    showNotice("All edits were undone.");
    element("text").focus({ preventScroll: true });
  });
}

async function switchView() {
  const view = field("byte-view").checked ? "bytes" : "text";
  await run(async (state) => replaceBody(state, await askForBytes("body", state), { view }));
  field("byte-view").checked = current().view === "bytes";
}

function play() {
  run(async (state) => {
    const sound = await askForBytes("sound", state);
    if (state !== current()) return;
    URL.revokeObjectURL(player.src);
    Object.assign(player, { src: URL.createObjectURL(new Blob([sound])), hidden: false });
    await player.play().catch((error) => {
      if (error.name === "NotSupportedError") throw new Error("This browser cannot play it.");
    });
  });
}

/**
 * @param {string} job
 * @param {string} name
 */
function download(job, name) {
  run(async (state) => {
    const type = "application/octet-stream";
    const href = URL.createObjectURL(new Blob([await askForBytes(job, state)], { type }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

export function listenForActions() {
  onClick("[data-fix]", applyFix);
  onClick("[data-repair]", repair);
  onClick("[data-play]", play);
  onClick("#revert", revert);
  onClick("#save-body", () => download("body", "robots.txt"));
  onClick("#save-report", () => download("report", "report.html"));
  element("byte-view").addEventListener("change", switchView);
}
