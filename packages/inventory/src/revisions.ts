import { ClusterError, orFailure, RESOURCES, type Reader, type Resource } from '@aicr/cluster';
import { type KubeObject, qualifiedName, textAt } from '@aicr/kube';
import { CorruptRelease, type Decoded, decodeRelease } from './payload.ts';
import type { ReadOptions } from './release.ts';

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
export function openRevision(resource: Resource, object: KubeObject, options: ReadOptions): Partial<Decoded> {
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
