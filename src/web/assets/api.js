// Questions about a state of the page, in the form that `src/web/request.rs` reads.

import { send } from "./transport.js";

/** @import { State } from "./history.js" */

/**
 * @param {string} job
 * @param {Partial<State>} state
 * @param {object} [more] The other fields that the job needs.
 */
export function askForBytes(job, state, more) {
  const { source, base, view, text, status, mediaType, agents, parser, urls } = state;
  const { file = new ArrayBuffer(), name, isFetched, lesson } = source ?? {};
  const about = { name, isFetched, lesson, baseOffset: base ? file.byteLength : undefined };
  const form = { ...about, view, text, status, mediaType, agents, parser, urls, ...more };
  // Half of a surrogate pair has no UTF-8.
  const line = JSON.stringify(form, (_, it) => (typeof it === "string" ? it.toWellFormed() : it));
  return send(job, concatenate([utf8(`${line}\n`), file, base ?? new ArrayBuffer()]));
}

/** @param {ArrayBuffer[]} parts */
function concatenate(parts) {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.byteLength, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(new Uint8Array(part), offset);
    offset += part.byteLength;
  }
  return whole.buffer;
}

/** @param {string} text */
export const utf8 = (text) => new TextEncoder().encode(text).buffer;

/**
 * @param {string} job
 * @param {Partial<State>} state
 * @param {object} [more]
 */
export const ask = async (job, state, more) => readJson(await askForBytes(job, state, more));

/** @param {ArrayBuffer} reply */
export const readJson = (reply) => JSON.parse(new TextDecoder().decode(reply));

/**
 * The part of a state that shows `base` in the editor, or else the body of the source.
 * @param {Pick<State, "source" | "base" | "view">} shown
 * @returns {Promise<Pick<State, "source" | "base" | "view" | "text" | "notation" | "observed">>}
 */
export const open = async (shown) => ({ ...shown, ...(await ask("open", shown)) });
