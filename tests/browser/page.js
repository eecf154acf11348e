// Drives Chromium through the served page and a saved report. tests/commands/serve.rs starts the servers.
"use strict";

const assert = require("node:assert/strict");
const { Buffer } = require("node:buffer");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { env } = require("node:process");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

/** @typedef {import("playwright-core").Page} Page */

const { PAGE = "", SITE = "", ROBOTSCOPE = "", PATH = "" } = env;
const WAV = "samples/wav-polyglot.http";
const MARKUP = `"'><script>alert(1)</script><img src=x onerror=alert(2)><svg onload=alert(3)>`;
const QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"];

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "robotscope-"));
/** @type {import("playwright-core").Browser} */
let browser;

before(async () => {
  const places = PATH.split(path.delimiter).map((place) => path.join(place, "chromium"));
  const executablePath = places.find((place) => fs.existsSync(place));
  assert.ok(executablePath, "chromium is not on PATH");
  browser = await chromium.launch({ executablePath, args: QUIET.map((it) => `--disable-${it}`) });
});

after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

/**
 * Uses a page, and fails if it opens a dialog, throws, breaks its policy or asks for anything else.
 * @param {string} url
 * @param {(page: Page) => Promise<void>} use
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
async function visit(url, use, options) {
  const page = await browser.newPage(options);
  /** @type {string[]} */
  const faults = [];
  const own = url.startsWith(PAGE) ? PAGE : url;
  page.on("dialog", (dialog) => dialog.dismiss().finally(() => faults.push("a script ran")));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => line.text().includes("Security Policy") && faults.push(line.text()));
  page.on(
    "request",
    (it) => it.url().replace("blob:", "").startsWith(own) || faults.push(it.url()),
  );
  await page.goto(url);
  await use(page);
  await page.close();
  assert.deepEqual(
    faults.filter((fault) => !fault.startsWith("data:")),
    [],
  );
}

/**
 * Waits until the text is visible.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} hasText
 */
const sees = (page, selector, hasText) =>
  page.locator(selector, { hasText }).filter({ visible: true }).first().waitFor();

/**
 * @param {Page} page
 * @param {string} button
 */
async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return fs.readFileSync(await file.path());
}

/** @param {string[]} args */
function report(...args) {
  const file = path.join(folder, "report.html");
  execFileSync(ROBOTSCOPE, [...args, "--format", "html", "--force", "-o", file]);
  return pathToFileURL(file).href;
}

/** @param {Page} page */
async function play(page) {
  await page.getByText("Play the WAV file").click();
  const seconds = await page
    .locator("audio")
    .evaluate(async (/** @type {HTMLAudioElement} */ audio) => {
      await audio.play();
      await new Promise((resolve) => audio.addEventListener("ended", resolve));
      return audio.currentTime;
    });
  assert.ok(Math.abs(seconds - 1) < 0.1, `it played for ${seconds} s`);
}

test("upload, select a finding, play, get a verdict, edit and repair", () =>
  visit(PAGE, async (page) => {
    await page.setInputFiles("#file", WAV);
    await sees(page, "h1", "inside a WAV file");
    await page
      .locator(".finding", { hasText: "embedded-payload" })
      .locator(".exhibit")
      .press("Enter");
    await sees(page, ".window mark", "52 49 46 46");
    await sees(page, ".trace [aria-current]", "of wav data");
    await play(page);

    await page.fill("#urls", "/drafts/plan");
    await sees(page, "#verdicts", /disallow[^]*line 4: Disallow: \/drafts\//);
    await page.fill("#editor", (await page.inputValue("#editor")).replace("/drafts/", "/papers/"));
    await sees(page, "#verdicts", "no rule matches");
    const edited = fs.readFileSync(WAV, "latin1").replace("/drafts/", "/papers/");
    assert.ok(
      (await download(page, "#body")).toString("latin1") === edited.slice(edited.indexOf("RIFF")),
    );
    assert.match(String(await download(page, "#fix")), /^User-agent: \*\nDisallow: \/papers\/$/m);
    await sees(page, "#account", "Proved");
    await page.click("#undo");
    await sees(page, "#verdicts", "line 4");
  }));

test("paste, set the status, fetch a URL and drop UTF-16", () =>
  visit(PAGE, async (page) => {
    await page.fill("#editor", "User-agent: *\nAllow: /\n");
    await sees(page, "p", "Pasted text has lost its original bytes");
    await page.fill("#status", "503");
    await sees(page, "#verdicts", "closes the site");

    await page.fill("#address", SITE);
    await page.press("#address", "Enter");
    await sees(page, ".rules", "/vault");

    const bytes = [...fs.readFileSync("samples/wide-encoding.txt")];
    const dataTransfer = await page.evaluateHandle((content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(content)], "robots.txt"));
      return transfer;
    }, bytes);
    await page.dispatchEvent("body", "drop", { dataTransfer });
    await sees(page, "h1", "UTF-16");
    assert.deepEqual([...(await download(page, "#body"))], bytes);
  }));

test("a lesson opens its sample in the analyser", () =>
  visit(`${PAGE}/lessons`, async (page) => {
    await page.getByText("You can put a poem in the file").click();
    await sees(page, ".verdicts", "line 6: disallow: /");
    await page.getByText("Open it in the analyser").first().click();
    await sees(page, "#verdicts", /\/index.html\s*line 6: disallow: \//);
  }));

test("script in a body, a header or a file name never runs", async () => {
  const head = `HTTP/1.1 200 OK\r\nContent-Type: text/html; ${MARKUP}\r\n${MARKUP}\r\n\r\n`;
  const buffer = Buffer.from(`${head}${MARKUP}\nUser-agent: *\nDisallow: /${MARKUP}\n`);
  const name = "<img src=x onerror=alert(4)>.http";
  /** @param {Page} page */
  const isText = async (page) => {
    await sees(page, "b", name);
    assert.equal(await page.locator("main :is(script, img, [onload])").count(), 0);
  };
  await visit(PAGE, async (page) => {
    await page.setInputFiles("#file", { name, mimeType: "text/html", buffer });
    await page.fill("#urls", `/${MARKUP}\n${MARKUP}`);
    await sees(page, "#verdicts code", MARKUP);
    await sees(page, "#response", MARKUP);
    await isText(page);
  });
  const file = path.join(folder, name);
  fs.writeFileSync(file, buffer);
  await visit(report(file), isText);
  await visit(report(file, WAV), async (page) => {
    await page.fill("#filter", "onerror");
    assert.equal(await page.locator(".input:visible").count(), 1);
    await isText(page);
  });
});

test("a saved report plays its sound, and works on a phone without JavaScript", async () => {
  await visit(report(WAV), play);
  const phone = { javaScriptEnabled: false, viewport: { width: 360, height: 740 } };
  await visit(
    report(WAV),
    async (page) => {
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
      await page.locator(".rules a", { hasText: "/search/about" }).click();
      await sees(page, ".window", "Line 6 in the trace");
      await page.click(".close");
      await page.locator(".inspector").waitFor({ state: "hidden" });
    },
    phone,
  );
});
