import type { KubeObject } from '@aicr/kube';
import { type CapturedFailure, type CapturedKind, type ClusterSnapshot, compareText } from '@aicr/schema';
import { ObjectIndex } from '../object-index.ts';
import { ClusterError, type ListOptions, type Reader, type ReadOptions, type Resource } from '../reader.ts';
import { holdsCredential, isMetadataField, projection } from '../reads/fields.ts';
import { kindKey } from '../resources.ts';
import { holdsObject, memberId, PARTIAL_KIND, type Scope, scopeOf, scopesAround } from './scopes.ts';

type Recording = Omit<CapturedKind, 'scopes' | 'objects'> & { scopes: Map<string, Scope>; objects: ObjectIndex };

export function failureOf(error: unknown): CapturedFailure {
  if (!(error instanceof ClusterError)) throw error;
  const { reason, message, statusCode } = error;
  return {
    reason: reason === 'no-config' || reason === 'conflict' ? 'api-error' : reason,
    message,
    ...(statusCode && { statusCode }),
  };
}

/** Sorted, so that two snapshots of one cluster differ only where the cluster does. */
function sorted<T>(entries: Iterable<readonly [string, T]>): T[] {
  return [...entries].sort(([a], [b]) => compareText(a, b)).map(([, value]) => value);
}

/** A Secret's data is never kept, whoever asks for it. Its annotations can hold a copy of the data. */
const isSafeInSecret = (field: string) => /^(type$|metadata\.(?!annotations)\w)/.test(field);

/** Each object with the fields of every scope that holds it, so that no scope promises a field that an object lost. */
function allowedObjects({ scopes, objects }: Recording): KubeObject[] {
  const around = scopesAround([...scopes.values()].filter(({ failure }) => !failure));
  const projections = new Map<string, ReturnType<typeof projection>>();
  return objects.list().map((object) => {
    const holding = around(object.metadata).filter((scope) => holdsObject(scope, object));
    const fields = holding.flatMap((scope) => scope.fields ?? []);
    const project = projections.get(String(fields)) ?? projection(fields);
    projections.set(String(fields), project);
    return project(holding.every(({ metadataOnly }) => metadataOnly) ? { ...object, kind: PARTIAL_KIND } : object);
  });
}

/** Answers as `reader` does, and records each answer with only the `fields` that were asked for. */
export function recordingReader(reader: Reader): Reader & { kinds(): ClusterSnapshot['kinds'] } {
  const kinds = new Map<string, Recording>();

  function recordingOf({ group, kind }: Pick<Resource, 'group' | 'kind'>): Recording {
    const key = kindKey({ group, kind });
    const recording = kinds.get(key) ?? { group, kind, scopes: new Map(), objects: new ObjectIndex() };
    kinds.set(key, recording);
    return recording;
  }

  function keep(resource: Resource, scope: Scope, asked: ReadOptions = {}, objects: readonly KubeObject[]): void {
    const recording = recordingOf(resource);
    const key = JSON.stringify(scope);
    const allowed = (asked.fields ?? [])
      .filter((field) => !asked.mayHoldCredentials || !objects.some((object) => holdsCredential(object, field)))
      .filter((field) => !scope.metadataOnly || isMetadataField(field))
      .filter((field) => kindKey(resource) !== 'Secret' || isSafeInSecret(field));
    const fields = [...new Set([...(recording.scopes.get(key)?.fields ?? []), ...allowed])].sort(compareText);
    recording.resource ??= { version: resource.version, plural: resource.plural, namespaced: resource.namespaced };
    recording.scopes.set(key, { ...scope, fields, ...(scope.fieldSelector && { members: objects.map(memberId) }) });
    for (const object of objects) {
      const known = recording.objects.get(object.metadata.name, object.metadata.namespace);
      if (!known || !scope.metadataOnly) recording.objects.set(object);
    }
  }

  function attempt<T>(resource: Resource, scope: Scope, read: Promise<T>): Promise<T> {
    return read.catch((error: unknown) => {
      recordingOf(resource).scopes.set(`failed ${JSON.stringify(scope)}`, { ...scope, failure: failureOf(error) });
      throw error;
    });
  }

  return {
    context: reader.context,
    serverVersion: () => reader.serverVersion(),
    prefersWholeList: reader.prefersWholeList,
    prefetch: (...hint) => reader.prefetch(...hint),

    async discover(group, kind) {
      const recording = recordingOf({ group, kind });
      const found = await reader.discover(group, kind).catch((error: unknown) => {
        recording.discoveryFailure = failureOf(error);
        throw error;
      });
      recording.served = found !== undefined;
      if (found) recording.resource = { version: found.version, plural: found.plural, namespaced: found.namespaced };
      return found;
    },

    async list<T extends KubeObject>(resource: Resource, options: ListOptions = {}) {
      const scope = scopeOf(resource, options);
      const objects = await attempt(resource, scope, reader.list<T>(resource, options));
      recordingOf(resource).served = objects !== undefined;
      if (objects) keep(resource, scope, options, objects);
      return objects;
    },

    async get<T extends KubeObject>(resource: Resource, name: string, namespace?: string, options?: ReadOptions) {
      const scope = scopeOf(resource, { name, namespace });
      const object = await attempt(resource, scope, reader.get<T>(resource, name, namespace, options));
      // An absent object says nothing of whether its kind is served.
      if (object) recordingOf(resource).served = true;
      keep(resource, scope, options, object ? [object] : []);
      return object;
    },

    kinds: () =>
      sorted(kinds).map((recording) => {
        const { group, kind, served, resource, discoveryFailure, scopes } = recording;
        const objects = sorted(allowedObjects(recording).map((object) => [memberId(object), object] as const));
        return { group, kind, served, resource, discoveryFailure, scopes: sorted(scopes), objects };
      }),
  };
}
