// Pages put together at random from pieces that change how the next ones are read.
"use strict";

const { CODE, SCRIPT, SVG, XHTML, cross, typed } = require("./parts.js");

const NAMES =
  `svg math template select table style title textarea noscript script iframe p head body
  foreignObject mtext desc frameset col xmp`.split(/\s+/);
const HTML = [
  ...NAMES.flatMap((it) => [`<${it}>`, `</${it}>`]),
  "<!--",
  "-->",
  "<![CDATA[",
  "]]>",
  '<a b="',
  '">',
  "a",
  "\n",
  `<meta http-equiv=content-security-policy content="script-src 'none'">`,
];
const XML = [
  "<a>",
  "</a>",
  `<a ${XHTML}>`,
  `<a ${SVG}>`,
  '<a xmlns="">',
  "<template>",
  "</template>",
  "<script>",
  "</script>",
  "<!--",
  "-->",
  "<![CDATA[",
  "]]>",
  "<?a ",
  "?>",
  "\n",
  "a",
  "&amp;",
  "<b/>",
];
const CODES = [SCRIPT, SCRIPT, `<svg onload="${CODE}"/>`, `<img src="/none" onerror="${CODE}"/>`];

let state = 9309;

/** @param {string[]} choices */
function pick(choices) {
  state = (state * 48271) % 2147483647;
  return choices[state % choices.length];
}

/** @type {(count: number, make: () => string) => string[]} */
const times = (count, make) => Array.from({ length: count }, make);

/** @param {string[]} pieces */
const page = (pieces) => [...times(4, () => pick(pieces)), pick(CODES), pick(pieces)].join("");

module.exports = [
  ...cross(
    [typed("text/html")],
    times(250, () => page(HTML)),
  ),
  ...cross(
    [typed("text/xml")],
    times(100, () => `<r ${XHTML}>${page(XML)}`),
  ),
];
