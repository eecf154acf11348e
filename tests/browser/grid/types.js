// Media types, and bodies that are sniffed.
"use strict";

const { PAGE, PNG, RULES, SCRIPT, WAV, cross, ok, typed, utf16be, utf16le } = require("./parts.js");

/** @type {(kind: string, subtypes: string) => string[]} */
const types = (kind, subtypes) => subtypes.split(/\s+/).map((it) => typed(`${kind}/${it}`));

const TYPES = [
  ...types(
    "text",
    `html xml xsl css csv x-csv tsv tab-separated-values comma-separated-values rtf
    calendar x-calendar vcalendar x-vcalendar vcard x-vcard x-vcf directory ldif qif x-qif ofx
    vnd.sun.j2me.app-descriptor x-ms-iqy x-ms-odc x-ms-rqy x-ms-contact markdown x-robots
    javascript json vtt event-stream x-php a+xml`,
  ),
  ...types(
    "application",
    `xml xhtml+xml rss+xml atom+xml rdf+xml mathml+xml xslt+xml json ld+json
    javascript x-javascript ecmascript x-ecmascript octet-stream unknown pdf ogg zip gzip wasm text
    x-httpd-php x-mpegurl vnd.apple.mpegurl msword yaml x-www-form-urlencoded`,
  ),
  ...types(
    "image",
    `png apng x-png jpeg jpg pjpeg gif webp bmp x-ms-bmp avif jxl heic tiff svg+xml
    x-icon vnd.microsoft.icon x-xbitmap`,
  ),
  ...types(
    "audio",
    `wav x-wav wave vnd.wave mpeg mp3 x-mp3 mp4 x-m4a aac ogg webm flac x-flac
    x-aiff midi basic mpegurl x-mpegurl matroska x-matroska`,
  ),
  ...types("video", "mp4 x-m4v webm ogg 3gpp mp2t mpeg quicktime x-msvideo matroska x-matroska"),
  ...[
    "text/pdf",
    "font/woff2",
    "unknown/unknown",
    "*/*",
    "binary/octet-stream",
    "model/a+json",
  ].map((it) => typed(it)),
];

const OPENINGS =
  `<!DOCTYPE html>|<!doctype htmlx>|<!DOCTYPE svg>|<html>|<HEAD>|<iframe></iframe>|<h1>|<h2>
  |<div>|<font>|<table>|<a>|<article>|<style></style>|<title></title>|<b>|<br/>|<p>|<pre>|<!---->|<span>
  |<img>|<svg>|<meta>|<?php ?>|<?XML ?>|< p>`.split(/\s*\|/);
const LEADS = ["#", "\xef\xbb\xbf", "\t\r\n ", "\x0b", "\x0c", "\0", "\xa0"];

const MAGIC = [
  WAV,
  PNG,
  "GIF87a",
  "GIF89a",
  "\xff\xd8\xff\xe0",
  "BM",
  "RIFF1234WEBPVP8 ",
  "\0\0\x01\0",
  "%PDF-1.4",
  "%!PS-Adobe-3.0",
  "%!",
  "#!/bin/sh",
  "From a",
  ">From a",
  "\x1f\x8b\x08",
  ".RMF",
  "xRMF",
  "I I",
  "II*",
  "MM\0*",
  "ID3",
  "\xff\xfb\x90",
  "\x1a\x45\xdf\xa3",
  "PK\x03\x04",
  "Rar!\x1a\x07\0",
  "\xd7\xcd\xc6\x9a",
  "MZ",
  "OggS\0",
  "fLaC",
  "FORM1234AIFF",
  "RIFF1234AVI LIST",
  "\0\0\0\x18ftypmp42",
  "\0\0\0\x1cftypavif",
  "\0\0\0\x18ftyp3gp4",
  "\xff\x0a",
  "\x7fELF",
  "#!AMR\n",
  "\xff\xf1",
  "\xef\xbb\xbf",
  "\xff\xfe",
  "\xfe\xff",
];

const NOSNIFF = "X-Content-Type-Options: nosniff";
const SNIFFED = [ok(), typed("text/plain; charset=utf-8")];
const controls = [1, 8, 9, 11, 12, 14, 26, 27, 28, 31, 127].map((it) => String.fromCharCode(it));

module.exports = [
  ...cross(TYPES, [PAGE]),
  ...cross(
    [ok()],
    [...OPENINGS, ...LEADS].map((it) => it + SCRIPT),
  ),
  ...cross(
    [ok()],
    [504, 505, 506, 512].map((it) => " ".repeat(it) + SCRIPT),
  ),
  ...cross(
    SNIFFED,
    MAGIC.flatMap((it) => [it + RULES, `${it}${RULES}\0`]),
  ),
  ...cross(
    [typed("text/plain")],
    controls.map((it) => RULES + it),
  ),
  ...cross(
    SNIFFED,
    [1023, 1024, 1444].map((it) => `${"#".repeat(it)}\0`),
  ),
  ...cross(
    [
      ok(),
      ok(NOSNIFF),
      typed("text/plain"),
      typed("text/plain", NOSNIFF),
      typed("*/*", NOSNIFF),
      typed("unknown/unknown", NOSNIFF),
      typed("application/octet-stream"),
      typed("text/css"),
      typed("text/html"),
      typed("audio/wav"),
      typed("image/png"),
    ],
    [
      "",
      RULES,
      WAV,
      PNG,
      SCRIPT,
      `<?xml version="1.0"?>${PAGE}`,
      utf16le(RULES),
      utf16be(`\ufeff${SCRIPT}`),
    ],
  ),
  ...cross(
    [typed("text/xml"), typed("application/xml", NOSNIFF), ok()],
    ["rss", "feed", "RSS", "rssx", "a"].map((it) => `<?xml version="1.0"?><${it}>${PAGE}</${it}>`),
  ),
];
