import { ClusterError, orFailure, RESOURCES, type Reader, type Resource } from '@aicr/cluster';
import { type KubeObject, qualifiedName, textAt } from '@aicr/kube';
import { groupBy, MAX_RELEASE_NAME } from '@aicr/schema';
import { CorruptRelease, type Decoded, decodeRelease } from './payload.ts';
import type { ReadOptions } from './release.ts';

/** How many payloads are asked for at once. */
export const CONCURRENT_RELEASES = 24;

/** Where Helm stores one revision of a release, and what its labels say. */
export interface Revision {
  resource: Resource;
  objectName: string;
  namespace: string;
  name: string;
  revision: number;
  status?: string;
}

/** A revision's content, or what is wrong with it. */
function openRevision(resource: Resource, object: KubeObject, options: ReadOptions): Partial<Decoded> {
  const payload = textAt(object, 'data', 'release');
  try {
    return decodeRelease(
      payload && resource === RESOURCES.Secret ? Buffer.from(payload, 'base64').toString('latin1') : payload,
      options,
    );
  } catch (error) {
    if (!(error instanceof CorruptRelease)) throw error;
    const message = `${resource.kind} ${qualifiedName(object.metadata)} cannot be decoded: ${error.message}`;
    return { problem: { kind: 'corrupt', message } };
  }
}

export async function fetchRevision(
  reader: Reader,
  { resource, objectName, namespace }: Revision,
  options: ReadOptions,
): Promise<Partial<Decoded>> {
  // The API server answers this as it does a get, and it needs no verb beyond `list`.
  const found = await orFailure(reader.list(resource, { namespace, fieldSelector: `metadata.name=${objectName}` }));
  if (found instanceof ClusterError) return { problem: { kind: 'unread', message: found.message } };
  if (found?.[0]) return openRevision(resource, found[0], options);
  return {
    problem: { kind: 'unread', message: `${resource.kind} ${namespace}/${objectName} was deleted during the read` },
  };
}

/** Gives a revision's content, if it was fetched before the releases were listed. */
export type Prefetched = (revision: Revision) => Promise<Partial<Decoded> | undefined>;

/**
 * Asks for the deployed revisions of the releases that should be there, so that a cluster that has them takes one round trip.
 * It is only a guess: whatever it fails to bring is fetched by name, which also reports the failure.
 */
export function prefetchRevisions(
  newReader: () => Reader,
  expected: readonly { name: string; namespace: string }[],
  options: ReadOptions,
): Prefetched {
  const { Secret } = RESOURCES;
  async function fetchIn(namespace: string, names: string[]) {
    const labelSelector = `owner=helm,status=deployed,name in (${names.join()})`;
    const found = await orFailure(newReader().list(Secret, { namespace, labelSelector }));
    const objects = Array.isArray(found) ? found : [];
    return new Map(objects.map((object) => [object.metadata.name, openRevision(Secret, object, options)]));
  }
  const groups = [
    ...groupBy(
      expected.filter(({ name }) => name.length <= MAX_RELEASE_NAME),
      ({ namespace }) => namespace,
    ),
  ];
  const fetched = new Map(
    groups.slice(0, CONCURRENT_RELEASES).map(([namespace, releases]) => [
      namespace,
      fetchIn(
        namespace,
        releases.map(({ name }) => name),
      ),
    ]),
  );
  return async ({ resource, namespace, objectName }) =>
    resource === Secret ? (await fetched.get(namespace))?.get(objectName) : undefined;
}
