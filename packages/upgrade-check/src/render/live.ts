import {
  type ChartObject,
  crdChanges,
  groupOf,
  immutableChanges,
  isCrd,
  keyOf,
  matchObjects,
  type ObjectPair,
} from '@aicr/charts';
import type { Reader, Resource } from '@aicr/cluster';
import { type KubeObject, textAt } from '@aicr/kube';
import { mapConcurrent } from '@aicr/schema';
import { appliedCrds, homeOf, isInPlace, type RenderedMove } from './move.ts';

const CONCURRENT_READS = 32;

/** The kinds whose deletion takes data with it. */
export const HOLDS_DATA = ['CustomResourceDefinition', 'Namespace', 'PersistentVolumeClaim', 'StatefulSet'];

/** The cluster's side of a move. */
export interface LiveFacts {
  served: readonly Resource[];
  /** By `keyOf`. An object that was looked for and is not here does not exist. */
  objects: ReadonlyMap<string, KubeObject>;
  /** The objects of each CRD version that loses fields, by `<crd>/<version>`. */
  customResources: ReadonlyMap<string, KubeObject[]>;
}

/** What surrounds one move. Without `facts`, only the two renders are known. */
export interface MoveContext {
  deployer?: string;
  facts?: LiveFacts;
  /** The moves that the deployer makes first. */
  earlier: readonly RenderedMove[];
}

/** Where the cluster serves an object's kind, at the object's own version if it can. */
export function resourceOf(served: readonly Resource[], object: ChartObject): Resource | undefined {
  const versions = served.filter(({ group, kind }) => kind === object.kind && group === groupOf(object));
  return versions.find(({ version }) => object.apiVersion.split('/').at(-1) === version) ?? versions[0];
}

/** The CRDs that a move would write. */
export const writtenCrds = (move: RenderedMove, deployer?: string) =>
  [...appliedCrds(move, deployer), ...move.after.objects].filter(isCrd);

function objectsToRead(move: RenderedMove, deployer?: string): ObjectPair[] {
  const own = move.pairs.filter(({ name, before, after }) => {
    if (!after) return HOLDS_DATA.includes(name.kind);
    return !before || !isInPlace(move) || immutableChanges(before, after).length > 0;
  });
  return [...own, ...matchObjects([], writtenCrds(move, deployer), homeOf(move))];
}

/** The list of all kinds leaves out an API that is down. Asking for each kind that it lacks tells that from an absent one. */
async function unlistedKinds(
  { after }: RenderedMove,
  listed: readonly Resource[],
  reader: Reader,
): Promise<Resource[]> {
  const lacking = [...after.objects, ...after.hooks].filter((object) => !resourceOf(listed, object));
  const found = await Promise.all(lacking.map((object) => reader.discover(groupOf(object), object.kind)));
  return found.filter((resource) => resource !== undefined);
}

/** Reads only the objects that decide a finding. Rejects with a ClusterError. */
export async function readLiveFacts(
  move: RenderedMove,
  { reader, served: listed }: { reader: Reader; served: readonly Resource[] },
  deployer?: string,
): Promise<LiveFacts> {
  const home = homeOf(move);
  const served = [...listed, ...(await unlistedKinds(move, listed, reader))];
  const objects = new Map<string, KubeObject>();
  await mapConcurrent(
    objectsToRead(move, deployer),
    CONCURRENT_READS,
    async ({ key, name, before, after = before }) => {
      const resource = after && resourceOf(served, after);
      const found = resource && (await reader.get(resource, name.name, name.namespace ?? home));
      if (found) objects.set(key, found);
    },
  );

  const customResources = new Map<string, KubeObject[]>();
  await mapConcurrent(writtenCrds(move, deployer), CONCURRENT_READS, async (crd) => {
    const [group = '', kind = ''] = [textAt(crd, 'spec', 'group'), textAt(crd, 'spec', 'names', 'kind')];
    for (const { version, change } of crdChanges(objects.get(keyOf(crd, home)), crd)) {
      const resource = change === 'fields' && (await reader.discover(group, kind));
      if (resource)
        customResources.set(`${crd.metadata.name}/${version}`, (await reader.list({ ...resource, version })) ?? []);
    }
  });
  return { served, objects, customResources };
}
