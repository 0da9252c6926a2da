import { posix } from 'node:path';
import {
  type CatalogFiles,
  type DocumentType,
  InputError,
  isMap,
  loadDocument,
  optionName,
  parseValues,
  type Source,
  type Values,
} from '@aicr/schema';
import type { Layer } from './layers.ts';

export function layerDocument<T>(layer: Layer, path: string, type: DocumentType<T>): T {
  const compiled = layer.compiled?.(path);
  const isThatType = isMap(compiled) && compiled.kind === type.compiled.kind;
  return isThatType ? (compiled as T) : loadDocument(type, layer.source(path));
}

const parsed = new WeakMap<Source, Values>();

/** A file is parsed once. Each caller gets its own copy, which may end up in a recipe that a program edits. */
function valuesIn(source: Source): Values {
  const values = parsed.get(source) ?? parseValues(source);
  parsed.set(source, values);
  return structuredClone(values);
}

/** The files of several layers, where a later layer's file replaces an earlier one at the same path. */
export function layeredFiles(layers: readonly Layer[]): CatalogFiles {
  const layerWith = (path: string) => layers.findLast((layer) => layer.has(posix.normalize(path)));

  function read<T>(path: string, action: (layer: Layer, path: string) => T): T {
    const layer = layerWith(path);
    if (!layer)
      throw new InputError(
        `${path} is not in the catalog; name the folder that contains it with ${optionName('data')}`,
      );
    return action(layer, posix.normalize(path));
  }

  return {
    has: (path) => layerWith(path) !== undefined,
    list: (folder) => [...new Set(layers.flatMap((layer) => layer.list(folder)))].sort(),
    source: (path) => read(path, (layer, at) => layer.source(at)),
    document: (path, type) => read(path, (layer, at) => layerDocument(layer, at, type)),
    values: (path) =>
      read(path, (layer, at) => (layer.compiled?.(at) as Values | undefined) ?? valuesIn(layer.source(at))),
  };
}
