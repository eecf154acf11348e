// How long the page takes from a keystroke to new findings, on real files of about 100 KB.
//
//     ROBOTSCOPE_SITE=target/pages node benches/keystroke.js CORPUS [chromium | firefox-esr]
//
// It types at the end of a misspelt rule, so that every answer has a new finding and a fix to try.
// The time runs from the key's event to the end of the first frame that has the answer.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { Browser } = require("../tests/browser/browser.js");
const { fileHost } = require("../tests/browser/servers.js");

const [SIZE, FILES, KEYS] = [100_000, 10, 20];
const RULE = "Disalow: /typed";

/** Runs in the page, and gives the time that the next keystroke takes. */
function timeNextKey() {
  /** @type {Promise<number>} */
  const time = new Promise((resolve) => {
    let start = 0;
    addEventListener("keydown", (event) => (start = event.timeStamp), { once: true });
    const observer = new MutationObserver(() => {
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    observer.observe(/** @type {Node} */ (document.getElementById("finding-list")), {
      childList: true,
    });
  });
  return { time };
}

/**
 * The files in UTF-8 with rules whose size is nearest to `SIZE`.
 * @param {string} corpus
 */
function choose(corpus) {
  const files = fs.readdirSync(corpus).map((name) => ({
    name,
    text: fs.readFileSync(path.join(corpus, name), "utf8"),
  }));
  const distance = (/** @type {{ text: string }} */ it) => Math.abs(it.text.length - SIZE);
  const real = files.filter(({ text }) => /^disallow:/im.test(text) && !/\ufffd|<html/i.test(text));
  return real.sort((a, b) => distance(a) - distance(b)).slice(0, FILES);
}

/** @param {number[]} times */
function summary(times) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (/** @type {number} */ share) => sorted[Math.floor(share * times.length)].toFixed(0);
  return `median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`;
}

async function main() {
  const [corpus, name = "chromium"] = process.argv.slice(2);
  const host = await fileHost();
  const browser = await Browser.launch(/** @type {"chromium"} */ (name));
  /** @type {number[]} */
  const all = [];
  for (const file of choose(corpus)) {
    await browser.visit(host.url, async (tab) => {
      await tab.open("robots.txt", `User-agent: *\n${RULE}\n${file.text}`);
      await tab.sees(".card", "misspelling");
      await tab.typeAfter(RULE, "");
      const times = [];
      for (let key = 0; key < KEYS; key++) {
        const timer = await tab.page.evaluateHandle(timeNextKey);
        await tab.page.keyboard.press("a");
        times.push(await timer.evaluate(({ time }) => time));
      }
      console.log(`${file.name}, ${file.text.length} characters: ${summary(times)}`);
      all.push(...times);
    });
  }
  console.log(`All: ${summary(all)}; load ${os.loadavg()[0].toFixed(1)}`);
  await browser.close();
  host.stop();
}

main();
