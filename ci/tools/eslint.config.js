import js from "@eslint/js";
import globals from "globals";

// The report's page runs in a browser, and everything else on Node or Deno.
const PAGE = "conformance/src/report/page/*.js";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: [PAGE], languageOptions: { globals: { ...globals.node, ...globals.denoBuiltin } } },
  { files: [PAGE], languageOptions: { globals: globals.browser, sourceType: "script" } },
];
