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

function readSettings(part: Part): PartSetting[] {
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

/** What a setting fills, and then each map that this lies in. A later setting of any of these replaces it. */
function slotsOf({ kind, component, name, path }: PartSetting): [own: string, ...maps: string[]] {
  // Top-level constraints merge by name, but a phase of `validation` replaces the earlier one whole.
  if (kind === 'constraint') return [path[0] === 'validation' ? `phase ${path[1]}` : `constraint ${name}`];
  const own = `${kind} ${component} ${name}`;
  const dots = [...own.matchAll(/\\.|\./gs)].filter(([text]) => text === '.');
  return [own, ...dots.map(({ index }) => own.slice(0, index))];
}

function indexSettings(part: Part) {
  const settings = readSettings(part).map((setting) => ({ setting, slots: slotsOf(setting) }));
  const at = new Map<string, PartSetting>();
  const firstWithin = new Map<string, PartSetting>();
  for (const { setting, slots } of settings.toReversed()) {
    at.set(slots[0], setting).set(`${slots[0]}\n${setting.name}`, setting);
    for (const map of slots.slice(1)) firstWithin.set(map, setting);
  }
  /** The setting of this part that takes the place of an earlier one, if any does. */
  function rivalOf({ setting: { name }, slots }: (typeof settings)[number]): PartSetting | undefined {
    const [own] = slots;
    if (at.has(own)) return at.get(`${own}\n${name}`) ?? firstWithin.get(own) ?? at.get(own);
    return firstWithin.get(own) ?? at.get(slots.find((slot) => at.has(slot)) ?? own);
  }
  return { settings, rivalOf, replacedBy: new WeakMap<Part, [position: number, rival: PartSetting][]>() };
}

// A lint compares the same parts for hundreds of recipes.
const indexes = new WeakMap<Part, ReturnType<typeof indexSettings>>();

function indexOf(part: Part) {
  const index = indexes.get(part) ?? indexSettings(part);
  indexes.set(part, index);
  return index;
}

export const settingsOf = (part: Part): PartSetting[] => indexOf(part).settings.map(({ setting }) => setting);

/** The settings of `part` that `later` sets again, by their position. */
function rivalsIn(later: Part, part: Part) {
  const { settings, replacedBy } = indexOf(part);
  const { rivalOf } = indexOf(later);
  const known = replacedBy.get(later);
  if (known) return known;
  const rivals: [number, PartSetting][] = [];
  settings.forEach((entry, position) => {
    const rival = rivalOf(entry);
    if (rival) rivals.push([position, rival]);
  });
  replacedBy.set(later, rivals);
  return rivals;
}

/** Each setting that does not reach the recipe, with the one that takes its place. */
export function lostSettings(
  parts: readonly Part[],
  among: (part: Part) => boolean,
): { lost: PartSetting; winner: PartSetting }[] {
  return parts.flatMap((part, position) => {
    if (!among(part)) return [];
    const { settings } = indexOf(part);
    const winners = new Map(parts.slice(position + 1).flatMap((later) => rivalsIn(later, part)));
    return [...winners]
      .sort(([a], [b]) => a - b)
      .flatMap(([index, winner]) => {
        const lost = settings[index]?.setting as PartSetting;
        const isKept = winner.name === lost.name && isDeepStrictEqual(winner.value, lost.value);
        return isKept ? [] : [{ lost, winner }];
      });
  });
}

export function locateSetting(catalog: Catalog, { part, path }: PartSetting, message: string): Diagnostic {
  return locateInPart(catalog, part, { path, message });
}
