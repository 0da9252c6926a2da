import { fileURLToPath } from 'node:url';
import type { Plugin } from 'rolldown';

/** In one script, the bundler would load every built-in module at the top, and `aicr recipe` would wait for HTTP/2. */
export const lateBuiltIns: Plugin = {
  name: 'late-built-ins',
  resolveId: (id, _, { kind }) =>
    kind === 'import-statement' && /^node:(?!fs$|path$|util$|os$)/.test(id)
      ? { id: `\0${id}`, moduleSideEffects: false }
      : undefined,
  load: (id) => (id.startsWith('\0node:') ? `module.exports = require('${id.slice(1)}');` : undefined),
};

/** oclif's flags and parser require its help, config and spinners, and use none of them to parse. They cost `aicr recipe` 7%. */
export const lateHelp: Plugin = {
  name: 'late-help',
  async resolveId(id, importer = '') {
    if (id === '@oclif/core') return fileURLToPath(new URL('oclif.cjs', import.meta.url));
    const isForParsing = /@oclif.core.lib.(command|flags|parser.help|errors.handle)\.js$/.test(importer);
    if (!isForParsing || !/^\.\.?\/(config|help|help\/index|help\/util|ux)$/.test(id)) return undefined;
    return `\0late:${(await this.resolve(id, importer))?.id}`;
  },
  load: (id) =>
    id.startsWith('\0late:')
      ? `module.exports = new Proxy({}, { get: (_, name) => require(${JSON.stringify(id.slice(6))})[name] });`
      : undefined,
};

const CLIENT_NODE = /client-node.dist.\w+\.js$/;

/** Libraries that most runs never call, with the names that are imported from them, and by which modules. */
const RARELY_CALLED = new Map<string, { names: string[]; importers?: RegExp }>([
  // client-node's kubeconfig module has these only for its own HTTP client.
  ['hpagent', { names: ['HttpProxyAgent', 'HttpsProxyAgent'], importers: CLIENT_NODE }],
  ['jsonpath-plus', { names: ['JSONPath'], importers: CLIENT_NODE }],
  ['node-fetch', { names: ['Headers'], importers: CLIENT_NODE }],
  ['socks-proxy-agent', { names: ['SocksProxyAgent'], importers: CLIENT_NODE }],
  ['re2js', { names: ['RE2JS', 'RE2JSException'] }],
]);

/** Each of those is evaluated when one of its names is first used. */
export const lateLibraries: Plugin = {
  name: 'late-libraries',
  async resolveId(id, importer = '') {
    const { names, importers } = RARELY_CALLED.get(id) ?? {};
    if (!names || importers?.test(importer) === false) return undefined;
    const real = await this.resolve(id, importer, { kind: 'require-call' });
    return `\0getters:${JSON.stringify([real?.id, ...names])}`;
  },
  load(id) {
    if (!id.startsWith('\0getters:')) return undefined;
    const [path, ...names] = JSON.parse(id.slice('\0getters:'.length)) as string[];
    return `module.exports = { ${names.map((name) => `get ${name}() { return require(${JSON.stringify(path)}).${name}; }`)} };`;
  },
};
