import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["check.js"], languageOptions: { globals: globals.node } },
  { files: ["play.js"], languageOptions: { globals: globals.browser } },
];
