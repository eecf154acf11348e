// A report and an overview, as files.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { Browser, MARKUP, PHONE } = require("./browser.js");
const { setting } = require("./servers.js");

const WAV = "samples/wav-polyglot.http";

/** @type {Browser} */
let browser;
before(async () => (browser = await Browser.launch("chromium")));
after(() => browser.close());

/** @param {string[]} args */
function report(...args) {
  const file = path.join(browser.folder, "report.html");
  execFileSync(setting("ROBOTSCOPE"), [...args, "--format", "html", "--force", "-o", file]);
  return pathToFileURL(file).href;
}

test("a finding shows its bytes, and the sound plays", () =>
  browser.visit(report(WAV), async (tab) => {
    await tab.click(".exhibit", "52 49 46 46");
    await tab.sees(".window mark", "52 49 46 46");
    await tab.click("summary", "Play the WAV file");
    assert.equal(await tab.duration(), 1);
  }));

test("script in a body, a header or a file name never runs", async () => {
  const head = `HTTP/1.1 200 OK\r\nContent-Type: text/html; ${MARKUP}\r\n${MARKUP}\r\n\r\n`;
  const name = "<img src=x onerror=alert(4)>.http";
  const file = path.join(browser.folder, name);
  fs.writeFileSync(file, `${head}${MARKUP}\nUser-agent: *\nDisallow: /${MARKUP}\n`);
  /** @param {import("./browser.js").Tab} tab */
  const isText = async (tab) => {
    await tab.sees("b", name);
    assert.equal(await tab.page.$("main :is(script, img, [onload])"), null);
  };
  await browser.visit(report(file), isText);
  await browser.visit(report(file, WAV), async (tab) => {
    await tab.page.type("#filter", "onerror");
    assert.equal((await tab.texts(".input")).length, 1);
    await isText(tab);
  });
});

test("it works on a phone without JavaScript", () =>
  browser.visit(report(WAV), async (tab) => {
    await tab.page.setJavaScriptEnabled(false);
    await tab.page.setViewport(PHONE);
    await tab.page.reload();
    assert.equal(await tab.page.evaluate("document.documentElement.scrollWidth"), PHONE.width);
    await tab.click(".rules a", "/search/about");
    await tab.sees(".window", "Line 6 in the trace");
    await tab.click(".close");
    assert.deepEqual(await tab.texts(".inspector"), []);
  }));
