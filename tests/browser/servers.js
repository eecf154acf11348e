// The servers that the tests use, all on loopback.
"use strict";

const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { env } = require("node:process");

/** @typedef {{ url: string, stop: () => void }} Running */

/** @type {Record<string, string>} */
const MEDIA_TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** @param {"ROBOTSCOPE" | "ROBOTSCOPE_SITE"} name */
function setting(name) {
  const value = env[name];
  assert.ok(value, `${name} is not set; docs/web.md says how to run these tests`);
  return value;
}

/**
 * @param {http.Server} server
 * @returns {Promise<Running>}
 */
async function listen(server, scheme = "http") {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `${scheme}://127.0.0.1:${port}/`,
    stop: () => server.close().closeAllConnections(),
  };
}

/**
 * `robotscope serve`, with no variables but these.
 * @param {Record<string, string>} [variables]
 * @returns {Promise<Running>}
 */
async function serve(variables = {}) {
  const args = ["serve", "--port", "0", "--allow-private"];
  const child = spawn(setting("ROBOTSCOPE"), args, { env: variables });
  const [line] = await once(child.stdout, "data");
  return { url: String(line).split(" ")[1], stop: () => child.kill() };
}

/**
 * The static site, as a file host would serve it under a sub-path. It takes nothing but GET.
 * @returns {Promise<Running>}
 */
async function fileHost() {
  const [site, prefix] = [setting("ROBOTSCOPE_SITE"), "/class/tools/"];
  const host = await listen(
    http.createServer((request, response) => {
      assert.equal(request.method, "GET");
      const { pathname } = new URL(request.url ?? "", "http://host");
      const file = path.join(site, pathname.slice(prefix.length) || "index.html");
      if (!pathname.startsWith(prefix) || !fs.existsSync(file))
        return response.writeHead(404).end();
      const type = MEDIA_TYPES[path.extname(file)] ?? "application/octet-stream";
      return response.writeHead(200, { "Content-Type": type }).end(fs.readFileSync(file));
    }),
  );
  return { ...host, url: new URL(prefix, host.url).href };
}

module.exports = { fileHost, listen, serve, setting };
