// Keeps V8's compiled code for the bundle between runs, which saves a third of a command's start-up.
// Node 20 has no cache of its own. Any failure here only costs that saving.
const fs = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const { Script } = require('node:vm');

const STALE_MS = 14 * 24 * 60 * 60 * 1000;

// V8 checks only a source's length before it trusts a cache, so only files whose names hold a content hash are cached.
const HASHED_CHUNK = /[\\/]dist[\\/][^\\/]+\.[0-9a-f]{16}\.cjs$/;

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function save(folder, scripts) {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of fs.readdirSync(folder)) {
    const file = path.join(folder, name);
    attempt(() => Date.now() - fs.statSync(file).mtimeMs > STALE_MS && fs.rmSync(file));
  }
  for (const [file, script] of scripts) {
    const partial = `${file}.${process.pid}`;
    try {
      fs.writeFileSync(partial, script.createCachedData());
      fs.renameSync(partial, file);
    } finally {
      fs.rmSync(partial, { force: true });
    }
  }
}

exports.enableCodeCache = () => {
  const { XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
  const root = XDG_CACHE_HOME || LOCALAPPDATA || (HOME && path.join(HOME, '.cache'));
  if (!root) return;
  const folder = path.join(root, 'aicr', 'code');
  // A cache holds only the functions that had run, so each command has its own.
  const prefix = [process.version, process.arch, process.argv[2]?.replace(/[^a-z-]/g, '').slice(0, 20)].join('-');
  const uncached = new Map();

  require.extensions['.cjs'] = (module, filename) => {
    if (!HASHED_CHUNK.test(filename)) return require.extensions['.js'](module, filename);
    const file = path.join(folder, `${prefix}-${path.basename(filename, '.cjs')}`);
    const cachedData = attempt(() => fs.readFileSync(file));
    const source = `(function (exports, require, module, __filename, __dirname) {${fs.readFileSync(filename, 'utf8')}\n})`;
    const script = new Script(source, { filename, cachedData });
    if (!cachedData || script.cachedDataRejected) uncached.set(file, script);
    script.runInThisContext()(module.exports, createRequire(filename), module, filename, path.dirname(filename));
  };
  process.on('exit', () => uncached.size > 0 && attempt(() => save(folder, uncached)));
};
