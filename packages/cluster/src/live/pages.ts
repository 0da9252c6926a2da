import type { KubeObject } from '@aicr/kube';
import { ClusterError, type ListOptions, type Resource } from '../reader.ts';
import { apiVersionOf, findBuiltin } from '../resources.ts';
import type { Client } from './client.ts';
import { listDecoder } from './items.ts';
import { locate } from './paths.ts';

export interface Page {
  apiVersion: string;
  kind: string;
  metadata: { resourceVersion?: string; continue?: string };
  items: KubeObject[] | null;
}

export interface Query extends ListOptions {
  resource: Resource;
  /** A resource version. The API server may then answer from its cache, once that has caught up with it. */
  notOlderThan?: string;
  /** Runs on each object as it arrives. It must not throw. */
  slim?: (object: KubeObject) => KubeObject;
  signals: readonly AbortSignal[];
}

const MAX_RESTARTS = 2;

/** Asks for metadata alone, or for whole objects from a server that cannot do that. */
export function acceptMetadata(as: 'PartialObjectMetadata' | 'PartialObjectMetadataList'): { accept: string } {
  return { accept: `application/json;as=${as};g=meta.k8s.io;v=v1,application/json` };
}

function isPageOf({ resource, metadataOnly }: Query, { apiVersion, kind, items }: Partial<Page>): boolean {
  // A CRD may call its list kind anything.
  const isWhole = apiVersion === apiVersionOf(resource) && (kind === `${resource.kind}List` || !findBuiltin(resource));
  if (!(isWhole || (metadataOnly && kind === 'PartialObjectMetadataList'))) return false;
  return items === null || (Array.isArray(items) && items.every((item) => typeof item?.metadata?.name === 'string'));
}

export async function fetchPage(
  client: Client,
  query: Query,
  limit: number | undefined,
  token?: string,
): Promise<Page> {
  const {
    resource,
    namespace,
    labelSelector,
    fieldSelector,
    metadataOnly,
    notOlderThan,
    slim = (object) => object,
    signals,
  } = query;
  const from = token
    ? { continue: token }
    : notOlderThan && { resourceVersion: notOlderThan, resourceVersionMatch: 'NotOlderThan' };
  const call = {
    ...locate('list', resource, { namespace }),
    query: { labelSelector, fieldSelector, limit, ...from },
    ...(metadataOnly && { headers: acceptMetadata('PartialObjectMetadataList') }),
    signals,
  };
  const page = await client.read(call, () => listDecoder<KubeObject, Page>((body) => isPageOf(query, body), slim));
  // A list's metadata is optional in the API's schema, and stand-ins for an API server leave it out.
  return { ...page, metadata: page.metadata ?? {} };
}

/** Every page of one consistent list. Only what `transform` returns outlives its page. */
export async function fetchAll<T>(
  client: Client,
  query: Query,
  limit: number | undefined,
  transform: (object: KubeObject) => T,
): Promise<{ items: T[]; resourceVersion: string | undefined }> {
  let items: T[] = [];
  let token: string | undefined;
  let restarts = 0;
  const followed = new Set<string>();
  for (;;) {
    let page: Page;
    try {
      page = await fetchPage(client, query, limit, token);
    } catch (error) {
      const expired = token && error instanceof ClusterError && error.statusCode === 410;
      if (!expired || restarts++ === MAX_RESTARTS) throw error;
      // The server offers a token to go on with, but the rest would come from a later moment than the start.
      items = [];
      token = undefined;
      followed.clear();
      continue;
    }
    for (const item of page.items ?? []) items.push(transform(item));
    token = page.metadata.continue;
    if (!token) return { items, resourceVersion: page.metadata.resourceVersion };
    if (followed.has(token)) {
      const { action } = locate('list', query.resource, query);
      throw new ClusterError(
        'api-error',
        `cannot ${action}: the server repeated a continue token, so the list has no end`,
      );
    }
    followed.add(token);
  }
}
