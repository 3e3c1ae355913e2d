// CommonJS, because only `require` looks in NODE_PATH, where the tools are.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [js.configs.recommended, { languageOptions: { globals: globals.node } }];
