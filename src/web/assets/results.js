// Keeps the results in step with the state.
//
// Only the Rust templates reach innerHTML, and they escape all evidence.

import { ask } from "./api.js";
import { element, field, onClick, write } from "./dom.js";
import { annotate, goTo } from "./editor.js";
import { current, isBlank, isSameFile } from "./history.js";
import { messageOf } from "./messages.js";

/** @import { State } from "./history.js" */

/** The full report is slow, and waits for a pause of this many milliseconds. */
const PAUSE = 600;

/** The results are dimmed once they have been out of date for this many milliseconds. */
const PATIENCE = 400;

const NO_MARKS = { marks: [], renumberedRows: [] };
const fullReport = /** @type {HTMLDetailsElement} */ (element("full-report"));

/** @type {WeakMap<HTMLElement, string>} */
const shownHtml = new WeakMap();
/** The state that the results are about. @type {State | undefined} */
let answered;
/** The state that the full report is about. @type {State | undefined} */
let detailed;
let isScanning = false;
let timer = 0;

/** Whether the results, and so their buttons, are about the current state. */
export const areFresh = () => answered === current();

/**
 * What has not changed keeps its focus and its place.
 * @param {string} id
 * @param {string} html
 */
function fill(id, html) {
  if (shownHtml.get(element(id)) !== html) element(id).innerHTML = html;
  shownHtml.set(element(id), html);
}

/**
 * @param {"blank" | "waiting" | "ready" | "failed"} phase
 * @param {string} [problem]
 */
function enter(phase, problem = "") {
  element("analyser").dataset.phase = phase;
  write(element("problem"), problem);
  if (phase !== "ready") annotate(NO_MARKS);
}

/**
 * Asks about a state. The function that it gives shows the answer.
 * @param {State} state
 * @returns {Promise<() => void>}
 */
async function scan(state) {
  try {
    const scanned = await ask("scan", state);
    return () => {
      enter("ready");
      annotate(scanned);
      fill("summary", scanned.summary);
      fill("finding-list", scanned.findings);
      fill("verdicts", scanned.verdicts);
      write(element("finding-count"), scanned.findingCount);
      write(element("verdict-totals"), scanned.verdictTotals);
    };
  } catch (error) {
    return () => enter("failed", messageOf(error));
  }
}

/** One scan runs at a time, and its answer is dropped if the state has moved on. */
async function catchUp() {
  if (isScanning) return;
  isScanning = true;
  const dimming = setTimeout(() => element("outcome").classList.add("stale"), PATIENCE);
  while (!areFresh()) {
    const state = current();
    const show = await scan(state);
    if (state !== current()) continue;
    show();
    answered = state;
  }
  isScanning = false;
  clearTimeout(dimming);
  element("outcome").classList.remove("stale");
  element("outcome").ariaBusy = "false";
  timer = window.setTimeout(settle, PAUSE);
}

/** What waits until the user pauses. */
async function settle() {
  const state = current();
  if (!areFresh() || element("analyser").dataset.phase !== "ready") return;
  const headline = element("summary").querySelector("h1")?.textContent;
  const totals = element("verdict-totals").textContent;
  write(element("announcement"), totals ? `${headline} URLs: ${totals}.` : `${headline}`);
  if (!fullReport.open || detailed === state) return;
  try {
    const html = await ask("details", state);
    if (state !== current()) return;
    fill("details", html);
    detailed = state;
    element("details").ariaBusy = "false";
  } catch (error) {
    if (state === current()) enter("failed", messageOf(error));
  }
}

/** @param {State} state */
export function refresh(state) {
  clearTimeout(timer);
  element("details").ariaBusy = String(detailed !== state);
  if (!detailed || !isSameFile(detailed, state)) fill("details", "");
  if (isBlank(state)) {
    answered = state;
    return enter("blank");
  }
  // The results for one file must never stand beside the text of another.
  if (!answered || isBlank(answered) || !isSameFile(answered, state)) {
    answered = undefined;
    enter("waiting");
  }
  element("outcome").ariaBusy = "true";
  catchUp();
}

/** @param {"findings" | "urls"} name */
export function showPanel(name) {
  field(`${name}-tab`).checked = true;
}

/** @param {Element | null} card */
function select(card) {
  document.querySelector(".card.selected")?.classList.remove("selected");
  card?.classList.add("selected");
}

onClick("[data-range], .card", (target, event) => {
  const place = target.closest("[data-range]") ?? target.querySelector("[data-range]");
  const isForFix = event.target instanceof Element && event.target.closest("[data-fix]");
  const isCopying = place !== target && target.contains(getSelection()?.anchorNode ?? null);
  if (!place || isForFix || (isCopying && !getSelection()?.isCollapsed)) return;
  select(target.closest(".card"));
  goTo(JSON.parse(place.getAttribute("data-range") ?? ""));
});

onClick(".row[data-finding]", (row) => {
  const card = document.getElementById(`finding-${row.dataset.finding}`);
  showPanel("findings");
  select(card);
  card?.focus();
});

onClick('#summary a[href="#findings"]', (_, event) => {
  event.preventDefault();
  showPanel("findings");
  element("findings-panel").focus();
});

onClick("[data-panel=urls]", () => {
  showPanel("urls");
  element("urls").focus();
});

fullReport.addEventListener("toggle", settle);
