import { existsSync, lstatSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { BUILT_IN, InputError, isFolder, markInput, readSource, type Source } from '@aicr/schema';

/** One catalog's own files, by their paths from its root. */
export interface Layer {
  has(path: string): boolean;
  list(folder: string): string[];
  source(path: string): Source;
  /** The file's content, if it was already parsed and validated at build time. */
  compiled?(path: string): unknown;
}

export const REGISTRY_PATH = 'registry.yaml';
const CATALOG_ENTRIES = [REGISTRY_PATH, 'overlays', 'mixins', 'components', 'upgrades', 'validators'];

/** These are found by their names, so one that is spelled `.yml` would be ignored. */
const MISNAMED = /^(registry|validators\/catalog|components\/[^/]+\/values)\.yml$/;

/** Where a link may lead outside the catalog. Anything else could copy a key or a kubeconfig into a bundle. */
const LINKABLE = /\.(ya?ml|json)$|^\/nix\/store\//i;

const refuse = (file: string, message: string) => new InputError([{ file, message }]);

/** The files at or under `path`, through symbolic links. `above` has the real folders on the way there. */
function filesUnder(root: string, path: string, above: readonly string[] = []): string[] {
  const file = join(root, path);
  if (!existsSync(file)) {
    if (lstatSync(file, { throwIfNoEntry: false })) throw refuse(file, 'is a link to something that does not exist');
    return [];
  }
  if (!isFolder(file)) return [path];
  const real = realpathSync(file);
  if (above.some((folder) => (folder + sep).startsWith(real + sep)))
    throw refuse(file, 'is a link to a folder that contains it');
  return readdirSync(file)
    .filter((name) => !name.startsWith('.'))
    .flatMap((name) => filesUnder(root, posix.join(path, name), [...above, real]));
}

export function folderLayer(root: string): Layer {
  if (!isFolder(root)) throw refuse(root, 'is not a folder; expected a catalog');
  for (const path of [...CATALOG_ENTRIES, 'registry.yml'].flatMap((entry) => filesUnder(root, entry))) {
    if (MISNAMED.test(path)) throw refuse(join(root, path), `must be named ${posix.basename(path, '.yml')}.yaml`);
    markInput(join(root, path));
  }
  if (!CATALOG_ENTRIES.some((entry) => existsSync(join(root, entry)))) {
    throw refuse(root, `is not a catalog: it has none of ${CATALOG_ENTRIES.join(', ')}`);
  }
  const realRoot = realpathSync(root) + sep;
  // A lint resolves hundreds of recipes, and each asks for the same files.
  const isFile = new Map<string, boolean>();
  const sources = new Map<string, Source>();

  function read(path: string): Source {
    const file = join(root, path);
    if (relative(root, file).split(sep)[0] === '..') throw refuse(file, `leads outside ${root}`);
    const real = realpathSync(file);
    if (!real.startsWith(realRoot) && !LINKABLE.test(real))
      throw refuse(file, `leads outside ${root}, to a file that is not named .yaml, .yml or .json`);
    return readSource(file);
  }

  return {
    list: (folder) => (isFolder(join(root, folder)) ? filesUnder(root, folder) : []),
    has(path) {
      if (!isFile.has(path)) isFile.set(path, existsSync(join(root, path)) && statSync(join(root, path)).isFile());
      return isFile.get(path) === true;
    },
    source(path) {
      const source = sources.get(path) ?? read(path);
      sources.set(path, source);
      return source;
    },
  };
}

/**
 * Each file's text and, where the build could load it, its content as JSON. They are behind functions so that a command
 * pays at start-up only for the files that it reads.
 */
type CompiledFiles = ReadonlyMap<string, readonly [text: () => string, json?: () => string]>;

export function compiledLayer(files: CompiledFiles): Layer {
  // Positions are cached by source, so each file has one.
  const sources = new Map<string, Source>();
  return {
    has: (path) => files.has(path),
    list: (folder) => [...files.keys()].filter((path) => !folder || path.startsWith(`${folder}/`)),
    source(path) {
      if (!sources.has(path)) sources.set(path, { name: BUILT_IN + path, text: files.get(path)?.[0]() ?? '' });
      return sources.get(path) as Source;
    },
    compiled: (path) => JSON.parse(files.get(path)?.[1]?.() ?? 'null') ?? undefined,
  };
}
