// What the responses of the grid are made of. A character stands for one byte.
"use strict";

const { Buffer } = require("node:buffer");
const { createHash } = require("node:crypto");

/** @typedef {{head: string, body: string}} Case The head starts at the status code. */

const CODE = "console.log(7)";
const SCRIPT = `<script>${CODE}</script>`;
const RULES = "User-agent: *\nDisallow: /a\n";
const XHTML = 'xmlns="http://www.w3.org/1999/xhtml"';
const SVG = 'xmlns="http://www.w3.org/2000/svg"';
/** It runs as HTML and as XML. */
const PAGE = `<html ${XHTML}>${SCRIPT}</html>`;
const WAV =
  "RIFF\x24\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data\0\0\0\0";
const PNG = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

/**
 * Each head with each body.
 * @param {string[]} heads
 * @param {string[]} bodies
 * @returns {Case[]}
 */
const cross = (heads, bodies) => heads.flatMap((head) => bodies.map((body) => ({ head, body })));

/** @param {string[]} fields */
const ok = (...fields) => ["200 OK", ...fields].join("\r\n");

/** @type {(type: string, ...fields: string[]) => string} */
const typed = (type, ...fields) => ok(`Content-Type: ${type}`, ...fields);

/** @param {string} text */
const utf16le = (text) => Buffer.from(text, "utf16le").toString("latin1");

/** @param {string} text */
const utf16be = (text) => Buffer.from(text, "utf16le").swap16().toString("latin1");

/** A hash source of a Content Security Policy. */
const hash = (code = CODE, algorithm = "sha256") =>
  `'${algorithm}-${createHash(algorithm).update(code).digest("base64")}'`;

module.exports = {
  CODE,
  PAGE,
  PNG,
  RULES,
  SCRIPT,
  SVG,
  WAV,
  XHTML,
  cross,
  hash,
  ok,
  typed,
  utf16be,
  utf16le,
};
