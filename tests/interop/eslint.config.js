import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

// Run from the repository's root, where these patterns start.
export default defineConfig(
  { ignores: ["**/build", "**/dist", "sdk/typescript/src/wire.ts"] },
  js.configs.recommended,
  { languageOptions: { globals: { URL: "readonly" } } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { project: ["../../sdk/typescript/tsconfig.json", "tsconfig.json"] } },
  },
);
