// Opens responses in Chromium, and prints what it did with each as a line of JSON.
//
//     node tests/browser/chromium.js > tests/data/chromium.jsonl    records the whole grid
//     node tests/browser/chromium.js 5                              takes every fifth response
"use strict";

const { Buffer } = require("node:buffer");
const { execFileSync } = require("node:child_process");
const { once } = require("node:events");
const http = require("node:http");
const process = require("node:process");
const { setTimeout: timeout } = require("node:timers/promises");
const puppeteer = require("puppeteer-core");
const { CODE, GRID } = require("./grid/index.js");

/** @typedef {import("puppeteer-core").Page} Page */
/** @typedef {import("puppeteer-core").CDPSession} Session */

/** What the pages in the grid refer to, by path. */
const RESOURCES = new Map([
  ["/go.js", ["text/javascript", CODE]],
  ["/go.html", ["text/html", `<script>${CODE}</script>`]],
  [
    "/go.xsl",
    [
      "text/xsl",
      `<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform"><template match="/">
      <script xmlns="http://www.w3.org/1999/xhtml">${CODE}</script></template></stylesheet>`,
    ],
  ],
]);

/** A server that sends case N byte for byte at `/N/robots.txt`. */
async function serve() {
  const server = http.createServer(({ url = "", socket }, response) => {
    const wanted = GRID[Number(/^\/(\d+)\/robots\.txt$/.exec(url)?.[1])];
    if (wanted) {
      socket.end(Buffer.from(`HTTP/1.1 ${wanted.head}\r\n\r\n${wanted.body}`, "latin1"));
      return;
    }
    const [type, body] = RESOURCES.get(url) ?? [];
    response.writeHead(type ? 200 : 404, { "Content-Type": type ?? "text/plain" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** Runs in the page, and tells from its structure which of Chromium's viewers has the response. */
function viewer() {
  const { contentType, body } = document;
  const first = body?.firstElementChild;
  if (contentType === "application/pdf") return "pdf";
  if (first?.matches("pre[style^='word-wrap: break-word']")) return "text";
  if (/^(text\/(html|x[ms]l)|multipart\/.*|(?!text).*xml)$/.test(contentType)) return "page";
  if (first?.localName === "video") return "media";
  return contentType.startsWith("image/") ? "image" : "text";
}

/** Runs in the page, and ends once the events that follow loading have been sent. */
function twoFrames() {
  return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}

/** Starts the Chromium that is on PATH, with no way out of this machine. */
function launch() {
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const args = [
    ...["--disable-gpu", "--disable-component-update", "--disable-back-forward-cache"],
    ...["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
  const downloadBehavior = /** @type {const} */ ({ policy: "deny" });
  return puppeteer.launch({ executablePath, args, downloadBehavior, timeout: 90_000 });
}

/**
 * Calls a function in the page. `page.evaluate` can miss a change of process, as a sandbox makes.
 * @param {Session} session
 * @param {() => unknown} call
 */
async function evaluate(session, call) {
  const request = { expression: `(${call})()`, awaitPromise: true };
  const { result, exceptionDetails } = await session.send("Runtime.evaluate", request);
  if (exceptionDetails) throw new Error(exceptionDetails.text);
  return result.value;
}

/**
 * Which of Chromium's viewers gets the URL.
 * @param {Page} page
 * @param {Session} session
 * @param {string} url
 */
async function navigate(page, session, url) {
  const loaded = new Promise((settle) => session.once("Page.loadEventFired", settle));
  // A page whose body breaks off never loads.
  const brokeOff = new Promise((settle) => {
    page.on("requestfailed", (request) => request.url() === url && settle(null));
  });
  const { errorText, isDownload } = await session.send("Page.navigate", { url });
  if (errorText === "net::ERR_ABORTED") return isDownload ? "download" : "nothing";
  await Promise.race(errorText ? [loaded] : [loaded, brokeOff]);
  return errorText ? "error" : evaluate(session, viewer);
}

/**
 * @param {Page} page
 * @param {Session} session
 * @param {string} url
 * @param {boolean} isSandboxed
 */
async function open(page, session, url, isSandboxed) {
  let ran = false;
  page.on("console", (message) => (ran ||= message.text() === "7"));
  const action = await navigate(page, session, url);
  if (action === "page" && !ran) {
    // A sandboxed page calls nothing back, so the wait needs a limit.
    const limit = timeout(isSandboxed ? 300 : 3000, null, { ref: false });
    await Promise.race([evaluate(session, twoFrames).catch(() => {}), limit]);
  }
  page.removeAllListeners("console").removeAllListeners("requestfailed");
  return { action, ran };
}

async function main() {
  const step = Number(process.argv[2] ?? 1);
  const [server, browser] = await Promise.all([serve(), launch()]);
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const page = await browser.newPage();
  const session = await page.createCDPSession();
  await session.send("Page.enable");
  for (const [index, { head, body }] of GRID.entries()) {
    if (index % step === 0) {
      const url = `http://127.0.0.1:${port}/${index}/robots.txt`;
      const outcome = await open(page, session, url, /sandbox/i.test(head));
      console.log(JSON.stringify({ ...outcome, head, body }));
    }
  }
  await browser.close();
  server.close();
}

main();
