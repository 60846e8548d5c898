import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist"] },
  js.configs.recommended,
  { files: ["board/**", "guest/**", "player/**"], languageOptions: { globals: globals.browser } },
  { files: ["relay/**", "bundle.js"], languageOptions: { globals: globals.node } },
];
