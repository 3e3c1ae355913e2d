// CommonJS, because only `require` looks in NODE_PATH, where the tools are.
const js = require("@eslint/js");
const globals = require("globals");

const PAGE = "crates/web/page/**";

module.exports = [
  js.configs.recommended,
  { ignores: [PAGE], languageOptions: { globals: globals.node } },
  // The browser tests hand functions to the page.
  { files: [PAGE, "crates/gatewright/tests/ui/**"], languageOptions: { globals: globals.browser } },
];
