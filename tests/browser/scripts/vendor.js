// Rewrites static/page/vendor/ from the versions pinned in package.json.

import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

const ICONS = `archive arrow-down arrow-left arrow-up ban bot check circle-dashed clock compass copy external-link eye
  eye-off file hand hash inbox key-round laptop layout-grid link lock log-out menu message-square messages-square
  newspaper octagon-pause paperclip pause pencil plus quote scroll-text search settings shield-check store trash
  triangle-exclamation-point info user-plus users waypoints wifi-off x`.split(/\s+/);

const GRAMMARS = `bash c cpp csharp css diff dockerfile go graphql ini java javascript json kotlin lua makefile markdown
  php python ruby rust shell sql swift typescript xml yaml`.split(/\s+/);

const HIGHLIGHT = '@highlightjs/cdn-assets';
const HIGHLIGHT_TYPES = `declare const hljs: {
  getLanguage(name: string): object | undefined;
  registerLanguage(name: string, grammar: unknown): void;
  highlight(code: string, options: { language: string; ignoreIllegals: boolean }): { value: string };
};
export default hljs;`;

const from = (path) => new URL(`../node_modules/${path}`, import.meta.url);
const to = (path) => new URL(`../../../static/page/vendor/${path}`, import.meta.url);
const source = (path) => readFileSync(from(path), 'utf8').replace(/\/\/# sourceMappingURL=.*\s*$/, '');

// A wrong name must fail before anything is removed.
const shapes = JSON.parse(source('lucide-static/icon-nodes.json'));
const icons = Object.fromEntries(ICONS.map((name) => [name, shapes[name] ?? fail(`Lucide has no icon ${name}`)]));

rmSync(to(''), { recursive: true, force: true });
mkdirSync(to(''));

function vendor(name, packageName, code, types) {
  const { version } = JSON.parse(source(`${packageName}/package.json`));
  writeFileSync(to(`${name}.js`), `/*! ${packageName} ${version} */\n${code}`);
  writeFileSync(to(`${name}.d.ts`), `${types}\n`);
  copyFileSync(from(`${packageName}/LICENSE`), to(`${name}.LICENSE.txt`));
}

/** One file for each language, and an index from every name and alias to its file. */
async function vendorGrammars() {
  const hljs = (await import(from(`${HIGHLIGHT}/es/core.min.js`))).default;
  const index = {};
  mkdirSync(to('grammars'));
  for (const name of GRAMMARS) {
    const file = from(`${HIGHLIGHT}/es/languages/${name}.min.js`);
    copyFileSync(file, to(`grammars/${name}.js`));
    hljs.registerLanguage(name, (await import(file)).default);
    for (const alias of [name, ...(hljs.getLanguage(name).aliases ?? [])]) index[alias] = name;
  }
  writeFileSync(to('grammars.js'), `export default new Map(${JSON.stringify(Object.entries(index))});\n`);
  writeFileSync(to('grammars.d.ts'), 'declare const grammars: Map<string, string>;\nexport default grammars;\n');
}

// The page's policy forbids an import map, so the one bare import is rewritten.
const hooks = source('preact/hooks/dist/hooks.module.js').replace('from"preact"', 'from"./preact.js"');

vendor('preact', 'preact', source('preact/dist/preact.module.js'), "export * from 'preact';");
vendor('hooks', 'preact', hooks, "export * from 'preact/hooks';");
vendor('htm', 'htm', source('htm/dist/htm.module.js'), "export { default } from 'htm';");
vendor('highlight', HIGHLIGHT, source(`${HIGHLIGHT}/es/core.min.js`), HIGHLIGHT_TYPES);
await vendorGrammars();
vendor(
  'icons',
  'lucide-static',
  `export default ${JSON.stringify(icons)};\n`,
  'declare const icons: Record<string, [string, Record<string, string>][]>;\nexport default icons;',
);

function fail(message) {
  throw new Error(message);
}
