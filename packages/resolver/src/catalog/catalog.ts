import { listAt } from '@aicr/kube';
import {
  type CatalogFiles,
  type CatalogView,
  checkDocument,
  collectProblems,
  type Diagnostic,
  type DocumentType,
  distinctProblems,
  duplicateErrors,
  InputError,
  locate,
  locateError,
  MIXIN,
  type Mixin,
  OVERLAY,
  type Overlay,
  optionName,
  parseYaml,
  REGISTRY,
  type RegistryEntry,
} from '@aicr/schema';
import { FILES } from '../../generated/catalog.js';
import { checkDataFiles } from '../provenance/data-files.ts';
import { layerDocument, layeredFiles } from './files.ts';
import { compiledLayer, folderLayer, type Layer, REGISTRY_PATH } from './layers.ts';
import { olderValuesPath } from './older-values.ts';
import { mergeRegistries, type RegistryFile } from './registry.ts';

export interface CatalogOptions {
  /** A catalog folder to layer over the built-in one. */
  data?: string;
  /** `false` uses only the overlays in `data`. */
  builtinOverlays?: boolean;
  /** Uses nothing of the built-in catalog. */
  standalone?: boolean;
}

/** An overlay or mixin, with the path of its file. */
export interface Placed<T> {
  path: string;
  document: T;
}

export interface Catalog extends CatalogView {
  readonly overlays: ReadonlyMap<string, Placed<Overlay>>;
  readonly mixins: ReadonlyMap<string, Placed<Mixin>>;
  /** The user's own folder, and the entries of its registry as they are written there. */
  readonly data?: string;
  readonly ownEntries: ReadonlyMap<string, RegistryEntry>;
  /** The built-in files, those that `data` replaces included. A standalone catalog has none. */
  readonly builtIn?: CatalogFiles;
}

function chooseLayers({ data, builtinOverlays = true, standalone = false }: CatalogOptions): Layer[] {
  if (data === undefined && (standalone || !builtinOverlays)) {
    throw new InputError(
      `${standalone ? optionName('standalone') : optionName('builtinOverlays', 'false')} needs ${optionName('data')}`,
    );
  }
  const kept = Object.entries(FILES).filter(([path]) => builtinOverlays || !path.startsWith('overlays/'));
  return [...(standalone ? [] : [compiledLayer(new Map(kept))]), ...(data === undefined ? [] : [folderLayer(data)])];
}

/** A registry that does not load still gives the entries that are valid by themselves, so that the lint reports on them too. */
function readRegistry(layer: Layer, problems: Diagnostic[]): RegistryFile[] {
  const source = layer.has(REGISTRY_PATH) && collectProblems(problems, () => layer.source(REGISTRY_PATH));
  if (!source) return [];
  const registry = collectProblems(problems, () => layerDocument(layer, REGISTRY_PATH, REGISTRY));
  if (registry) return [{ source, entries: registry.components }];
  const entries = listAt(
    collectProblems([], () => parseYaml(source, REGISTRY.compiled.schema)),
    'components',
  ).map((entry) => {
    const alone = { apiVersion: 'aicr.run/v1', kind: 'ComponentRegistry', components: [entry] };
    return checkDocument(REGISTRY, alone).length === 0 ? (entry as RegistryEntry) : undefined;
  });
  // A misshapen entry stops the rules that span entries, so names given twice are looked for here too.
  const names = entries.map((entry, index) => entry?.name ?? `#${index}`);
  problems.push(...locate(source, duplicateErrors(names, ['components'], String)));
  return [{ source, entries }];
}

function readFolder<T extends Overlay | Mixin>(
  files: CatalogFiles,
  folder: string,
  type: DocumentType<T>,
  problems: Diagnostic[],
) {
  const byName = new Map<string, Placed<T>>();
  for (const path of files.list(folder).filter((path) => /\.(ya?ml|json)$/i.test(path))) {
    const document = collectProblems(problems, () => files.document(path, type));
    if (!document) continue;
    const { name } = document.metadata;
    const twin = byName.get(name);
    if (twin) {
      const message = `"${name}" is also the name of ${files.source(twin.path).name}; to replace a built-in file, use its path`;
      problems.push(locateError(files.source(path), { path: ['metadata', 'name'], message }));
    } else byName.set(name, { path, document });
  }
  return byName;
}

/** As much of the catalog as loads, and what is wrong with the rest. */
export function readCatalog(options: CatalogOptions): { catalog: Catalog; problems: Diagnostic[] } {
  const problems: Diagnostic[] = [];
  const layers = chooseLayers(options);
  const files: CatalogFiles = {
    ...layeredFiles(layers),
    olderValuesPath: (ref) => olderValuesPath(ref, catalog.registry.get(ref.name), layers),
  };
  const registries = layers.map((layer) => readRegistry(layer, problems));
  const own = options.data === undefined ? [] : (registries.at(-1)?.[0]?.entries ?? []);
  const catalog: Catalog = {
    files,
    ...mergeRegistries(registries.flat()),
    overlays: readFolder(files, 'overlays', OVERLAY, problems),
    mixins: readFolder(files, 'mixins', MIXIN, problems),
    data: options.data,
    ownEntries: new Map(own.filter((entry) => entry !== undefined).map((entry) => [entry.name, entry])),
    builtIn: options.standalone ? undefined : layeredFiles(layers.slice(0, 1)),
    checkRecipe: (recipe, use) => checkDataFiles(recipe, catalog, use),
  };
  return { catalog, problems };
}

/** The built-in catalog, with `data` layered over it. Throws an InputError with the problems of every file. */
export function loadCatalog(options: CatalogOptions = {}): Catalog {
  const { catalog, problems } = readCatalog(options);
  if (problems.length > 0) throw new InputError(distinctProblems(problems));
  return catalog;
}
