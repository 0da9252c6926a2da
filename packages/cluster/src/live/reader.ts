import type { KubeObject } from '@aicr/kube';
import { Memo } from '../memo.ts';
import { ObjectIndex } from '../object-index.ts';
import type { ListOptions, Reader, Resource } from '../reader.ts';
import { findBuiltin, kindKey } from '../resources.ts';
import { failsEveryRead, Refusal } from './answers.ts';
import type { Client } from './client.ts';
import { Discovery } from './discovery.ts';
import { fetchAll, fetchPage } from './pages.ts';
import { locate } from './paths.ts';

/** Of each kind. An ordinary cluster fits, and on a huge one the page that is thrown away is small. */
const PREFETCH_LIMIT = 150;
const PAGE_LIMIT = 500;
const METADATA_PAGE_LIMIT = 2000;
const ANY_VERSION = '0';

function isAbsence(error: unknown, resource: Resource): boolean {
  if (!(error instanceof Refusal) || error.statusCode !== 404 || error.status?.reason !== 'NotFound') return false;
  // A 404 that names no object is about the path: the kind may yet be served at another version.
  return Boolean(error.status.details?.name || findBuiltin(resource));
}

/** A Reader keeps every object that it lists, and these fields can be most of one. */
const withoutBulk =
  (resource: Resource) =>
  (object: KubeObject): KubeObject => {
    const { metadata, status } = object as { metadata: { managedFields?: unknown }; status?: { images?: unknown } };
    delete metadata.managedFields;
    if (kindKey(resource) !== 'Node') return object;
    delete status?.images;
    delete object.metadata.annotations?.['nfd.node.kubernetes.io/feature-labels'];
    return object;
  };

function newestVersion(objects: readonly KubeObject[]): string | undefined {
  const versions = objects.map(({ metadata }) => metadata.resourceVersion ?? '').filter((text) => /^\d+$/.test(text));
  return versions.sort((a, b) => a.length - b.length || (a < b ? -1 : 1)).at(-1);
}

export function liveReader(client: Client, context: string, signals: readonly AbortSignal[]): Reader {
  const memo = new Memo();
  const discovery = new Discovery(client, signals);
  const prefetched = new Map<string, Promise<ObjectIndex | undefined>>();
  const failedPages = new Set<string>();
  const prefetchKey = (resource: Resource) => `${kindKey(resource)}/${resource.version}`;
  const prefetchedFor = (resource: Resource, namespace: string) =>
    prefetched.get(`${prefetchKey(resource)}/`) ?? prefetched.get(`${prefetchKey(resource)}/${namespace}`);

  /**
   * Without it, the API server may read every node from etcd for each label selector. Nodes change all the time, so the
   * newest one on a fresh page bounds how far its cache can lag.
   */
  let nodeVersion: string | undefined;

  async function fetchIndex(
    resource: Resource,
    expected: number,
    namespace?: string,
  ): Promise<ObjectIndex | undefined> {
    try {
      const page = await fetchPage(
        client,
        { resource, namespace, slim: withoutBulk(resource), signals },
        PREFETCH_LIMIT + expected,
      );
      if (kindKey(resource) === 'Node') nodeVersion = newestVersion(page.items ?? []);
      return page.metadata.continue ? undefined : new ObjectIndex(page.items ?? []);
    } catch (error) {
      if (failsEveryRead(error)) throw error;
      failedPages.add(prefetchKey(resource));
      return undefined;
    }
  }

  /** Reads a resource where the caller expects it, else where discovery finds it; `undefined` if that is nowhere. */
  async function whereServed<T>(guess: Resource, read: (resource: Resource) => Promise<T>): Promise<T | undefined> {
    if (findBuiltin(guess)) return read(guess);
    // Asked alongside the read, so that a group that is not served costs no second round trip.
    void discovery.versions(guess.group);
    try {
      return await read(guess);
    } catch (error) {
      // RBAC refuses before the server looks the resource up, so a 403 does not show that it exists.
      if (!(error instanceof Refusal) || (error.statusCode !== 404 && error.statusCode !== 403)) throw error;
      const served = await discovery.find(guess.group, guess.kind).catch((failure: unknown) => {
        throw error.statusCode === 403 ? error : failure;
      });
      if (!served) return undefined;
      const { version, plural, namespaced } = served;
      if (version === guess.version && plural === guess.plural && namespaced === guess.namespaced) throw error;
      return read(served);
    }
  }

  async function fetchObject(resource: Resource, name: string, namespace?: string): Promise<KubeObject | undefined> {
    try {
      return await client.json<KubeObject>(
        { ...locate('get', resource, { name, namespace }), signals },
        (body) => body.kind === resource.kind && body.metadata?.name === name,
      );
    } catch (error) {
      if (isAbsence(error, resource)) return undefined;
      throw error;
    }
  }

  return {
    context,

    serverVersion: () =>
      memo.once(['version'], async () => {
        const call = { action: 'get the server version', path: '/version', signals };
        const version = await client.json<{ gitVersion: string }>(call, (body) => typeof body.gitVersion === 'string');
        return version.gitVersion;
      }),

    discover: async (group, kind) => findBuiltin({ group, kind }) ?? discovery.find(group, kind),

    showsEstablished: (crd) => discovery.showsEstablished(crd),

    prefersWholeList: async (resource) =>
      (await prefetchedFor(resource, '')) !== undefined || failedPages.has(prefetchKey(resource)),

    list<T extends KubeObject>(resource: Resource, options: ListOptions = {}) {
      const { namespace, labelSelector, fieldSelector, metadataOnly, fromCache } = options;
      const scope = (resource.namespaced && namespace) || '';
      const key = [
        'list',
        prefetchKey(resource),
        scope,
        labelSelector || '',
        fieldSelector || '',
        !metadataOnly,
        !fromCache,
      ];
      return memo.once(key, async () => {
        const index = fieldSelector ? undefined : await prefetchedFor(resource, scope);
        if (index) return index.list({ ...options, namespace: scope }) as T[];
        const bound = kindKey(resource) === 'Node' && labelSelector ? nodeVersion : undefined;
        const notOlderThan = fromCache ? ANY_VERSION : bound;
        const pageLimit = metadataOnly ? METADATA_PAGE_LIMIT : PAGE_LIMIT;
        // An older API server answers from its cache only if the list has no pages.
        const limit = notOlderThan ? undefined : pageLimit;
        return whereServed(resource, async (served) => {
          const query = { ...options, resource: served, notOlderThan, slim: withoutBulk(served), signals };
          return (await fetchAll(client, query, limit, (object) => object as T)).items;
        });
      });
    },

    get<T extends KubeObject>(resource: Resource, name: string, namespace?: string) {
      const scope = (resource.namespaced && namespace) || '';
      return memo.once(['get', prefetchKey(resource), scope, name], async () => {
        const index = resource.namespaced && !scope ? undefined : await prefetchedFor(resource, scope);
        if (index) return index.get(name, scope);
        return whereServed(resource, (served) => fetchObject(served, name, namespace));
      }) as Promise<T | undefined>;
    },

    prefetch(resource, expected = 0, namespace = '') {
      // A page of CRDs would carry every schema, and the index of discovery says all that most callers need.
      if (resource.kind === 'CustomResourceDefinition') return void discovery.index();
      const key = `${prefetchKey(resource)}/${namespace}`;
      prefetched.set(
        key,
        memo.once(['prefetch', key], () => fetchIndex(resource, expected, namespace)),
      );
    },
  };
}
