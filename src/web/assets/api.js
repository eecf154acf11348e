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
  const { file = new Blob(), name, isFetched, lesson } = source ?? {};
  const about = { name, isFetched, lesson, baseOffset: base ? file.size : undefined };
  const form = { ...about, view, text, status, mediaType, agents, parser, urls, ...more };
  // Half of a surrogate pair has no UTF-8.
  const line = JSON.stringify(form, (_, it) => (typeof it === "string" ? it.toWellFormed() : it));
  return send(job, new Blob([line, "\n", file, base ?? ""]));
}

/**
 * @param {string} job
 * @param {Partial<State>} state
 * @param {object} [more]
 */
export const ask = async (job, state, more) => readJson(await askForBytes(job, state, more));

/** @param {Blob} reply */
export const readJson = async (reply) => JSON.parse(await reply.text());

/**
 * The part of a state that shows `base` in the editor, or else the body of the source.
 * @param {Pick<State, "source" | "base" | "view">} shown
 * @returns {Promise<Pick<State, "source" | "base" | "view" | "text" | "notation" | "observed">>}
 */
export const open = async (shown) => ({ ...shown, ...(await ask("open", shown)) });
