"use strict";

const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  { ignores: ["**/target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "prefer-const": "error" } },
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["src/**"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  // They send functions to run in the page.
  { files: ["tests/browser/**", "benches/**"], languageOptions: { globals: globals.browser } },
];
