// A .js file runs in a browser, and a .mjs or .cjs file in Node.js.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
    js.configs.recommended,
    { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
    { files: ["**/*.js"], languageOptions: { globals: globals.browser } },
    { files: ["lib/**/*.js"], languageOptions: { sourceType: "script" } },
    { files: ["**/*.mjs", "**/*.cjs"], languageOptions: { globals: globals.node } },
];
