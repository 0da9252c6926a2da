import { ClusterError, orFailure, RESOURCES, type Reader } from '@aicr/cluster';
import { qualifiedName } from '@aicr/kube';
import { groupBy, MAX_RELEASE_NAME, mapConcurrent } from '@aicr/schema';
import { CONCURRENT_RELEASES, listStoredReleases, readReleasesIn } from './helm.ts';
import type { Names } from './names.ts';
import type { ReadOptions, Release } from './release.ts';
import type { Revision } from './revisions.ts';
import type { Wanted } from './wanted.ts';

/** Where Helm stores a release. */
type Place = Pick<Revision, 'resource' | 'namespace' | 'name'>;

const idOf = (place: Place) => `${place.resource.kind} ${qualifiedName(place)}`;

export function expectedPlaces(wanted: readonly Wanted[]): Place[] {
  return wanted.flatMap(({ name, target }) =>
    target?.namespace
      ? { resource: RESOURCES.Secret, namespace: target.namespace, name: target.releaseName ?? name }
      : [],
  );
}

/**
 * The releases that are named after components, in one round trip if they are all where `expected` says. The API server's cache
 * tells where else to look, which spares etcd a read of every revision in the cluster. What each release holds never comes from
 * that cache. `undefined` if a read fails or the two disagree; only the whole list can then tell.
 */
export async function readNamedReleases(
  newReader: () => Reader,
  names: Names,
  expected: readonly Place[],
  options: ReadOptions,
): Promise<Release[] | undefined> {
  async function readAt(places: readonly Place[]) {
    const valid = places.filter(({ name }) => name.length <= MAX_RELEASE_NAME && /^[-.\w]+$/.test(name));
    const groups = [...groupBy(valid, (place) => idOf({ ...place, name: '' })).values()];
    const found = await mapConcurrent(groups, CONCURRENT_RELEASES, async (group) => {
      const { resource, namespace } = group[0] as Place;
      const releases = await readReleasesIn(
        newReader(),
        { resource, namespace, names: group.map(({ name }) => name) },
        options,
      );
      return releases.map((each) => [idOf(each.newest), each] as const);
    });
    return found.flat();
  }

  async function readElsewhere() {
    const cached = await listStoredReleases(newReader(), { fromCache: true });
    const known = cached.map(([newest]) => newest).filter(({ name }) => names.isKnown(name));
    const asked = new Set(expected.map(idOf));
    return { known, found: await readAt(known.filter((place) => !asked.has(idOf(place)))) };
  }

  const answers = await orFailure(Promise.all([readElsewhere(), readAt(expected)]));
  if (answers instanceof ClusterError) return undefined;
  const [elsewhere, inPlace] = answers;
  const found = new Map([...inPlace, ...elsewhere.found]);
  const isFound = (cached: Revision) => found.get(idOf(cached))?.newest.objectName === cached.objectName;
  // A cache that lacks one release is behind, and may lack another elsewhere.
  const agrees = elsewhere.known.length === found.size && elsewhere.known.every(isFound);
  return agrees ? [...found.values()].flatMap(({ release }) => release ?? []) : undefined;
}
