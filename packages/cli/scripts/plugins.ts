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

/** What client-node's kubeconfig module takes from the libraries that only its own HTTP client uses. */
const CLIENT_NODE_TRANSPORT = new Map([
  ['hpagent', ['HttpProxyAgent', 'HttpsProxyAgent']],
  ['jsonpath-plus', ['JSONPath']],
  ['node-fetch', ['Headers']],
  ['socks-proxy-agent', ['SocksProxyAgent']],
]);

/** Those libraries are evaluated only if client-node calls them. */
export const lateTransport: Plugin = {
  name: 'late-transport',
  async resolveId(id, importer = '') {
    const names = /client-node.dist.\w+\.js$/.test(importer) && CLIENT_NODE_TRANSPORT.get(id);
    return names ? `\0getters:${JSON.stringify([(await this.resolve(id, importer))?.id, ...names])}` : undefined;
  },
  load(id) {
    if (!id.startsWith('\0getters:')) return undefined;
    const [path, ...names] = JSON.parse(id.slice('\0getters:'.length)) as string[];
    return `module.exports = { ${names.map((name) => `get ${name}() { return require(${JSON.stringify(path)}).${name}; }`)} };`;
  },
};

/** Most runs test no pattern, so RE2 is evaluated when the first one is compiled. */
export const latePatterns: Plugin = {
  name: 'late-patterns',
  async resolveId(id, importer) {
    return id === 're2js' ? `\0re2js:${(await this.resolve(id, importer, { kind: 'require-call' }))?.id}` : undefined;
  },
  load: (id) =>
    id.startsWith('\0re2js:')
      ? `const real = () => require(${JSON.stringify(id.slice(7))});
         export const RE2JS = { compile: (...args) => real().RE2JS.compile(...args) };
         export const RE2JSException = { [Symbol.hasInstance]: (error) => error instanceof real().RE2JSException };`
      : undefined,
};
