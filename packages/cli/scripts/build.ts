import { isAscii } from 'node:buffer';
import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Plugin } from '@oclif/core';
import { build } from 'rolldown';
import { lateBuiltIns, lateHelp, lateLibraries } from './plugins.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
const yamlPackage = dirname(createRequire(join(root, '../schema/package.json')).resolve('yaml/package.json'));

/** One script for an entry and all that it imports. What it imports with `import()` is evaluated only when asked for. */
async function bundle(entry: string): Promise<string> {
  const { output } = await build({
    input: join(root, 'src', entry),
    platform: 'node',
    // oclif asks for the first three only in development, to run TypeScript commands.
    external: ['typescript', 'ts-node', /^tsx/, './dispatch.ts'],
    resolve: {
      conditionNames: ['@aicr/source', 'node', 'import', 'default'],
      alias: {
        // Its ES module build can be tree-shaken.
        yaml: join(yamlPackage, 'browser/index.js'),
        'whatwg-url': join(root, 'scripts/whatwg-url.cjs'),
      },
    },
    plugins: [lateBuiltIns, lateHelp, lateLibraries],
    // client-node's kubeconfig module imports a class for every API type, and aicr uses none of them.
    treeshake: { moduleSideEffects: (id) => (/client-node.dist.gen/.test(id) ? false : undefined) },
    write: false,
    output: {
      format: 'cjs',
      codeSplitting: false,
      paths: (id) => (id.endsWith('/dispatch.ts') ? './dispatch.cjs' : id),
      minify: true,
      charset: 'ascii',
      comments: false,
      // V8 cannot run import() in a script from a code cache.
      dynamicImportInCjs: false,
    },
  });
  return output[0].code;
}

// They are apart so that --version does not read the commands.
const [main, dispatch] = await Promise.all([bundle('index.ts'), bundle('dispatch.ts')]);
const script = Buffer.from(`(function (exports, require, module, __filename, __dirname) {${dispatch}\n})`);
if (!isAscii(script)) throw new Error('the bundle is read as Latin-1, so it must be ASCII');
// V8 checks only a script's length before it trusts a cache, so the cache is named after the script's hash.
const name = `aicr.${createHash('sha256').update(script).digest('hex').slice(0, 16)}.js`;

const dist = join(root, 'dist');
rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
writeFileSync(join(dist, name), script);
writeFileSync(join(dist, 'main.cjs'), main);
writeFileSync(join(dist, 'dispatch.cjs'), `require('../bin/code-cache.cjs').runCached('${name}', module, require);\n`);

const plugin = new Plugin({
  root,
  ignoreManifest: true,
  errorOnManifestCreate: true,
  respectNoCacheDefault: true,
  type: 'core',
});
await plugin.load();
writeFileSync(join(root, 'oclif.manifest.json'), JSON.stringify(plugin.manifest));
