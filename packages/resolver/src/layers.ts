import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { BUILT_IN, InputError, isFolder, readSource, type Source } from '@aicr/schema';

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

export function folderLayer(root: string): Layer {
  const refuse = (file: string, message: string) => new InputError([{ file, message }]);
  if (!isFolder(root)) throw refuse(root, 'is not a folder; expected a catalog');
  if (existsSync(join(root, 'registry.yml')))
    throw refuse(join(root, 'registry.yml'), `must be named ${REGISTRY_PATH}`);
  if (!CATALOG_ENTRIES.some((entry) => existsSync(join(root, entry)))) {
    throw refuse(root, `is not a catalog: it has none of ${CATALOG_ENTRIES.join(', ')}`);
  }
  const realRoot = realpathSync(root) + sep;
  const sources = new Map<string, Source>();

  function inside(path: string): string {
    const file = join(root, path);
    if (existsSync(file) && !(realpathSync(file) + sep).startsWith(realRoot))
      throw refuse(file, `leads outside ${root}`);
    return file;
  }

  function list(folder: string): string[] {
    if (!isFolder(inside(folder))) return [];
    return readdirSync(join(root, folder), { withFileTypes: true })
      .filter(({ name }) => !name.startsWith('.'))
      .flatMap((entry) => {
        const path = folder ? `${folder}/${entry.name}` : entry.name;
        return isFolder(join(root, path)) ? list(path) : [path];
      });
  }

  return {
    list,
    has: (path) => existsSync(join(root, path)) && statSync(join(root, path)).isFile(),
    source(path) {
      const source = sources.get(path) ?? readSource(inside(path));
      sources.set(path, source);
      return source;
    },
  };
}

/** Each file's text and, where the build could load it, its content as JSON. */
export type CompiledFiles = Record<string, readonly [text: string, json?: string]>;

export function compiledLayer(files: CompiledFiles): Layer {
  const sources = new Map(Object.entries(files).map(([path, [text]]) => [path, { name: BUILT_IN + path, text }]));
  return {
    has: (path) => sources.has(path),
    list: (folder) => [...sources.keys()].filter((path) => !folder || path.startsWith(`${folder}/`)),
    source: (path) => sources.get(path) as Source,
    compiled: (path) => JSON.parse(files[path]?.[1] ?? 'null') ?? undefined,
  };
}
