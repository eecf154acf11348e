// A report and an overview, as files.
"use strict";

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, before, describe, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { BROWSERS, Browser, MARKUP } = require("./browser.js");
const { setting } = require("./servers.js");

/** @typedef {import("puppeteer-core").Page} Page */

const DESKTOP = { width: 1280, height: 720 };
const PHONE = { width: 360, height: 640 };
const JUNK = ".regions li:nth-child(3) a";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "robotscope-"));
after(() => fs.rmSync(folder, { recursive: true }));

/**
 * Scans the inputs, or else the text, and returns the URL of the result.
 * @param {string[]} inputs
 * @param {string} [input]
 */
function scan(inputs, input) {
  const file = path.join(fs.mkdtempSync(path.join(folder, "scan-")), "report.html");
  spawnSync(setting("ROBOTSCOPE"), ["scan", ...inputs, "--format=html", "-o", file], { input });
  return pathToFileURL(file).href;
}

/** @type {(count: number, line: (index: number) => string) => string} */
const lines = (count, line) => Array.from({ length: count }, (_, it) => `${line(it)}\n`).join("");

const WAV = scan(["samples/wav-polyglot.http"]);
const LONG = scan(["-"], `User-agent: *\n${lines(600, (it) => `Disallow: /${it}/`)}`);
const HACKED = scan(
  ["-"],
  `User-agent: *\nDisallow: /a${" ".repeat(300)}# <?php eval($_POST[1]); ?>\n` +
    `<div style="display:none">\n${lines(40, (it) => `<a href="//${it}.example">pills ${it}</a>`)}</div>`,
);
const OVERVIEW = scan(["bom", "stray-bom", "hidden-links"].map((name) => `samples/${name}.txt`));

/** @type {(page: Page, selector: string) => Promise<string>} */
const shownText = (page, selector) =>
  page.$eval(selector, (it) => /** @type {HTMLElement} */ (it).innerText);

/** @type {(page: Page, selector: string) => Promise<boolean>} */
const hasFocus = (page, selector) => page.$eval(selector, (it) => it === document.activeElement);

/**
 * Whether the element is on the screen from top to bottom, with nothing over it.
 * @type {(page: Page, selector: string) => Promise<boolean>}
 */
const isInSight = (page, selector) =>
  page.$eval(selector, (element) => {
    const { left, width, top, bottom } = element.getBoundingClientRect();
    const at = (/** @type {number} */ y) => document.elementFromPoint(left + width / 2, y);
    return element.contains(at(top + 2)) && element.contains(at(bottom - 2));
  });

for (const name of BROWSERS) {
  describe(name, () => {
    /** @type {Browser} */
    let browser;
    before(async () => (browser = await Browser.launch(name)));
    after(() => browser.close());

    /** @type {(url: string, size: typeof PHONE, use: (page: Page) => Promise<void>) => Promise<void>} */
    const visit = (url, size, use) =>
      browser.visit(url, async ({ page }) => {
        await page.setViewport(size);
        await use(page);
      });

    test("the next step is on the first screen, and nothing is too wide", async () => {
      for (const size of [DESKTOP, PHONE]) {
        for (const url of [WAV, HACKED, OVERVIEW]) {
          await visit(url, size, async (page) => {
            assert.ok(url === OVERVIEW || (await isInSight(page, ".next-step")));
            assert.ok(await page.$eval("html", (it) => it.scrollWidth <= it.clientWidth));
          });
        }
      }
    });

    test("every injected line can be read", () =>
      visit(HACKED, DESKTOP, async (page) => {
        assert.match(await shownText(page, "#findings"), /\/a«300 spaces»# <\?php eval/);
        assert.doesNotMatch(await shownText(page, "#findings"), /pills 39/);
        await page.click(".finding .full summary");
        assert.match(await shownText(page, "#findings"), /pills 39/);
      }));

    test("a chunk shows its rules, and the focus goes there and back", () =>
      visit(WAV, DESKTOP, async (page) => {
        await page.focus(JUNK);
        await page.keyboard.press("Enter");
        const text = await shownText(page, ".window[aria-current]");
        assert.match(text, /Disallow: \/drafts\/[^]*Allow: \/search\/about/);
        assert.doesNotMatch(text, /of wav data/);
        assert.ok(await hasFocus(page, ".window[aria-current]"));
        await page.keyboard.press("Escape");
        assert.ok(await hasFocus(page, JUNK));
      }));

    test("a phone's sheet covers neither its link, nor the focus, nor its line", () =>
      visit(WAV, PHONE, async (page) => {
        await page.$eval(JUNK, (link) => link.scrollIntoView({ block: "end" }));
        await page.click(JUNK);
        assert.ok(await isInSight(page, JUNK));
        assert.ok(await isInSight(page, ".window[aria-current] .step:nth-of-type(2)"));
        await page.focus(".media summary");
        assert.ok(await isInSight(page, ".media summary"));
        await page.click('.window[aria-current] a[href="#line-4"]');
        assert.ok(await isInSight(page, "#line-4"));
        assert.ok(await hasFocus(page, "#line-4"));
        assert.equal(await page.$eval(".inspector", (it) => it.checkVisibility()), false);
      }));

    test("rules past those that are listed have links", () =>
      visit(LONG, DESKTOP, async (page) => {
        await page.click("#rules .more a");
        assert.ok((await isInSight(page, "#line-202")) && (await hasFocus(page, "#line-202")));
        await page.$eval("#rules .more a", (link) => link.setAttribute("href", "#line-555"));
        await page.click("#rules .more a");
        assert.ok(await isInSight(page, "#line-555"));
        assert.equal(await shownText(page, "#line-555"), "Disallow: /553/");
      }));

    test("printing opens the closed sections, and closes them again", () =>
      visit(HACKED, DESKTOP, async (page) => {
        const closed = () => page.$$eval("details:not([open], .trace *)", (all) => all.length);
        const onScreen = await closed();
        await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
        assert.deepEqual([onScreen > 0, await closed()], [true, 0]);
        await page.evaluate(() => dispatchEvent(new Event("afterprint")));
        assert.equal(await closed(), onScreen);
      }));

    test("the chart and the box filter an overview", () =>
      visit(OVERVIEW, PHONE, async (page) => {
        const names = () =>
          page.$$eval(".input:not([hidden]) b", (all) => all.map((it) => it.textContent));
        await page.click('[data-code="bom"]');
        assert.deepEqual(await names(), ["samples/bom.txt"]);
        assert.ok((await hasFocus(page, "#inputs")) && (await isInSight(page, "#matches")));
        assert.equal(await shownText(page, "#matches"), "1 with bom");
        await page.click("#show-all");
        assert.equal((await names()).length, 3);
        await page.keyboard.type("compromised");
        assert.deepEqual(await names(), ["samples/hidden-links.txt"]);
        await page.click(".input summary");
        assert.match(await shownText(page, ".input"), /line 1[^]*Fix: remove[^]*robotscope scan/);
      }));

    test("a finding shows its bytes, and the sound plays", () =>
      browser.visit(WAV, async (tab) => {
        await tab.click(".exhibit", "52 49 46 46");
        await tab.sees(".window mark", "52 49 46 46");
        await tab.click("summary", "Play the WAV file");
        assert.equal(await tab.duration(), 1);
      }));

    test("script in a body, a header or a file name never runs", async () => {
      const head = `HTTP/1.1 200 OK\r\nContent-Type: text/html; ${MARKUP}\r\n${MARKUP}\r\n\r\n`;
      const hostile = "<img src=x onerror=alert(4)>.http";
      const file = path.join(browser.folder, hostile);
      fs.writeFileSync(file, `${head}${MARKUP}\nUser-agent: *\nDisallow: /${MARKUP}\n`);
      /** @param {import("./browser.js").Tab} tab */
      const isText = async (tab) => {
        await tab.sees("b", hostile);
        assert.equal(await tab.page.$("main :is(script, img, [onload])"), null);
      };
      await browser.visit(scan([file]), isText);
      await browser.visit(scan([file, "samples/bom.txt"]), async (tab) => {
        await tab.page.type("#filter", "onerror");
        assert.equal((await tab.texts(".input")).length, 1);
        await isText(tab);
      });
    });

    // The driver turns scripts off in Chromium alone.
    if (name === "chromium")
      test("it works on a phone without JavaScript", () =>
        browser.visit(WAV, async (tab) => {
          await tab.page.setJavaScriptEnabled(false);
          await tab.page.setViewport(PHONE);
          await tab.page.reload();
          assert.equal(
            await tab.page.evaluate("document.documentElement.scrollWidth"),
            PHONE.width,
          );
          await tab.click(".rules a", "/search/about");
          await tab.sees(".window", "Line 6 in the trace");
          await tab.click(".close");
          assert.deepEqual(await tab.texts(".inspector"), []);
        }));
  });
}
