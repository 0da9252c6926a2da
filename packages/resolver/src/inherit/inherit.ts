import {
  type ComponentRef,
  CRITERIA,
  type Criteria,
  changedProfileValues,
  collectProblems,
  compareText,
  compareVersions,
  effectiveValues,
  enabledComponents,
  formatValuePath,
  fromLeaves,
  InputError,
  installNamespace,
  isEnabled,
  isManifestOnly,
  loadUpgrades,
  mergeValues,
  optionName,
  parseVersion,
  pinnedVersion,
  type Recipe,
  releaseNameOf,
  summarise,
} from '@aicr/schema';
import type { Catalog } from '../catalog/catalog.ts';
import { checkDataFiles } from '../provenance/data-files.ts';
import { inFieldOrder, withDefaults } from '../resolve/hydrate.ts';
import { followPlacement } from '../resolve/placement.ts';
import { offeredChoice, profileChoiceOf } from '../resolve/profile.ts';
import { completeRecipe, type ResolveOptions, resolveRecipe } from '../resolve/resolve.ts';
import { partsFor } from '../resolve/select.ts';
import { closestChoice, withRequiredOs } from './fit.ts';
import { ownValues } from './own-values.ts';

export interface NotedRecipe {
  recipe: Recipe;
  /** What the user should know about it. */
  notes: string[];
}

/** Its values are the user's alone, as those of a component that was found in a cluster are. */
const hasOwnValues = ({ values, valuesOrigin }: ComponentRef) => values !== undefined && !valuesOrigin;

/** The catalog's values would rename the objects of such a component, so it takes nothing but the chart. */
function withCurrentChart(earlier: ComponentRef, current: ComponentRef, notes: string[]): ComponentRef {
  const { type, source, chart, version, tag, path } = current;
  if (isManifestOnly(current)) return earlier;
  // The release may be of a chart that wraps this one, and all of that chart's other objects would be deleted.
  if (earlier.source === undefined && earlier.chart === chart) {
    notes.push(
      `${earlier.name} has no source, so it gets none; set one only if its release is of the chart ${chart} itself`,
    );
    return { ...earlier, version };
  }
  if (earlier.source && earlier.source !== source)
    notes.push(`${earlier.name} now comes from ${source}, not from ${earlier.source}`);
  return inFieldOrder({ ...earlier, type, source, chart, version, tag, path });
}

function withOwnSettings(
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
  if (earlier.source && earlier.source !== current.source)
    notes.push(`${current.name} now comes from ${current.source}, not from ${earlier.source}`);

  const [before, after] = [effectiveValues(current, catalog.files), effectiveValues(inherited, catalog.files)];
  const locked = changedProfileValues(today, current.name, before, after);
  if (locked.length === 0) return inherited;
  throw new InputError(
    `the earlier recipe sets ${summarise(locked)} of ${current.name}, which the profile ${profileChoiceOf(today)} sets too; choose another value with ${optionName('profile')}, or remove that setting`,
  );
}

/** A component with values of its own takes none from a profile, so they must already say the same. */
function unmetProfile(ref: ComponentRef, current: ComponentRef, today: Recipe, { files }: Catalog): string[] {
  const unmet = changedProfileValues(today, ref.name, effectiveValues(current, files), effectiveValues(ref, files));
  if (unmet.length === 0) return [];
  return [
    `${ref.name} has values of its own, so the profile ${profileChoiceOf(today)} cannot set ${summarise(unmet)}; set that in its values`,
  ];
}

function downgradeNotes(earlier: Recipe, refs: ReadonlyMap<string, ComponentRef>, catalog: Catalog): string[] {
  return enabledComponents(earlier).flatMap((ref) => {
    const [from, to] = [pinnedVersion(ref), pinnedVersion(refs.get(ref.name) ?? ref)];
    if (from === to) return [];
    const { formerVersions } = collectProblems([], () => loadUpgrades(catalog, ref.name)) ?? {};
    const [have, want] = [from, to].map((version) => parseVersion(version, formerVersions));
    const isDowngrade = have && want && compareVersions(have, want) > 0;
    return isDowngrade
      ? [`${ref.name} goes back from ${from} to the catalog's ${to}; to avoid that, edit its version`]
      : [];
  });
}

/** Whether the overlays, and not the user, put this component in the recipe. */
function isFromOverlays(ref: ComponentRef, earlier: Recipe, { registry }: Catalog): boolean {
  return Boolean(ref.valuesOrigin ?? (earlier.componentRefs.every(({ values }) => !values) && registry.has(ref.name)));
}

/** Without the dependencies that the recipe no longer has. */
export function withKnownDependencies(refs: readonly ComponentRef[]): ComponentRef[] {
  const names = new Set(refs.map(({ name }) => name));
  return refs.map((ref) =>
    ref.dependencyRefs ? { ...ref, dependencyRefs: ref.dependencyRefs.filter((name) => names.has(name)) } : ref,
  );
}

/**
 * Today's recipe for an install that `earlier` describes: the catalog's pins, with the earlier release names, namespaces
 * and own values. `query` and `options.profile` change single criteria or the profile.
 */
export function inheritRecipe(
  catalog: Catalog,
  earlier: Recipe,
  query: Criteria = {},
  options: ResolveOptions = {},
): NotedRecipe {
  const notes = checkDataFiles(earlier, catalog, 'resolve');
  const given = Object.fromEntries(CRITERIA.map((name) => [name, query[name] ?? earlier.criteria?.[name]]));
  const criteria = query.os === undefined ? withRequiredOs(catalog, given, earlier, notes) : given;
  // A recipe that describes a cluster gains components only when the user asks for them, by giving criteria.
  const adopted = earlier.metadata?.adopted && CRITERIA.every((name) => query[name] === undefined);
  const profile =
    options.profile ??
    offeredChoice(catalog, criteria, earlier) ??
    (adopted ? undefined : closestChoice(catalog, criteria, earlier, notes));
  if (!profile && profileChoiceOf(earlier)) {
    throw new InputError(
      `the earlier recipe has the profile ${profileChoiceOf(earlier)}, which this catalog does not offer for these criteria; pass its catalog with ${optionName('data')}, or choose with ${optionName('profile')}`,
    );
  }
  const needsOverlays =
    !adopted || partsFor(catalog, criteria).some(({ document }) => document.spec.componentRefs?.length);
  const today: Recipe = needsOverlays
    ? resolveRecipe(catalog, criteria, { ...options, profile })
    : { criteria, componentRefs: [] };
  if (!adopted && !profile && profileChoiceOf(today)) {
    notes.push(
      `the earlier recipe has no profile, so the default applies: ${profileChoiceOf(today)}. If the cluster differs, choose with ${optionName('profile')}`,
    );
  }
  const currentRefs = new Map(today.componentRefs.map((ref) => [ref.name, ref]));

  const refs = new Map(adopted ? [] : currentRefs);
  for (const ref of earlier.componentRefs) {
    const current = currentRefs.get(ref.name);
    if (current && !hasOwnValues(ref)) refs.set(ref.name, withOwnSettings(ref, current, today, catalog, notes));
    else if (!current && isFromOverlays(ref, earlier, catalog)) {
      if (isEnabled(ref))
        notes.push(
          `${ref.name} is no longer in the recipe for these criteria; it stays installed until you uninstall it`,
        );
    } else if (current || catalog.registry.has(ref.name)) {
      refs.set(ref.name, withCurrentChart(ref, current ?? withDefaults({ name: ref.name }, catalog), notes));
    } else {
      refs.set(ref.name, ref);
      notes.push(`${ref.name} is not in the catalog, so its version stays as it was`);
    }
  }
  const unmet = earlier.componentRefs.filter(hasOwnValues).flatMap((ref) => {
    const current = currentRefs.get(ref.name);
    return current && isEnabled(ref) ? unmetProfile(ref, current, today, catalog) : [];
  });
  if (options.profile && unmet.length > 0) throw new InputError(unmet.map((message) => ({ message })));
  notes.push(...(adopted ? [] : unmet), ...downgradeNotes(earlier, refs, catalog));
  const added = [...refs.values()].filter(
    (ref) => isEnabled(ref) && !earlier.componentRefs.some(({ name }) => name === ref.name),
  );
  if (added.length > 0)
    notes.push(
      `the earlier recipe does not have ${summarise(
        added.map(({ name }) => name),
        20,
      )}, which this one installs`,
    );

  const { sensitive } = earlier.metadata ?? {};
  const frame = adopted ? { ...earlier.metadata, version: options.version } : today.metadata;
  const componentRefs = withKnownDependencies([...refs.values()]).sort((a, b) => compareText(a.name, b.name));
  const recipe = {
    ...(adopted ? earlier : today),
    metadata: { ...frame, ...(sensitive && { sensitive }) },
    componentRefs,
  };
  const placed = followPlacement(recipe, catalog, (ref) => (ref.valuesOrigin && currentRefs.get(ref.name)) || ref);
  return { recipe: completeRecipe(placed, catalog), notes };
}

/** What an earlier recipe is compared with when there is no other target: today's recipe for its criteria and profile. */
export function currentRecipe(catalog: Catalog, earlier: Recipe): NotedRecipe {
  // The catalog alone would name other releases than those that are installed.
  if (earlier.componentRefs.some((ref) => hasOwnValues(ref) || releaseNameOf(ref) !== ref.name))
    return inheritRecipe(catalog, earlier);
  const notes = checkDataFiles(earlier, catalog, 'resolve');
  const criteria = withRequiredOs(catalog, earlier.criteria ?? {}, earlier, notes);
  const profile = offeredChoice(catalog, criteria, earlier) ?? closestChoice(catalog, criteria, earlier, notes);
  if (!profile && profileChoiceOf(earlier)) {
    notes.push(
      `this catalog does not have the profile ${profileChoiceOf(earlier)}, so it was not applied to the target`,
    );
  }
  return { recipe: resolveRecipe(catalog, criteria, { profile }), notes };
}
