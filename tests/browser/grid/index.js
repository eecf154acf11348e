// The responses on which the model of Chromium is tested.
"use strict";

const { CODE } = require("./parts.js");

const GRID = [
  ...require("./types.js"),
  ...require("./heads.js"),
  ...require("./markup.js"),
  ...require("./policies.js"),
  ...require("./mixed.js"),
  ...require("./random.js"),
];

module.exports = { CODE, GRID };
