import {
  type ComponentRef,
  CRITERIA,
  type Criteria,
  collectProblems,
  compareText,
  compareVersions,
  enabledComponents,
  InputError,
  isEnabled,
  loadUpgrades,
  optionName,
  parseVersion,
  pinnedVersion,
  type Recipe,
  releaseNameOf,
  summarise,
} from '@aicr/schema';
import type { Catalog } from '../catalog/catalog.ts';
import { checkDataFiles } from '../provenance/data-files.ts';
import { withDefaults } from '../resolve/hydrate.ts';
import { followPlacement } from '../resolve/placement.ts';
import { offeredChoice, profileChoiceOf } from '../resolve/profile.ts';
import { completeRecipe, type ResolveOptions, resolveRecipe } from '../resolve/resolve.ts';
import { partsFor } from '../resolve/select.ts';
import { hasOwnValues, unmetProfile, withCurrentChart, withOwnSettings } from './component.ts';
import { closestChoice, withRequiredOs } from './fit.ts';

export interface NotedRecipe {
  recipe: Recipe;
  /** What the user should know about it. */
  notes: string[];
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

/** The components of the earlier recipe that stay, as today's recipe has them. */
function keptComponents(earlier: Recipe, today: Recipe, catalog: Catalog, notes: string[]): Map<string, ComponentRef> {
  const currentRefs = new Map(today.componentRefs.map((ref) => [ref.name, ref]));

  const refs = new Map<string, ComponentRef>();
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
  return refs;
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
  const refs = new Map([...(adopted ? [] : currentRefs), ...keptComponents(earlier, today, catalog, notes)]);
  const unmet = earlier.componentRefs.filter(hasOwnValues).flatMap((ref) => {
    const current = currentRefs.get(ref.name);
    return current && isEnabled(ref) ? unmetProfile(ref, current, today, catalog) : [];
  });
  if (options.profile && unmet.length > 0) throw new InputError(unmet.map((message) => ({ message })));
  notes.push(...(adopted ? [] : unmet), ...downgradeNotes(earlier, refs, catalog));
  const known = new Set(earlier.componentRefs.map(({ name }) => name));
  const added = [...refs.values()]
    .filter(isEnabled)
    .map(({ name }) => name)
    .filter((name) => !known.has(name));
  if (added.length > 0) notes.push(`the earlier recipe does not have ${summarise(added, 20)}, which this one installs`);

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
