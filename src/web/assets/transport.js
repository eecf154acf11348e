// Carries a request to the Rust handlers: those of `serve`, or the same ones in a worker.

import { element } from "./dom.js";

/**
 * Gives a request away, and gets the reply. A problem is thrown, with a sentence for the user.
 * @typedef {(job: string, request: ArrayBuffer, signal?: AbortSignal) => Promise<ArrayBuffer>} Transport
 */

/** @type {Transport} */
async function toServer(job, body, signal) {
  const response = await fetch(`api/${job}`, { method: "POST", body, signal }).catch(() => {
    throw new Error("The server does not answer. Is it still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.arrayBuffer();
}

/** @returns {Transport} */
function toWorker() {
  /** @type {Worker | undefined} */
  let worker;
  /** Each request that awaits its reply. @type {Set<(error: Error) => void>} */
  const pending = new Set();

  // The next request starts another worker.
  function fail() {
    worker?.terminate();
    worker = undefined;
    const message = "The analysis stopped, or could not be loaded. Reload to try again.";
    for (const reject of pending) reject(new Error(message));
    pending.clear();
  }

  function start() {
    const started = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    started.addEventListener("error", fail);
    return started;
  }

  worker = start();
  return (job, request) =>
    new Promise((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      pending.add(reject);
      port1.onmessage = ({ data }) => {
        if (data.hasCrashed) return fail();
        pending.delete(reject);
        port1.close();
        if (data.reply) resolve(data.reply);
        else reject(new Error(data.problem));
      };
      (worker ??= start()).postMessage({ job, request }, [port2, request]);
    });
}

export const send = "hasServer" in element("analyser").dataset ? toServer : toWorker();
