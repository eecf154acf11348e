// Answers the static site's requests. `.ci/build-site` writes the module that it imports.

import load, { answer } from "./robotscope.js";

const loading = load();

/** @param {MessageEvent<{ job: string, request: ArrayBuffer }>} event */
self.onmessage = async ({ data: { job, request }, ports: [port] }) => {
  try {
    await loading;
    const reply = answer(job, new Uint8Array(request)).buffer;
    port.postMessage({ reply }, [reply]);
  } catch (error) {
    // A handler throws a plain Error. After any other, the module cannot be trusted.
    const isProblem = error instanceof Error && error.constructor === Error;
    port.postMessage(isProblem ? { problem: error.message } : { hasCrashed: true });
  }
};
