import {
  type ComponentRef,
  changedProfileValues,
  effectiveValues,
  formatValuePath,
  fromLeaves,
  InputError,
  installNamespace,
  isManifestOnly,
  mergeValues,
  optionName,
  type Recipe,
  summarise,
} from '@aicr/schema';
import type { Catalog } from '../catalog/catalog.ts';
import { inFieldOrder } from '../resolve/hydrate.ts';
import { profileChoiceOf } from '../resolve/profile.ts';
import { partsFor } from '../resolve/select.ts';
import { ownValues } from './own-values.ts';

// What one component of an earlier recipe keeps, and what it takes from today's catalog.

/** Its values are the user's alone, as those of a component that was found in a cluster are. */
export const hasOwnValues = ({ values, valuesOrigin }: ComponentRef) => values !== undefined && !valuesOrigin;

const sourceNotes = ({ name, source }: ComponentRef, current: ComponentRef) =>
  source && source !== current.source ? [`${name} now comes from ${current.source}, not from ${source}`] : [];

/** The catalog's values would rename the objects of such a component, so it takes nothing but the chart. */
export function withCurrentChart(earlier: ComponentRef, current: ComponentRef, notes: string[]): ComponentRef {
  const { type, source, chart, version, tag, path } = current;
  if (isManifestOnly(current)) return earlier;
  // The release may be of a chart that wraps this one, and all of that chart's other objects would be deleted.
  if (earlier.source === undefined && earlier.chart === chart) {
    notes.push(
      `${earlier.name} has no source, so it gets none; set one only if its release is of the chart ${chart} itself`,
    );
    return { ...earlier, version };
  }
  notes.push(...sourceNotes(earlier, current));
  return inFieldOrder({ ...earlier, type, source, chart, version, tag, path });
}

export function withOwnSettings(
  earlier: ComponentRef,
  current: ComponentRef,
  today: Recipe,
  catalog: Catalog,
  notes: string[],
): ComponentRef {
  const { certain, guessed } = ownValues(earlier, current, catalog, partsFor(catalog, today.criteria ?? {}));
  const own = [...guessed, ...certain];
  const inherited = inFieldOrder({
    ...current,
    namespace: installNamespace(earlier, catalog.registry.get(earlier.name)),
    releaseName: earlier.releaseName,
    overrides: own.length > 0 ? mergeValues(current.overrides ?? {}, fromLeaves(own)) : current.overrides,
  });
  if (guessed.length > 0) {
    const paths = summarise(
      guessed.map(({ path }) => formatValuePath(path)),
      20,
    );
    notes.push(
      `${current.name} keeps ${paths} under overrides, because they differ from today's catalog; delete those that are not yours`,
    );
  }
  const moved = (['namespace', 'releaseName'] as const).filter(
    (field) => current[field] && current[field] !== inherited[field],
  );
  for (const field of moved)
    notes.push(
      `${current.name} keeps the ${field} ${inherited[field] ?? current.name}; the catalog has ${current[field]}`,
    );
  notes.push(...sourceNotes(earlier, current));

  const [before, after] = [effectiveValues(current, catalog.files), effectiveValues(inherited, catalog.files)];
  const locked = changedProfileValues(today, current.name, before, after);
  if (locked.length === 0) return inherited;
  throw new InputError(
    `the earlier recipe sets ${summarise(locked)} of ${current.name}, which the profile ${profileChoiceOf(today)} sets too; choose another value with ${optionName('profile')}, or remove that setting`,
  );
}

/** A component with values of its own takes none from a profile, so they must already say the same. */
export function unmetProfile(ref: ComponentRef, current: ComponentRef, today: Recipe, { files }: Catalog): string[] {
  const unmet = changedProfileValues(today, ref.name, effectiveValues(current, files), effectiveValues(ref, files));
  if (unmet.length === 0) return [];
  return [
    `${ref.name} has values of its own, so the profile ${profileChoiceOf(today)} cannot set ${summarise(unmet)}; set that in its values`,
  ];
}
