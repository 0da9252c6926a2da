import {
  collectProblems,
  type Diagnostic,
  fromLeaves,
  leavesOf,
  type Mixin,
  type Overlay,
  type Values,
} from '@aicr/schema';
import type { Catalog, Placed } from '../catalog/catalog.ts';

/** These turn a component off, or rename the workloads in its contract. No other value shapes a recipe. */
const SHAPING_KEYS = new Set(['enabled', 'install', 'nameOverride', 'fullnameOverride']);

const shapingValues = (values: Values) =>
  fromLeaves(leavesOf(values).filter(({ path }) => SHAPING_KEYS.has(path.at(-1) ?? '')));

function outlineOf<T extends Overlay | Mixin>(parts: ReadonlyMap<string, Placed<T>>): Map<string, Placed<T>> {
  const outlines = new Map<string, Placed<T>>();
  for (const [name, { path, document }] of parts) {
    const componentRefs = document.spec.componentRefs?.map((ref) =>
      ref.overrides ? { ...ref, overrides: shapingValues(ref.overrides) } : ref,
    );
    const spec = { ...document.spec, ...(componentRefs && { componentRefs }) };
    outlines.set(name, { path, document: { ...document, spec } });
  }
  return outlines;
}

/**
 * The catalog with only the Helm values that shape a recipe, so that hundreds of recipes do not each merge and hash the
 * rest. A values file that does not load adds to `problems`.
 */
export function catalogOutline(catalog: Catalog, problems: Diagnostic[]): Catalog {
  const loaded = new Map<string, Values>();
  function values(path: string): Values {
    const kept = loaded.get(path) ?? shapingValues(collectProblems(problems, () => catalog.files.values(path)) ?? {});
    loaded.set(path, kept);
    return kept;
  }
  return {
    ...catalog,
    files: { ...catalog.files, values },
    overlays: outlineOf(catalog.overlays),
    mixins: outlineOf(catalog.mixins),
  };
}
