import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Plugin } from '@oclif/core';
import { build } from 'rolldown';

const root = fileURLToPath(new URL('..', import.meta.url));
const yamlPackage = dirname(createRequire(join(root, '../schema/package.json')).resolve('yaml/package.json'));

const { output } = await build({
  input: { main: join(root, 'src/index.ts'), dispatch: join(root, 'src/dispatch.ts') },
  platform: 'node',
  // oclif asks for these only in development, to run TypeScript commands.
  external: ['typescript', 'ts-node', /^tsx/],
  resolve: {
    conditionNames: ['@aicr/source', 'node', 'import', 'default'],
    alias: {
      // Its ES module build can be tree-shaken.
      yaml: join(yamlPackage, 'browser/index.js'),
      'whatwg-url': join(root, 'scripts/whatwg-url.cjs'),
    },
  },
  output: {
    dir: join(root, 'dist'),
    cleanDir: true,
    format: 'cjs',
    minify: true,
    // The code cache needs both: a content hash in each name, and no import() in the scripts that it compiles.
    entryFileNames: '[name].[hash:16].cjs',
    chunkFileNames: '[name].[hash:16].cjs',
    hashCharacters: 'hex',
    dynamicImportInCjs: false,
  },
});
for (const { name, fileName } of output.filter((chunk) => chunk.type === 'chunk' && chunk.isEntry)) {
  writeFileSync(join(root, `dist/${name}.cjs`), `module.exports = require('./${fileName}');\n`);
}

const plugin = new Plugin({
  root,
  ignoreManifest: true,
  errorOnManifestCreate: true,
  respectNoCacheDefault: true,
  type: 'core',
});
await plugin.load();
writeFileSync(join(root, 'oclif.manifest.json'), JSON.stringify(plugin.manifest));
