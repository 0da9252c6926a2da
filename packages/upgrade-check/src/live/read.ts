import { ClusterError, orFailure, type Read, type Reader, type Resource } from '@aicr/cluster';
import type { KubeObject } from '@aicr/kube';

/** The objects that a read declares, or `undefined` if the cluster does not serve their kind. */
export async function readObjects(reader: Reader, read: Read): Promise<KubeObject[] | undefined> {
  const { resource: kind, namespace, names, labelSelector, fields = [], mayHoldCredentials } = read;
  const resource = kind.version ? (kind as Resource) : await reader.discover(kind.group, kind.kind);
  if (!resource) return undefined;
  const metadataOnly = fields.every((field) => field.startsWith('metadata.'));
  if (!names) return reader.list(resource, { namespace, labelSelector, fields, metadataOnly, mayHoldCredentials });
  const objects = await Promise.all(
    names.map((name) => reader.get(resource, name, namespace, { fields, mayHoldCredentials })),
  );
  return objects.filter((object) => object !== undefined);
}

/** The API server's version. It is unset, and no error, for a snapshot that did not keep it. */
export async function readKubernetes(reader?: Reader): Promise<{ kubernetes?: string; errors: string[] }> {
  const version = reader && (await orFailure(reader.serverVersion()));
  if (!(version instanceof ClusterError)) return { kubernetes: version, errors: [] };
  return { errors: version.reason === 'not-captured' ? [] : [version.message] };
}
