// The state of the page, and the one undo history for all that changes it.

/**
 * @typedef {object} Source
 * @property {ArrayBuffer} file As it was opened.
 * @property {string} name Its name or URL.
 * @property {boolean} [isFetched] Whether it is the evidence of a fetch.
 * @property {string} [lesson] The name of the lesson that it comes from.
 */

/**
 * It is never changed in place, so an answer belongs to the very object that was asked about.
 * @typedef {object} State
 * @property {Source | null} source Pasted text has none.
 * @property {ArrayBuffer | null} base The body that the text was made from, if not that of the source.
 * @property {"text" | "bytes"} view
 * @property {string} text
 * @property {boolean} isEdited Whether anything was done to the source since it was opened.
 * @property {string} notation What the text does not show, such as its encoding.
 * @property {{ status?: string, mediaType?: string }} observed What the server sent.
 * @property {string} status
 * @property {string} mediaType
 * @property {string} agents
 * @property {string} parser
 * @property {string} urls
 */

/** @typedef {{ steps: State[], index: number }} History */

const MAX_STEPS = 200;

/** Typing is one step until it pauses for this many milliseconds. */
const PAUSE = 1000;

/** @type {State} */
export const BLANK = {
  source: null,
  base: null,
  view: "text",
  text: "",
  isEdited: false,
  notation: "",
  observed: {},
  status: "",
  mediaType: "",
  agents: "Googlebot",
  parser: "",
  urls: "/",
};

/** @type {History} */
let { steps, index } = { steps: [BLANK], index: 0 };
let typing = { kind: "", time: 0 };
/** @type {((state: State) => void)[]} */
const listeners = [];

/** @param {State} state */
export const isBlank = (state) => !state.source && state.text === "";

/** @type {(one: State, other: State) => boolean} */
export const isSameFile = (one, other) => one.source?.file === other.source?.file;

export const current = () => steps[index];
export const canUndo = () => index > 0;
export const canRedo = () => index + 1 < steps.length;

/** @returns {History} */
export const snapshot = () => ({ steps, index });

/** @param {(state: State) => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/** @param {History} history */
export function restore(history) {
  ({ steps, index } = history);
  typing = { kind: "", time: 0 };
  for (const listener of listeners) listener(current());
}

export const undo = () => canUndo() && restore({ steps, index: index - 1 });
export const redo = () => canRedo() && restore({ steps, index: index + 1 });

/**
 * Adds a step.
 * @param {Partial<State>} fields
 * @param {string} [kind] A kind of typing, which joins the last step if it goes on from that.
 */
export function change(fields, kind = "") {
  const time = performance.now();
  const joins = kind !== "" && kind === typing.kind && time - typing.time < PAUSE;
  const earlier = steps.slice(0, joins ? index : index + 1).slice(1 - MAX_STEPS);
  restore({ steps: [...earlier, { ...current(), ...fields }], index: earlier.length });
  typing = { kind, time };
}
