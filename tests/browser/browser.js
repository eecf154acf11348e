// Starts Chromium and Firefox, and uses a page as a person would.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const process = require("node:process");
const { setTimeout: sleep } = require("node:timers/promises");
const puppeteer = require("puppeteer-core");

/** @typedef {"chromium" | "firefox-esr"} BrowserName */

/** @type {BrowserName[]} */
const BROWSERS = ["chromium", "firefox-esr"];
const DESKTOP = { width: 1280, height: 800 };
const PHONE = { width: 360, height: 740 };
const MARKUP = `"'><script>alert(1)</script><img src=x onerror=alert(2)><svg onload=alert(3)>`;

/** A browser with a folder for the files that it opens and downloads. */
class Browser {
  /**
   * @param {import("puppeteer-core").Browser} driver
   * @param {string} folder
   */
  constructor(driver, folder) {
    this.driver = driver;
    this.folder = folder;
  }

  /** @param {BrowserName} name */
  static async launch(name) {
    const places = (process.env.PATH ?? "").split(path.delimiter);
    const executablePath = places.map((it) => path.join(it, name)).find(fs.existsSync);
    assert.ok(executablePath, `${name} is not on PATH`);
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "robotscope-"));
    const downloadPath = path.join(folder, "downloads");
    fs.mkdirSync(downloadPath);
    const quiet = ["--disable-gpu", "--disable-quic", "--disable-component-update"];
    /** @type {Record<BrowserName, import("puppeteer-core").LaunchOptions>} */
    const options = {
      chromium: {
        args: process.getuid?.() === 0 ? [...quiet, "--no-sandbox"] : quiet,
        downloadBehavior: { policy: "allow", downloadPath },
      },
      "firefox-esr": {
        browser: "firefox",
        extraPrefsFirefox: {
          "browser.download.folderList": 2,
          "browser.download.dir": downloadPath,
          "browser.download.alwaysOpenPanel": false,
        },
      },
    };
    const launching = { executablePath, defaultViewport: DESKTOP, timeout: 90_000 };
    return new Browser(await puppeteer.launch({ ...launching, ...options[name] }), folder);
  }

  async close() {
    await this.driver.close();
    fs.rmSync(this.folder, { recursive: true });
  }

  /**
   * Uses a new tab, and fails if it opens a dialog, throws, breaks its policy or asks for
   * anything outside the folder of `url`.
   * @param {string} url
   * @param {(tab: Tab) => Promise<void>} use
   */
  async visit(url, use) {
    const page = await this.driver.newPage();
    /** @type {string[]} */
    const faults = [];
    const isOwn = (/** @type {string} */ it) =>
      it.startsWith(new URL(".", url).href) || /^(blob|data):|\/favicon\.ico$/.test(it);
    page.on("dialog", (dialog) => dialog.accept().finally(() => faults.push(dialog.type())));
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("console", (it) => /Security.Policy/.test(it.text()) && faults.push(it.text()));
    page.on("request", (request) => isOwn(request.url()) || faults.push(request.url()));
    try {
      await page.goto(url);
      await use(new Tab(page, this.folder));
    } finally {
      await page.close();
    }
    assert.deepEqual(faults, []);
  }
}

class Tab {
  /**
   * @param {import("puppeteer-core").Page} page
   * @param {string} folder
   */
  constructor(page, folder) {
    this.page = page;
    this.folder = folder;
  }

  /**
   * Waits until a visible element shows the text, or has it as its value.
   * @param {string} selector
   * @param {string | RegExp} [wanted]
   */
  async sees(selector, wanted = "") {
    const matches = (/** @type {string} */ text) =>
      typeof wanted === "string" ? text.includes(wanted) : wanted.test(text);
    /** @type {string[]} */
    let texts = [];
    const isSeen = await eventually(async () => {
      // It fails while the tab goes to another page.
      texts = await this.texts(selector).catch(() => []);
      return texts.some(matches);
    });
    assert.ok(isSeen, `${selector} shows no ${wanted}, but: ${texts.join(" | ").slice(0, 500)}`);
  }

  /**
   * What each visible element shows.
   * @param {string} selector
   */
  texts(selector) {
    return this.page.evaluate(
      (it) =>
        [.../** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll(it))]
          .filter((element) => element.checkVisibility())
          .map((element) =>
            element.matches("input, textarea") ? element.value : element.innerText,
          ),
      selector,
    );
  }

  /**
   * Clicks the first visible element with the text, once the page has caught up.
   * @param {string} selector
   * @param {string} [text]
   */
  async click(selector, text = "") {
    await this.sees(selector, text);
    await eventually(async () => (await this.texts("#outcome[aria-busy=true]")).length === 0);
    const element = await this.page.evaluateHandle(
      (all, wanted) => {
        const has = (/** @type {Element} */ it) =>
          it.checkVisibility() && it.textContent?.includes(wanted);
        return /** @type {Element} */ ([...document.querySelectorAll(all)].find(has));
      },
      selector,
      text,
    );
    await element.click();
  }

  /**
   * Replaces all that a field holds.
   * @param {string} selector
   * @param {string} text
   */
  async paste(selector, text) {
    await this.sees(`${selector}:not([readonly])`);
    await this.page.$eval(
      selector,
      (field, value) => {
        Object.assign(field, { value });
        field.dispatchEvent(new InputEvent("input", { inputType: "insertFromPaste" }));
      },
      text,
    );
  }

  /**
   * Types at the end of the first `anchor` in the editor.
   * @param {string} anchor
   * @param {string} text
   */
  async typeAfter(anchor, text) {
    await this.sees("#text", anchor);
    await this.page.$eval(
      "textarea#text",
      (box, it) => {
        box.focus();
        box.selectionStart = box.selectionEnd = box.value.indexOf(it) + it.length;
      },
      anchor,
    );
    await this.page.keyboard.type(text);
  }

  /** @param {import("puppeteer-core").KeyInput} key */
  async pressWithControl(key) {
    await this.page.keyboard.down("Control");
    await this.page.keyboard.press(key);
    await this.page.keyboard.up("Control");
  }

  /**
   * @param {string} name
   * @param {Uint8Array | string} content
   */
  async open(name, content) {
    const file = path.join(this.folder, name);
    fs.writeFileSync(file, content);
    await this.sees("#text:not([readonly])");
    await (await this.page.$("input#file"))?.uploadFile(file);
  }

  /** @param {string} selector */
  async download(selector) {
    const folder = path.join(this.folder, "downloads");
    await this.click(selector);
    // A browser writes under another name first.
    const whole = () => {
      const [name, ...others] = fs.readdirSync(folder);
      const file =
        others.length === 0 && /^[^.].*\.(txt|html)$/.test(name) && path.join(folder, name);
      return file && fs.statSync(file, { throwIfNoEntry: false })?.size ? file : undefined;
    };
    const file = await eventually(async () => whole());
    assert.ok(file, "nothing was downloaded");
    const bytes = fs.readFileSync(file);
    fs.rmSync(file);
    return bytes;
  }

  /** How many seconds the page's player finds in its sound. */
  duration() {
    return this.page.$eval("audio:not([hidden])", async (audio) => {
      if (audio.preload === "none") Object.assign(audio, { preload: "auto" }).load();
      if (audio.readyState === 0) {
        await new Promise((resolve) => (audio.onloadedmetadata = audio.onerror = resolve));
      }
      return Math.round(audio.duration * 10) / 10;
    });
  }
}

/**
 * The first truthy result of `attempt`, within a minute.
 * @template T
 * @param {() => Promise<T>} attempt
 */
async function eventually(attempt) {
  const deadline = Date.now() + 60_000;
  while (Date.now() < deadline) {
    const result = await attempt();
    if (result) return result;
    await sleep(30);
  }
  return undefined;
}

module.exports = { BROWSERS, Browser, MARKUP, PHONE, Tab, eventually };
