// The site box of `serve`: over TLS, through a proxy, slowly and in vain.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const https = require("node:https");
const net = require("node:net");
const path = require("node:path");
const { after, before, describe, test } = require("node:test");
const { BROWSERS, Browser } = require("./browser.js");
const { listen, serve } = require("./servers.js");

/** @typedef {import("./browser.js").Tab} Tab */
/** @typedef {import("node:test").TestContext} Context */

const RULES = "User-agent: *\nDisallow: /shop/\n";

/** @param {http.ServerResponse} response */
const answer = (response) => response.writeHead(200, { "Content-Type": "text/plain" }).end(RULES);

/**
 * Stops a server when the test ends, and gives its URL.
 * @param {Context} context
 * @param {Promise<import("./servers.js").Running>} starting
 */
async function during(context, starting) {
  const { url, stop } = await starting;
  context.after(stop);
  return url;
}

/**
 * A site over TLS, and the file of its certificate.
 * @param {Context} context
 * @param {string} folder
 */
async function secureSite(context, folder) {
  const [key, certificate] = ["key.pem", "certificate.pem"].map((it) => path.join(folder, it));
  const flags = `req -x509 -noenc -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test
    -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE`.split(/\s+/);
  execFileSync("openssl", [...flags, "-keyout", key, "-out", certificate], { stdio: "pipe" });
  const options = { key: fs.readFileSync(key), cert: fs.readFileSync(certificate) };
  const site = https.createServer(options, (request, response) =>
    request.url === "/robots.txt" ? answer(response) : response.end("<h1>A page</h1>"),
  );
  return { url: await during(context, listen(site, "https")), certificate };
}

/**
 * @param {Tab} tab
 * @param {string} address
 */
async function fetchSite(tab, address) {
  await tab.sees("#text:not([readonly])");
  await tab.paste("#address", address);
  await tab.click("button", "Fetch");
}

for (const name of BROWSERS) {
  describe(name, () => {
    /** @type {Browser} */
    let browser;
    before(async () => (browser = await Browser.launch(name)));
    after(() => browser.close());

    test("a page over TLS is tested against its site's file, and edits are marked", async (it) => {
      const { url, certificate } = await secureSite(it, browser.folder);
      await browser.visit(await during(it, serve({ SSL_CERT_FILE: certificate })), async (tab) => {
        await fetchSite(tab, `${url}shop/?utm=x`);
        await tab.sees("#verdicts", /disallow[^]*\/shop\/\?utm=x[^]*line 2/);
        await tab.paste("#urls", `https://other.example/\n${url}shop/`);
        await tab.sees("#verdict-totals", "1 disallowed and 1 with no verdict");
        assert.doesNotMatch(String(await tab.download("#save-report")), /Not as observed/);

        await tab.typeAfter("/shop/", "a");
        await tab.paste("#status", "503");
        await tab.sees("#summary", "the user edited the body and set the status");
        const report = String(await tab.download("#save-report"));
        assert.match(report, /the user edited the body and set the status/);
        assert.doesNotMatch(report, /server answered/);
      });
    });

    test("a fetch goes through the proxy", async (it) => {
      const { url, certificate } = await secureSite(it, browser.folder);
      /** @type {(string | undefined)[]} */
      const tunnels = [];
      const proxy = http.createServer().on("connect", (request, client) => {
        tunnels.push(request.url);
        const site = net.connect(Number(new URL(url).port), "127.0.0.1");
        client.write("HTTP/1.1 200 Connection established\r\n\r\n");
        for (const socket of [client, site]) socket.on("error", () => socket.destroy());
        client.pipe(site).pipe(client);
      });
      const variables = {
        SSL_CERT_FILE: certificate,
        https_proxy: await during(it, listen(proxy)),
      };
      await browser.visit(await during(it, serve(variables)), async (tab) => {
        await fetchSite(tab, new URL(url).host);
        await tab.sees("#text", RULES);
        assert.deepEqual(tunnels, [new URL(url).host]);
      });
    });

    test("a fetch can be cancelled, undone if it is late, and leaves no report if it fails", async (it) => {
      const slow = http.createServer();
      const slowUrl = await during(it, listen(slow));
      const untrusted = await secureSite(it, browser.folder);
      await browser.visit(await during(it, serve()), async (tab) => {
        const start = async () => {
          const asked = once(slow, "request");
          await fetchSite(tab, slowUrl);
          await tab.sees("#progress", `Fetching ${slowUrl}robots.txt`);
          return (await asked)[1];
        };
        const cancelled = await start();
        await tab.click("#cancel");
        answer(cancelled);

        const late = await start();
        assert.deepEqual(await tab.texts("#text"), [""]);
        await tab.paste("#text", "User-agent: *\nAllow: /typed\n");
        answer(late);
        await tab.sees("#text", RULES);
        await tab.click("#undo");
        await tab.sees("#summary", "pasted text");

        await fetchSite(tab, untrusted.url);
        await tab.sees("#failure", "certificate");
        assert.deepEqual(await tab.texts("#summary, #text"), ["User-agent: *\nAllow: /typed\n"]);
      });
    });
  });
}
