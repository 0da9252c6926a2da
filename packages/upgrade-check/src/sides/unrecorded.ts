import { ClusterError, orFailure, type Reader } from '@aicr/cluster';
import { type Install, injectedNames, isMissing, type Wanted } from '@aicr/inventory';
import { type CatalogView, enabledComponents, pinnedVersion, type Recipe, sameVersion, summarise } from '@aicr/schema';
import { type Footprint, findOperator, findUnmanaged } from '../live/unmanaged.ts';
import type { Stack } from './recipe.ts';

interface Search {
  reader: Reader;
  catalog: CatalogView;
  recipe?: Recipe;
}

const CLUSTER_POLICY_CRD = 'clusterpolicies.nvidia.com';

export function footprintOf(
  { name, namespaces, charts, counterpart }: Wanted,
  { recipe, catalog }: Omit<Search, 'reader'>,
): Footprint {
  const refOf = (component?: string) => recipe && enabledComponents(recipe).find((ref) => ref.name === component);
  const [ref, entry] = [refOf(name), catalog.registry.get(name)];
  const readiness = ref?.readiness ?? entry?.readiness;
  const hasPolicy = (ref?.customChecks ?? entry?.customChecks)?.includes('clusterPolicyReady');
  // A contract that names a namespace of its own is about that one, wherever the release goes.
  const follows = readiness && namespaces.includes(readiness.namespace);
  return {
    readiness,
    nodeTunings: (ref ?? refOf(counterpart))?.nodeTunings,
    crds: [...new Set([...(ref?.crds ?? entry?.crds ?? []), ...(hasPolicy ? [CLUSTER_POLICY_CRD] : [])])],
    namespaces: follows ? namespaces : [],
    names: charts,
  };
}

/** A chart may hand its CRDs to a new component as it is upgraded. The record of that move then covers them. */
function mayInheritCrds(name: string, stack: Stack, recipe: Recipe): boolean {
  return enabledComponents(recipe).some((ref) => {
    const installed = ref.dependencyRefs?.includes(name) && stack.get(ref.name);
    return installed && !sameVersion(installed.version, pinnedVersion(ref));
  });
}

const takenNames = (stack: Stack) =>
  new Set(
    [...stack].flatMap(([name, { origin, releaseName = name }]) => [
      name,
      releaseName,
      origin?.name ?? name,
      ...injectedNames(name),
    ]),
  );

/** The target's components that run although no release records them. */
export async function unrecordedInstalls(stack: Stack, wanted: readonly Wanted[], search: Search & { recipe: Recipe }) {
  const missing = wanted.filter((component) => isMissing(component, stack));
  const installs = new Map<string, Install>();
  if (missing.length === 0) return { installs, notes: [] };
  const taken = takenNames(stack);
  const claimedCrds = new Set(
    wanted.flatMap((other) => (stack.has(other.name) && footprintOf(other, search).crds) || []),
  );
  const found = await Promise.all(
    missing.map((component) => {
      const footprint = footprintOf(component, search);
      // An operator's contract lists the CRDs that it needs, and so does not claim them from a chart of only CRDs.
      if (footprint.readiness) footprint.crds = footprint.crds?.filter((crd) => !claimedCrds.has(crd));
      if (mayInheritCrds(component.name, stack, search.recipe)) footprint.crds = [];
      return findUnmanaged(search.reader, footprint, taken);
    }),
  );
  // The target's components come first, so a rename whose two contracts find the same workloads is one row.
  for (const [index, { name, counterpart = name }] of missing.entries()) {
    const { install } = found[index] ?? {};
    if (install && !installs.has(counterpart)) installs.set(name, install);
  }
  const partial = missing.filter((_, index) => found[index]?.isPartial).map(({ name }) => name);
  const note = `The snapshot does not show whether ${summarise(partial)} already runs in another namespace. Take a new one to check that.`;
  return { installs, notes: partial.length > 0 ? [note] : [] };
}

/** With no target, the catalog's components that run with no release cannot be checked, and the report says so. */
export async function unrecordedNotes(
  stack: Stack,
  wanted: readonly Wanted[],
  search: Search,
): Promise<{ notes: string[]; errors: string[]; withoutRelease?: string[] }> {
  const taken = takenNames(stack);
  const missing = wanted.filter((component) => isMissing(component, stack));
  const found = await orFailure(
    Promise.all(missing.map((component) => findOperator(search.reader, footprintOf(component, search), taken))),
  );
  if (found instanceof ClusterError) {
    if (found.reason !== 'not-captured') return { notes: [], errors: [found.message] };
    return { notes: ['The snapshot does not show components that run without a release.'], errors: [] };
  }
  const running = missing
    .map(({ name }, index) => ({ name, workloads: found[index] ?? [] }))
    .filter(({ workloads }) => workloads.length > 0);
  const notes = running.map(
    ({ name, workloads }) =>
      `${name} was not checked: it runs here (${summarise(workloads, 3)}), but no release records its version.`,
  );
  return { notes, errors: [], withoutRelease: running.map(({ name }) => name) };
}
