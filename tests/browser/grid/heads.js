// Odd and repeated fields, statuses, content codings and charsets.
"use strict";

const { Buffer } = require("node:buffer");
const zlib = require("node:zlib");
const { PAGE, RULES, SCRIPT, WAV, cross, ok, typed, utf16be, utf16le } = require("./parts.js");

const TYPES = [
  "",
  "text",
  "html",
  "text/",
  "/html",
  "/",
  "TEXT/HTML",
  "text/html;",
  "text/html ; a=b",
  "text/html x",
  "text/html(x)",
  "text /html",
  "text/ html",
  '"text/html"',
  "text/html/x",
  "text/plain charset=utf-8",
  ";text/html",
  "text/plain, text/html",
  "text/html, text/plain",
  "text/html,",
  "text/html, x",
  "text/html, */*",
  "text/html, */*;q=1",
  'text/plain; a=",text/html"',
  "text/plain; a=,text/html",
  'text/html; a=",text/plain',
  "text/html, unknown/unknown",
  "text/h\xe9",
];
const REPEATED = [
  ["text/plain", "text/html"],
  ["text/html", "text/plain"],
  ["text/html", ""],
  ["", "text/plain"],
];
const ODD_LINES = [
  "Content-Type : text/html",
  "CONTENT-TYPE:text/html",
  "Content-Type:\r\n text/html",
  "Content Type: text/html",
  "Content-Type; text/html",
  "Content-Type\t: text/html",
  "A: b\rContent-Type: text/html",
];
const OPTIONS = [
  "NoSniff",
  "nosniff, nosniff",
  "nosniff, a",
  "a, nosniff",
  "nosniff;",
  '"nosniff"',
  "",
  "nosniff\r\nX-Content-Type-Options: nosniff",
];
const DISPOSITIONS = [
  "attachment",
  "ATTACHMENT; filename=a",
  "inline",
  "inline; filename=a.html",
  "",
  "x",
  "form-data",
  "filename=a",
  "attachment a",
  '"attachment"',
  ";attachment",
  "attachment;",
  "attachment, inline",
  "inline, attachment",
  "attachment, attachment",
  "attachment; filename=a,b",
  'attachment; filename="a,b"',
  "inline\r\nContent-Disposition: attachment",
  "attachment\r\nContent-Disposition: attachment",
];
const STATUSES = [
  201, 203, 204, 205, 206, 299, 300, 301, 304, 400, 401, 403, 404, 407, 410, 429, 500, 503, 999,
];

/** @type {(pack: (bytes: Buffer) => Buffer, text: string) => string} */
const packed = (pack, text) => pack(Buffer.from(text, "latin1")).toString("latin1");

/** @param {string} text */
function codings(text) {
  const gzip = packed(zlib.gzipSync, text);
  return [
    ["gzip", gzip],
    ["X-GZIP", gzip],
    ["gzip", text],
    ["gzip", gzip.slice(0, -8)],
    ["gzip", `${gzip}junk`],
    ["gzip, gzip", packed(zlib.gzipSync, gzip)],
    ["gzip, gzip", gzip],
    ["identity", text],
    ["identity", gzip],
    ["utf-8", text],
    ["deflate", packed(zlib.deflateSync, text)],
    ["deflate", packed(zlib.deflateRawSync, text)],
    ["deflate", text],
    ["br", packed(zlib.brotliCompressSync, text)],
    ["br", text],
    ["zstd", text],
  ];
}

const WIDE = [
  SCRIPT,
  utf16le(SCRIPT),
  utf16be(SCRIPT),
  utf16le(`\ufeff${SCRIPT}`),
  `\xef\xbb\xbf${SCRIPT}`,
];
const CHARSETS = ["utf-8", "utf-16", "UTF-16BE", "iso-2022-kr", "utf-7", "utf-32"];
const SPLIT_SCRIPT = SCRIPT.replace("<scr", "<scr\x1b(B");

module.exports = [
  ...cross(
    [
      ...TYPES.map((it) => typed(it)),
      ...REPEATED.map(([first, last]) => typed(first, `Content-Type: ${last}`)),
      ...ODD_LINES.map((it) => ok(it)),
    ],
    [SCRIPT, `${RULES}#${SCRIPT}`],
  ),
  ...cross(
    OPTIONS.map((it) => ok(`X-Content-Type-Options: ${it}`)),
    [SCRIPT],
  ),
  ...cross(
    DISPOSITIONS.map((it) => typed("text/html", `Content-Disposition: ${it}`)),
    [SCRIPT],
  ),
  ...cross(
    STATUSES.map((it) => `${it} X\r\nContent-Type: text/html`),
    [SCRIPT, ""],
  ),
  ...cross(
    [206, 300, 404, 500].map((it) => `${it} X\r\nContent-Type: text/plain`),
    [RULES, WAV],
  ),
  ...cross(["404 X\r\nContent-Type: text/html\r\nContent-Disposition: attachment"], [SCRIPT]),
  ...cross(
    ["5", "31, 31", "31, 32", "500", "x"].map((it) => typed("text/html", `Content-Length: ${it}`)),
    [SCRIPT],
  ),
  ...codings(RULES).map(([coding, body]) => ({
    head: typed("text/plain", `Content-Encoding: ${coding}`),
    body,
  })),
  ...codings(SCRIPT).map(([coding, body]) => ({
    head: typed("text/html", `Content-Encoding: ${coding}`),
    body,
  })),
  ...cross(
    CHARSETS.map((it) => typed(`text/html; charset=${it}`)),
    WIDE,
  ),
  ...cross(
    [typed("text/html"), typed("text/html; charset=iso-2022-jp")],
    [
      SPLIT_SCRIPT,
      `<meta charset=iso-2022-jp>${SPLIT_SCRIPT}`,
      `<meta charset=utf-16>${SCRIPT}`,
      `\x1b$B${SCRIPT}`,
    ],
  ),
  ...cross(
    [typed("text/html"), typed("text/xml")],
    [utf16le, utf16be].flatMap((wide) => [
      wide(`\ufeff${PAGE}`),
      wide(`<?xml version="1.0"?>${PAGE}`),
      wide(PAGE),
    ]),
  ),
];
