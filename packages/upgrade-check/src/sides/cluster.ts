import { ClusterError, orFailure, type Reader } from '@aicr/cluster';
import { attribute, isMissing, type LiveCluster, readInventory, wantedComponents } from '@aicr/inventory';
import { type CatalogView, type Inventory, optionName, plural, type Recipe } from '@aicr/schema';
import { readRecords, type Side } from '../check.ts';
import { atRiskReads } from '../live/at-risk.ts';
import { readKubernetes, readObjects } from '../live/read.ts';
import { findUnmanaged } from '../live/unmanaged.ts';
import { testRequirement } from '../requires/requires.ts';
import { recipeStack, type Stack } from './recipe.ts';
import { footprintOf, unrecordedInstalls, unrecordedNotes } from './unrecorded.ts';

export interface ClusterSideOptions {
  name: string;
  catalog: CatalogView;
  /** The target, which says what to look for and where. Without one, every component of the catalog is looked for. */
  recipe?: Recipe;
  /** The target's stack, if it is not simply the recipe's. */
  target?: Stack;
  reader: Reader;
  /** A snapshot's inventory, or the cluster to read one from. */
  releases: Inventory | LiveCluster;
  /** Accept a cluster that has none of the target's components. */
  allowEmpty?: boolean;
  /** Also read the manifests that Helm stored. */
  manifests?: boolean;
  /** Also read which objects each release has, and where Flux takes its chart from. */
  details?: boolean;
}

/** What a cluster runs, as the source of a comparison. Rejects with a ClusterError if its releases cannot be listed. */
export async function clusterSide(options: ClusterSideOptions): Promise<Side> {
  const { name, catalog, recipe, reader, releases, allowEmpty, manifests, details } = options;
  const target = options.target ?? (recipe && recipeStack(recipe, catalog));
  const wanted = wantedComponents(catalog, target);
  const [inventory, version] = await Promise.all([
    'reader' in releases ? readInventory(releases, { wanted, values: true, manifests, details }) : releases,
    readKubernetes(reader),
  ]);
  const recorded = attribute(inventory.releases, wanted);
  const unrecorded = recipe
    ? { errors: [], withoutRelease: [], ...(await unrecordedInstalls(recorded, wanted, { ...options, recipe })) }
    : { installs: [], ...(await unrecordedNotes(recorded, wanted, options)) };
  const stack = new Map([...recorded, ...unrecorded.installs]);
  const { withoutRelease } = unrecorded;

  const isAnyMissing = !target || wanted.some((component) => component.target && isMissing(component, stack));
  const own = new Set([...stack.values()].map((install) => install.releases?.[0]));
  const claimed = new Set([...stack.values()].flatMap((install) => install.releases ?? []));
  // A release that could not be decoded may be the component that seems to be missing, or have a component's manifests.
  const opaque = inventory.releases.flatMap(
    (release) => (!own.has(release) && (isAnyMissing || claimed.has(release)) && release.problem) || [],
  );
  const errors = [
    ...[...stack.values()].flatMap(({ doubt }) => (doubt?.unread ? doubt.explanation : [])),
    ...opaque.flatMap(({ kind, message }) => (kind === 'unread' ? message : [])),
    ...unrecorded.errors,
    ...version.errors,
  ];
  if (!(allowEmpty && target) && !wanted.some((component) => component.needed && stack.has(component.name))) {
    const message = target
      ? `context ${reader.context} has none of the target's ${plural(target.size, 'component')}, so it is probably the wrong cluster; for a first install, pass ${optionName('allowEmpty')}`
      : `context ${reader.context} has no release of any component in the catalog, so there is nothing to check`;
    throw new ClusterError('not-found', errors[0] ?? message);
  }
  const notes = [
    ...inventory.notes,
    ...unrecorded.notes,
    ...opaque.flatMap(({ kind, message }) => (kind === 'corrupt' ? `${message}.` : [])),
  ];
  return { name, context: reader.context, kubernetes: version.kubernetes, stack, notes, errors, withoutRelease };
}

/** Makes every read that a later check could ask of a snapshot, whichever of the catalog's components it targets. */
export async function readForUpgradeCheck(recipe: Recipe, catalog: CatalogView, reader: Reader): Promise<void> {
  const documents = [...readRecords(catalog, catalog.registry.keys()).values()].map(({ document }) => document);
  const transitions = documents.flatMap((document) => document.transitions ?? []);
  const stack = recipeStack(recipe, catalog);
  const requires = documents.flatMap(({ component, replaces, removal, guards = [], transitions = [] }) =>
    [replaces, removal, ...guards, ...transitions]
      .flatMap((guidance) => guidance?.requires ?? [])
      // Pods are too many to keep for a component that the cluster may not have.
      .filter(({ kind }) => stack.has(component) || ![kind].flat().includes('Pod')),
  );
  await Promise.all([
    readKubernetes(reader),
    ...transitions.flatMap(atRiskReads).map((read) => orFailure(readObjects(reader, read))),
    // With no target, no value waives a test, so each reads all that it could need.
    ...requires.map((requirement) => testRequirement(requirement, { reader })),
    ...wantedComponents(catalog, stack).map((component) =>
      findUnmanaged(reader, footprintOf(component, { recipe, catalog }), new Set()),
    ),
  ]);
}
