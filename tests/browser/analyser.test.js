// An owner's and a teacher's work, in each browser, on `serve` and on the static site.
"use strict";

const assert = require("node:assert/strict");
const { Buffer } = require("node:buffer");
const { after, before, describe, test } = require("node:test");
const { BROWSERS, Browser, MARKUP, PHONE, eventually } = require("./browser.js");
const { fileHost, serve } = require("./servers.js");

/** @typedef {import("./browser.js").Tab} Tab */

const RULES = "User-agent: *\nDisallow: /drafts/\n";

/**
 * A group with a rule on each line after the first.
 * @param {number} count
 */
const lines = (count) =>
  Array.from({ length: count }, (_, row) => (row ? `Disallow: /p${row + 1}/` : "User-agent: *"));

/** @type {Record<string, (tab: Tab) => Promise<void>>} */
const WORK = {
  async "an owner finds a typo, fixes it and undoes that"(tab) {
    const text = lines(60).with(36, "Disalow: /p37/").join("\n");
    await tab.paste("#text", text);
    await tab.sees("#summary h1", "line 37");
    await tab.click(".card h3", "misspelling");
    await tab.sees(".row.current.warning i", /^37$/);
    await tab.sees("#text:focus");
    await tab.click(".row.warning i");
    await tab.sees(".card:focus", "misspelling");

    await tab.click(".fix", "changes no verdict");
    await tab.sees("#text", "Disallow: /p37/");
    await tab.sees("#summary", "No findings");
    await tab.pressWithControl("z");
    await tab.sees(".row.warning i", /^37$/);
    await tab.click("#redo");
    assert.equal(String(await tab.download("#save-body")), lines(60).join("\n"));

    await tab.paste("#text", `${RULES}Disallow: admin/\n`);
    await tab.click("[data-repair]", "revive");
    await tab.sees("#account", "/admin/");
    await tab.sees("#text", "Disallow: /admin/");
  },

  async "an owner tests many URLs for two crawlers"(tab) {
    await tab.paste("#text", [...lines(300), "User-agent: GPTBot", "Disallow: /"].join("\n"));
    await tab.click(".tabs label", "Test URLs");
    await tab.paste("#agents", "Googlebot, GPTBot");
    const urls = Array.from({ length: 1100 }, (_, it) => `https://example.com/p${250 + it}/`);
    await tab.paste("#urls", urls.join("\n"));
    await tab.sees("#verdict-totals", "1,049 allowed and 1,151 disallowed");
    await tab.click("#verdicts button", "line 250");
    await tab.sees(".row.current i", /^250$/);
  },

  async "an edit keeps a BOM, CRLF and UTF-16"(tab) {
    const windows = (/** @type {string} */ text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
    for (const encoding of /** @type {const} */ (["utf8", "utf16le"])) {
      await tab.open(`${encoding}.txt`, Buffer.from(windows(RULES), encoding));
      await tab.sees("#name", encoding);
      assert.deepEqual(await tab.texts("#text"), [RULES]);
      await tab.typeAfter("/drafts/", "a\n#");
      await tab.sees("#summary", "the user edited the body");
      const edited = windows(RULES.replace("/drafts/", "/drafts/a\n#"));
      assert.deepEqual(await tab.download("#save-body"), Buffer.from(edited, encoding));
    }
    await tab.click("#byte-view");
    await tab.sees("#text", String.raw`\xff\xfeU\x00s\x00`);
    await tab.click("#revert");
    await tab.sees("#summary", /^(?![^]*edited)[^]*UTF-16/);
    await tab.click("#undo");
    await tab.sees("#summary", "the user edited the body");
  },

  async "a reload, Back and Clear lose nothing"(tab) {
    await tab.paste("#text", "# my own text");
    // More than sessionStorage takes.
    const large = RULES + `#${"-".repeat(998)}\n`.repeat(6000);
    await tab.open("large.txt", large);
    await tab.typeAfter("/drafts/", "a");
    await tab.paste("#status", "503");
    await tab.sees("#summary", "edited the body and set the status");
    await tab.page.reload();
    await tab.sees("#summary", "edited the body and set the status");
    assert.ok(String(await tab.download("#save-body")) === large.replace("/drafts/", "/drafts/a"));

    await tab.page.evaluate((text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "small.txt"));
      const drop = Object.defineProperty(new Event("drop"), "dataTransfer", {
        value: dataTransfer,
      });
      document.dispatchEvent(drop);
    }, RULES);
    await tab.sees("#summary", "small.txt");
    assert.deepEqual(await tab.texts("#status"), [""]);
    await tab.paste("#status", "404");
    await tab.click("nav a", "Lessons");
    await tab.sees("h1", "put to the test");
    await tab.page.evaluate(() => history.back());
    await tab.sees("#status", "404");
    await tab.click("#clear");
    await tab.sees("#welcome");
    assert.deepEqual(await tab.texts("#text, #status"), ["", ""]);
    await tab.click("#undo-notice");
    await tab.sees("#summary", "The status is set to 404");
  },

  async "a file that cannot be read leaves no report, and takes no text"(tab) {
    await tab.paste("#text", RULES);
    await tab.sees("#summary", "No findings");
    await tab.open("broken.http", "no head");
    await tab.sees("#failure", "does not start with an HTTP head");
    assert.deepEqual(await tab.texts("#summary, #text"), [RULES]);
    await tab.click("#dismiss");
    await tab.paste("#status", "5");
    await tab.sees("#problem", "from 200 to 599");
    assert.deepEqual(await tab.texts("#summary"), []);
  },

  async "a teacher edits the rules in a sound, plays it and goes back to the lesson"(tab) {
    await tab.click("nav a", "Lessons");
    await tab.click(".course a", "A WAV file can be");
    await tab.sees("main", "Lesson 3 of");
    await tab.click("a", "Open polyglot.wav in the analyser");
    await tab.sees("#verdicts", /disallow[^]*line 4: Disallow: \/drafts\//);
    await tab.typeAfter("/drafts/", "old");
    await tab.sees("#verdicts", "no rule matches");
    await tab.click("[data-play]");
    await tab.sees("#player");
    assert.equal(await tab.duration(), 1);
    await tab.click("#full-report > summary");
    await tab.sees("#details", "/drafts/old");

    await tab.click(".back", "Lesson 3");
    await tab.click("[rel=prev]", "lesson 2");
    await tab.sees("h1", "You can put a poem");
    await tab.click("nav a", "Analyser");
    await tab.sees("#text", "/drafts/old");
    await tab.click("nav a", "Lessons");
    await tab.click(".course a", "proves who came");
    await tab.sees(".exhibit", 'GET /trap/ HTTP/1.1" 200');
  },

  async "script in a body, a header or a name stays text, and a phone is wide enough"(tab) {
    await tab.page.setViewport(PHONE);
    const head = `HTTP/1.1 200 OK\r\nContent-Type: text/html; ${MARKUP}\r\n${MARKUP}\r\n\r\n`;
    const name = "<img src=x onerror=alert(4)>.http";
    await tab.open(name, `${head}${MARKUP}\nUser-agent: *\nDisallow: /${MARKUP}\n`);
    await tab.sees("#summary b", name);
    await tab.click(".tabs label", "Test URLs");
    await tab.paste("#urls", `/${MARKUP}\n${MARKUP}`);
    await tab.sees("#verdicts code", MARKUP);
    await tab.click("#full-report > summary");
    await tab.sees("#response", MARKUP);
    assert.equal(await tab.page.$("main :is(script, img, [onload])"), null);
    const overflow = () => document.documentElement.scrollWidth - innerWidth;
    assert.ok(await eventually(async () => (await tab.page.evaluate(overflow)) <= 0));
  },
};

for (const name of BROWSERS) {
  describe(name, () => {
    /** @type {Browser} */
    let browser;
    before(async () => (browser = await Browser.launch(name)));
    after(() => browser.close());

    for (const [where, start] of Object.entries({ serve, static: fileHost })) {
      for (const [title, work] of Object.entries(WORK)) {
        test(`${where}: ${title}`, async (context) => {
          const server = await start();
          context.after(server.stop);
          await browser.visit(server.url, work);
        });
      }
    }

    test("static: it says how to bring a live site", async (context) => {
      const host = await fileHost();
      context.after(host.stop);
      await browser.visit(host.url, async (tab) => {
        await tab.click("button", "Check a live site");
        await tab.sees("#live-site", "curl -iL -o robots.http");
      });
    });
  });
}
