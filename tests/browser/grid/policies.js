// Content Security Policies, in a field and in a `<meta>`.
"use strict";

const { CODE, PAGE, RULES, SCRIPT, cross, hash, typed } = require("./parts.js");

/** @param {string} policy */
const under = (policy) => typed("text/html", `Content-Security-Policy: ${policy}`);

const KINDS = [
  SCRIPT,
  `<script nonce=abc>${CODE}</script>`,
  "<script src=/go.js></script>",
  `<body onload=${CODE}>`,
  `<iframe src="javascript:${CODE}"></iframe>`,
];
const POLICIES = [
  "default-src 'none'",
  "script-src 'self'",
  "script-src 'unsafe-inline'",
  "script-src 'nonce-abc'",
  "script-src 'unsafe-inline' 'nonce-x'",
  `script-src ${hash()}`,
  `script-src 'unsafe-hashes' ${hash()}`,
  "script-src 'unsafe-inline' 'strict-dynamic' *",
  "script-src-elem 'none'",
  "script-src-attr 'none'",
  "sandbox",
];
const SPELLINGS = [
  "",
  "img-src 'none'",
  "script-src",
  "SCRIPT-SRC 'NONE'",
  "script-src 'UNSAFE-INLINE'",
  "script-src unsafe-inline",
  "script-src *",
  "script-src 'none' 'unsafe-inline'",
  "default-src 'none'; script-src 'unsafe-inline'",
  "script-src 'unsafe-inline'; script-src 'none'",
  "script-src 'unsafe-inline', script-src 'none'",
  "script-src: 'none'",
  "script-src\t'none';;",
  "script-src 'none' \xe9",
  "script-src 'unsafe-inline' 'nonce-'",
  "script-src 'unsafe-inline' 'nonce-!'",
  `script-src 'unsafe-inline' ${hash("x")}`,
  `script-src ${hash(CODE, "sha384")}`,
  `script-src ${hash(CODE, "sha512")}`,
  `script-src ${hash().replace("=", "")}`,
  `script-src 'unsafe-inline' ${hash(CODE, "sha1")}`,
  "sandbox allow-scripts",
  "sandbox allow-forms",
  "SANDBOX ALLOW-SCRIPTS",
  "frame-ancestors 'none'",
];

const meta = (policy = "script-src 'none'") =>
  `<meta http-equiv=Content-Security-Policy content="${policy}">`;

module.exports = [
  ...cross(POLICIES.map(under), KINDS),
  ...cross(SPELLINGS.map(under), [SCRIPT]),
  ...cross(["script-src 'nonce-ABC'", "script-src 'NONCE-abc'"].map(under), [KINDS[1]]),
  ...cross([under(`script-src ${hash(`\n${CODE}`)}`)], [`<script>\r\n${CODE}</script>`]),
  ...cross(
    [
      "default-src 'none'",
      "script-src 'none'",
      "script-src 'self'",
      "script-src data:",
      "script-src 'nonce-abc'",
    ].map(under),
    [
      "<iframe src=/go.html></iframe>",
      `<iframe srcdoc="${SCRIPT}"></iframe>`,
      `<script src="data:,${CODE}"></script>`,
      "<script nonce=abc src=/go.js></script>",
    ],
  ),
  ...cross(
    ["Content-Security-Policy-Report-Only", "X-Content-Security-Policy"].map((it) =>
      typed("text/html", `${it}: script-src 'none'`),
    ),
    [SCRIPT],
  ),
  ...cross(
    [
      typed("application/xml", "Content-Security-Policy: script-src 'none'"),
      typed("image/svg+xml", `Content-Security-Policy: script-src ${hash()}`),
    ],
    [PAGE],
  ),
  ...cross(
    [typed("text/html")],
    [
      ...[
        "",
        "<!doctype html><html><head><title>a</title>",
        RULES,
        `<!--\n${RULES}-->\n`,
        "<body>",
        "<p>",
        "<head></head>",
        "</p>",
        "</br>",
      ].map((it) => it + meta() + SCRIPT),
      SCRIPT + meta(),
      meta("sandbox") + SCRIPT,
      meta(`script-src ${hash()}`) + SCRIPT,
      meta("script-src &#39;unsafe-inline&#39;") + SCRIPT,
      `<template>${meta()}</template>${SCRIPT}`,
      meta().replace("Policy", "Policy-Report-Only") + SCRIPT,
    ],
  ),
];
