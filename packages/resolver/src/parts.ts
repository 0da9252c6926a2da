import { type Flaw, locateFlaw, type Mixin, type Overlay, type Problem } from '@aicr/schema';
import type { Catalog, Placed } from './catalog.ts';

export type Part = Placed<Overlay | Mixin>;

export function allParts({ overlays, mixins }: Catalog): Part[] {
  return [...overlays.values(), ...mixins.values()];
}

/** Positions a flaw, whose path starts at a component of a recipe, in the last file that set that field. */
export function locateInParts(catalog: Catalog, parts: readonly Part[], component: string, flaw: Flaw): Problem {
  const mentions = parts.flatMap(({ path, document }) =>
    (document.spec.componentRefs ?? []).flatMap((ref, index) => (ref.name === component ? [{ path, index, ref }] : [])),
  );
  const field = String(flaw.path[0]);
  const setter = mentions.findLast(({ ref }) => field in ref);
  if (!setter && field in (catalog.registry.get(component) ?? {})) return catalog.locateInRegistry(component, flaw);
  const { path, index } = (setter ?? mentions[0]) as (typeof mentions)[number];
  return locateFlaw(catalog.files.source(path), { ...flaw, path: ['spec', 'componentRefs', index, ...flaw.path] });
}

/** Files that an overlay or mixin names and the catalog lacks. */
export function missingFiles({ files }: Catalog, { path, document }: Part): Problem[] {
  return (document.spec.componentRefs ?? []).flatMap((ref, index) =>
    (['valuesFile', 'preManifestFiles', 'manifestFiles'] as const).flatMap((field) =>
      [ref[field] ?? []].flat().flatMap((file, position) => {
        if (files.has(file)) return [];
        const at = ['spec', 'componentRefs', index, field, ...(field === 'valuesFile' ? [] : [position])];
        return [locateFlaw(files.source(path), { path: at, message: `${file} is not in the catalog` })];
      }),
    ),
  );
}
