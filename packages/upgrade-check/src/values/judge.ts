import type { Install } from '@aicr/inventory';
import {
  diffValues,
  formatValuePath,
  type Guard,
  HIDDEN_VALUE,
  leavesOf,
  maskedValue,
  overridesNothing,
  summarise,
  type Upgrades,
  type ValueDifference,
  withHiddenMasked,
} from '@aicr/schema';
import { droppedTerm, valueTerm } from '../compare/accept.ts';
import { type Change, type Objection, withObjections } from '../compare/change.ts';
import { withIdentityChanges } from '../compare/release.ts';
import type { ValueChange } from '../report.ts';
import { guardedDifferences } from './guards.ts';
import { diffManifests } from './manifests.ts';
import { nameChanges } from './names.ts';

const RENAMED = "The chart's objects would be deleted and created again under another name or namespace.";

function shown(value: unknown, path: readonly string[]): unknown {
  return value === undefined ? undefined : maskedValue(withHiddenMasked(value), path);
}

function guardObjection({ verdict }: Guard, differences: readonly ValueDifference[]): Objection {
  const paths = summarise(differences.map(({ path }) => formatValuePath(path)));
  return {
    verdict,
    reason: 'values-guarded',
    explanation: `The upgrade record guards ${paths}.`,
    terms: differences.map(valueTerm),
  };
}

function droppedObjections(changes: readonly ValueChange[]): Objection[] {
  const dropped = changes.filter((each) => each.dropped);
  if (dropped.length === 0) return [];
  const explanation = `The installed release sets ${summarise(dropped.map(({ path }) => path))}, and the target does not, so the chart's defaults would apply. Add what you still need to the recipe.`;
  // A guarded one is in the id already, so the id from an offline check covers it.
  const terms = dropped.filter(({ guarded }) => !guarded).map(({ path }) => droppedTerm(path));
  return [{ verdict: 'unknown', reason: 'values-dropped', explanation, allowable: true, terms }];
}

export function whyNotCompared(source: Install, target: Install): string | undefined {
  // A target that is derived from the cluster keeps the installed values, whatever they are.
  if (target.releases) return undefined;
  if (!source.values) return "the source's values are not available";
  if (!target.values) return "the target's values are not available";
  if (source.hasValuesFiles)
    return source.deployer === 'flux'
      ? 'the HelmRelease also reads values files'
      : 'the Application also reads values files from Git';
  if (leavesOf(source.values).some(({ value }) => value === HIDDEN_VALUE))
    return 'a snapshot keeps only the paths, and the guarded values';
  const hasManifests = Boolean(source.manifests?.size || target.manifests?.size);
  return hasManifests && !(source.manifests && target.manifests) ? "one side's manifests are not available" : undefined;
}

function withManifests(change: Change, source: Install, target: Install): Change {
  const manifestChanges = source.manifests && target.manifests ? diffManifests(source.manifests, target.manifests) : [];
  if (manifestChanges.length === 0) return change;
  return { ...change, row: { ...change.row, change: change.row.change ?? 'values', manifestChanges } };
}

function valueChangesOf(
  all: readonly ValueDifference[],
  guarded: readonly ValueDifference[],
  isInstalled: boolean,
): ValueChange[] {
  const changes = new Map<string, ValueChange>();
  for (const difference of all) {
    const [path, { change }] = [formatValuePath(difference.path), difference];
    const isDropped = isInstalled && change === 'removed' && !overridesNothing(difference);
    changes.set(path, { path, change, ...(isDropped && { dropped: true }) });
  }
  for (const { path: keys, change, from, to } of guarded) {
    const path = formatValuePath(keys);
    changes.set(path, {
      path,
      change,
      ...changes.get(path),
      guarded: true,
      from: shown(from, keys),
      to: shown(to, keys),
    });
  }
  return [...changes.values()];
}

/** Adds what differs in a component's values and manifests, and the objections of its guards. */
export function withValues(given: Change, upgrades: Upgrades | undefined, service?: string): Change {
  const { source, target } = given;
  if (!source || !target || source.doubt) return given;
  const change = { ...withManifests(given, source, target), notCompared: whyNotCompared(source, target) };
  if (!source.values || !target.values) return change;
  // What seems to be added may be in a values file already.
  const differences = diffValues(source.values, target.values).filter(
    (each) => !source.hasValuesFiles || each.change !== 'added',
  );
  if (differences.length === 0) return change;

  const triggered = (upgrades?.document.guards ?? [])
    .map((guard) => ({ guard, guarded: guardedDifferences(guard, source, target, service) }))
    .filter(({ guarded }) => guarded.length > 0);
  const valueChanges = valueChangesOf(
    differences,
    triggered.flatMap(({ guarded }) => guarded),
    source.origin !== undefined,
  );
  const renames = nameChanges(differences, source, target).map((rename) => ({ ...rename, explanation: RENAMED }));
  const renamed = withIdentityChanges(change, renames);
  const row = { ...renamed.row, change: renamed.row.change ?? 'values', valueChanges };
  return withObjections({ ...renamed, row, guards: triggered.map(({ guard }) => guard) }, 'values', [
    ...triggered.map(({ guard, guarded }) => guardObjection(guard, guarded)),
    ...droppedObjections(valueChanges),
  ]);
}
