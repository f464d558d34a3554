import { createRequire } from "node:module";

// .ci/run installs the linter into .venv, so that the project needs no package.json.
const require = createRequire(new URL(".venv/eslint/", import.meta.url));
const [js, globals] = [require("@eslint/js"), require("globals")];

export default [
  { ignores: [".venv/", "demo/"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, CodeMirror: "readonly" } } },
  { files: ["grading/pyodide/js/*.js"], languageOptions: { globals: { Deno: "readonly" } } },
  { files: ["grading/marking/*.js"], languageOptions: { sourceType: "script" } },
];
