import { ClusterError, type ListOptions, RESOURCES, type Reader, type Resource } from '@aicr/cluster';
import { type KubeObject, qualifiedName } from '@aicr/kube';
import { groupBy, MAX_RELEASE_NAME } from '@aicr/schema';
import type { Decoded } from './payload.ts';
import type { ReadOptions, Release } from './release.ts';
import { fetchRevision, openRevision, type Revision } from './revisions.ts';

/** How many requests for payloads are in flight at once. */
export const CONCURRENT_RELEASES = 24;

/** Superseded revisions are most of them, and say nothing of what runs. */
const CURRENT = 'status!=superseded';

const STORAGE_NAME = /^sh\.helm\.release\.v1\.(.+)\.v(\d+)$/;

/** A release's revisions as their labels show them, highest first. */
export type StoredRelease = [Revision, ...Revision[]];

function revisionOf(resource: Resource, { metadata }: KubeObject): Revision[] {
  const { name: objectName, namespace = '', labels = {} } = metadata;
  const [, named, numbered] = STORAGE_NAME.exec(objectName) ?? [];
  const name = labels.name || named;
  // A revision with no number may be the newest, so it must not hide behind an older one.
  const revision = [labels.version, numbered].find((text) => /^\d{1,15}$/.test(text ?? '')) ?? Number.MAX_SAFE_INTEGER;
  return name ? [{ resource, objectName, namespace, name, revision: Number(revision), status: labels.status }] : [];
}

const DRIVERS = [RESOURCES.Secret, RESOURCES.ConfigMap];

async function listObjects(
  reader: Reader,
  resource: Resource,
  selector: string,
  options: ListOptions,
): Promise<KubeObject[]> {
  const objects = await reader.list(resource, { ...options, labelSelector: `owner=helm,${selector}` });
  if (!objects) throw new ClusterError('api-error', `cannot list ${resource.plural}: they are not served`);
  return objects;
}

function releasesIn(resource: Resource, objects: readonly KubeObject[]): StoredRelease[] {
  const revisions = objects.flatMap((object) => revisionOf(resource, object));
  return [...groupBy(revisions, qualifiedName).values()].map(
    (group) => group.sort((a, b) => b.revision - a.revision) as StoredRelease,
  );
}

async function listRevisions(
  reader: Reader,
  resource: Resource,
  selector: string,
  options: ListOptions = {},
): Promise<StoredRelease[]> {
  return releasesIn(resource, await listObjects(reader, resource, selector, { ...options, metadataOnly: true }));
}

/** Every release in Secrets or ConfigMaps, without its superseded revisions. Fetches metadata only. */
export async function listStoredReleases(
  reader: Reader,
  options?: Pick<ListOptions, 'fromCache'>,
): Promise<StoredRelease[]> {
  return (await Promise.all(DRIVERS.map((resource) => listRevisions(reader, resource, CURRENT, options)))).flat();
}

/** The releases with these names that have only superseded revisions, as when the newest one was deleted by hand. */
export async function listSupersededReleases(
  reader: Reader,
  names: readonly string[],
  current: readonly StoredRelease[],
): Promise<StoredRelease[]> {
  const valid = names.filter((name) => name.length <= MAX_RELEASE_NAME);
  if (valid.length === 0) return [];
  const known = new Set(current.map(([newest]) => qualifiedName(newest)));
  const lists = DRIVERS.map((resource) => listRevisions(reader, resource, `name in (${valid.join(',')})`));
  return (await Promise.all(lists)).flat().filter(([newest]) => !known.has(qualifiedName(newest)));
}

async function lastDeployed(reader: Reader, [newest, ...older]: StoredRelease): Promise<Revision | undefined> {
  const deployed = older.find(({ status }) => status === 'deployed');
  if (deployed) return deployed;
  const [history = []] = await listRevisions(reader, newest.resource, `status=superseded,name=${newest.name}`, {
    namespace: newest.namespace,
  });
  return history.find(({ revision }) => revision < newest.revision);
}

/** The newest revision and, if that one is not deployed, the last that was. `undefined` if it is uninstalled. */
export async function readStoredRelease(
  reader: Reader,
  stored: StoredRelease,
  options: ReadOptions,
  fetched: readonly KubeObject[] = [],
): Promise<Release | undefined> {
  const [newest] = stored;
  if (newest.status === 'uninstalled') return undefined;
  function open(revision: Revision) {
    const object = fetched.find(({ metadata }) => metadata.name === revision.objectName);
    return object ? openRevision(revision.resource, object, options) : fetchRevision(reader, revision, options);
  }
  const { name, namespace, revision } = newest;
  const { status: recorded, ...release } = await open(newest);
  // Helm writes the label and the payload together. If they differ, the one that is not `deployed` counts.
  const status = recorded === 'deployed' ? newest.status || recorded : recorded;
  const origin = { source: 'helm' as const, name, namespace, revision, status };
  if (status === 'uninstalled') return undefined;
  if (status === 'deployed' || release.problem)
    return { origin, ...release, namespace: release.namespace ?? namespace };

  const last = await lastDeployed(reader, stored);
  const { status: _, problem, ...deployed } = last ? await open(last) : ({} as Partial<Decoded>);
  const attempt = `revision ${revision} (${release.componentVersion ?? release.chartVersion}) of ${namespace}/${name} is ${status}`;
  const lastVersion = deployed.componentVersion ?? deployed.chartVersion ?? problem?.message;
  const before = last ? `the last deployed is revision ${last.revision} (${lastVersion})` : 'none was ever deployed';
  return {
    origin: { ...origin, lastDeployedRevision: last?.revision },
    ...deployed,
    chart: deployed.chart ?? release.chart,
    namespace: release.namespace ?? namespace,
    problem: { kind: 'not-deployed', message: `${attempt}, and ${before}` },
  };
}

/** Those of these releases that one namespace stores, from one request. An uninstalled one has no `release`. */
export async function readReleasesIn(
  reader: Reader,
  { resource, namespace, names }: { resource: Resource; namespace: string; names: readonly string[] },
  options: ReadOptions,
): Promise<{ newest: Revision; release: Release | undefined }[]> {
  const objects = await listObjects(reader, resource, `${CURRENT},name in (${names.join()})`, { namespace });
  return Promise.all(
    releasesIn(resource, objects).map(async (stored) => ({
      newest: stored[0],
      release: await readStoredRelease(reader, stored, options, objects),
    })),
  );
}
