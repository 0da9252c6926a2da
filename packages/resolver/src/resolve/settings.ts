import { isDeepStrictEqual } from 'node:util';
import type { FieldPath } from '@aicr/kube';
import { constraintsOf, type Diagnostic, formatValuePath, leavesOf, withOneSwitch } from '@aicr/schema';
import type { Catalog } from '../catalog/catalog.ts';
import { locateInPart, type Part } from '../catalog/parts.ts';

/** One thing that a part sets, and that a later part can replace. */
export interface PartSetting {
  kind: 'field' | 'value' | 'constraint';
  /** Unset for a constraint. */
  component?: string;
  /** The field's name, the path of a Helm value, or the constraint's name. */
  name: string;
  value: unknown;
  part: Part;
  /** Its place in the part's `spec`. */
  path: FieldPath;
}

// Lists of manifests add up, so no later part replaces them.
const NOT_REPLACED = new Set(['name', 'overrides', 'preManifestFiles', 'manifestFiles']);

export function settingsOf(part: Part): PartSetting[] {
  const { spec } = part.document;
  const settings: PartSetting[] = [];
  for (const [index, written] of (spec.componentRefs ?? []).entries()) {
    const { name: component, overrides: { enabled, ...overrides } = {} } = withOneSwitch(written);
    for (const [name, value] of Object.entries({ ...written, enabled })) {
      if (NOT_REPLACED.has(name) || value === undefined || value === '') continue;
      settings.push({ kind: 'field', component, name, value, part, path: ['componentRefs', index, name] });
    }
    for (const { path: keys, value } of leavesOf(overrides)) {
      const path = ['componentRefs', index, 'overrides', ...keys];
      settings.push({ kind: 'value', component, name: formatValuePath(keys), value, part, path });
    }
  }
  for (const { name, value, path } of constraintsOf({ ...spec, componentRefs: [] })) {
    settings.push({ kind: 'constraint', name, value, part, path });
  }
  return settings;
}

/** Whether `later` takes the place of `earlier`. */
function replaces(later: PartSetting, earlier: PartSetting): boolean {
  if (later.kind !== earlier.kind || later.component !== earlier.component) return false;
  if (later.kind === 'value')
    return `${later.name}.`.startsWith(`${earlier.name}.`) || earlier.name.startsWith(`${later.name}.`);
  if (later.kind === 'field') return later.name === earlier.name;
  // Top-level constraints merge by name, but a phase of `validation` replaces the earlier one whole.
  const [list, phase] = later.path;
  return list === earlier.path[0] && (list === 'validation' ? phase === earlier.path[1] : later.name === earlier.name);
}

/** Each setting that does not reach the recipe, with the one that takes its place. */
export function lostSettings(
  parts: readonly Part[],
  among: (part: Part) => boolean,
): { lost: PartSetting; winner: PartSetting }[] {
  if (!parts.some(among)) return [];
  const byPart = parts.map(settingsOf);
  return byPart.flatMap((settings, index) => {
    if (!among(parts[index] as Part)) return [];
    const later = byPart.slice(index + 1).flat();
    return settings.flatMap((lost) => {
      const rivals = later.filter((setting) => replaces(setting, lost));
      const last = rivals.filter(({ part }) => part === rivals.at(-1)?.part);
      const winner = last.find(({ name }) => name === lost.name) ?? last[0];
      const isKept = !winner || (winner.name === lost.name && isDeepStrictEqual(winner.value, lost.value));
      return isKept ? [] : [{ lost, winner }];
    });
  });
}

export function locateSetting(catalog: Catalog, { part, path }: PartSetting, message: string): Diagnostic {
  return locateInPart(catalog, part, { path, message });
}
