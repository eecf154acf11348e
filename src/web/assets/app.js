// The analyser. It holds the file's bytes and sends them with each question; it parses nothing.

import { forgetActions, listenForActions } from "./actions.js";
import { element, field, onClick, write } from "./dom.js";
import { setText } from "./editor.js";
import * as history from "./history.js";
import { messageOf, showFailure, showNotice } from "./messages.js";
import { refresh } from "./results.js";
import { cancelLoading, listenForSources, loadLinkedSample } from "./sources.js";
import * as storage from "./storage.js";

/** @import { State } from "./history.js" */

/** Each is a field of the state, and the id of its element. */
const SETTINGS = /** @type {const} */ (["status", "mediaType", "agents", "parser", "urls"]);
const FIELDS = /** @type {const} */ (["text", ...SETTINGS]);

const PASTED = "Pasting loses a file’s encoding and line endings.";

let shown = history.BLANK;

/** @param {State} state */
const isCleared = (state) => !state.source && FIELDS.every((id) => state[id] === history.BLANK[id]);

/** @param {State} state */
function render(state) {
  const { source, observed } = state;
  setText(state.text, !history.isSameFile(shown, state));
  shown = state;
  for (const id of SETTINGS) {
    if (field(id).value !== state[id]) field(id).value = state[id];
  }
  field("status").placeholder = observed.status ?? "unknown";
  field("mediaType").placeholder = observed.mediaType ?? "unknown";
  field("byte-view").checked = state.view === "bytes";
  write(element("name"), source?.name ?? "Pasted text");
  write(element("notation"), state.notation || (source ? "" : PASTED));
  element("revert").hidden = !source || !(state.isEdited || state.status || state.mediaType);
  field("save-body").disabled = history.isBlank(state);
  field("undo").disabled = !history.canUndo();
  field("redo").disabled = !history.canRedo();
  field("clear").disabled = isCleared(state);
}

function listenForTyping() {
  for (const id of FIELDS) {
    element(id).addEventListener("input", (event) => {
      const kind = event instanceof InputEvent ? event.inputType : "";
      const isTyping = /^(insert(Text|LineBreak|CompositionText)|deleteContent)/.test(kind);
      const fields = { [id]: field(id).value, ...(id === "text" && { isEdited: true }) };
      history.change(fields, isTyping ? `${id} ${kind.startsWith("insert")}` : "");
    });
  }
}

/** The page's history takes the place of each field's own. */
function listenForUndo() {
  onClick("#undo, #undo-notice", history.undo);
  onClick("#redo", history.redo);
  onClick("#clear", () => {
    cancelLoading();
    history.change(history.BLANK);
    showNotice("Cleared.");
    element("text").focus();
  });
  /**
   * @param {Event} event
   * @param {(() => unknown) | undefined} move
   */
  const takeOver = (event, move) => {
    if (!move || event.target === document.getElementById("address")) return;
    event.preventDefault();
    move();
  };
  document.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    const moves = { z: event.shiftKey ? history.redo : history.undo, y: history.redo };
    takeOver(event, moves[/** @type {"z"} */ (event.key.toLowerCase())]);
  });
  document.addEventListener("beforeinput", (event) => {
    const moves = { historyUndo: history.undo, historyRedo: history.redo };
    takeOver(event, moves[/** @type {"historyUndo"} */ (event.inputType)]);
  });
}

function keepInTab() {
  const save = () => storage.save(history.snapshot());
  // A phone may discard a hidden page without another event.
  document.addEventListener("visibilitychange", () => document.hidden && save());
  window.addEventListener("beforeunload", (event) => {
    if (!save() && !isCleared(history.current())) event.preventDefault();
  });
  // A page that Back brings out of the cache would miss what a later one did in this tab.
  window.addEventListener("pageshow", (event) => event.persisted && restore());
}

async function restore() {
  field("text").readOnly = true;
  try {
    history.restore((await storage.load()) ?? history.snapshot());
  } catch (error) {
    history.restore(history.snapshot());
    showFailure(messageOf(error));
  }
  field("text").readOnly = false;
}

history.onChange((state) => {
  showFailure("");
  showNotice("");
  forgetActions();
  refresh(state);
  render(state);
  storage.keep(state.source?.file);
  storage.keep(state.base);
});
await restore();
keepInTab();
listenForTyping();
listenForUndo();
listenForSources();
listenForActions();
loadLinkedSample();
