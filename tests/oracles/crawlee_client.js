// Crawlee, fetching the file itself. fetch_oracle.py describes the messages.
"use strict";

const { readFileSync } = require("node:fs");
const { stdout } = require("node:process");
const { RobotsTxtFile } = require("@crawlee/utils");

/**
 * @param {string[]} urls
 * @returns {Promise<string>}
 */
async function verdicts(urls) {
  // Crawlee's BasicCrawler catches whatever the fetch throws, and crawls on without rules.
  const file = await RobotsTxtFile.find(urls[0]).catch(() => undefined);
  return urls.map((url) => (!file || file.isAllowed(url) ? "A" : "D")).join("");
}

async function main() {
  const answers = [];
  for (const urls of JSON.parse(readFileSync(0, "utf8"))) {
    answers.push(await verdicts(urls));
  }
  stdout.write(JSON.stringify(answers));
}

main();
