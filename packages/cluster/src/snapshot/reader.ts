import type { KubeObject } from '@aicr/kube';
import type { CapturedFailure, ClusterSnapshot } from '@aicr/schema';
import { ObjectIndex } from '../object-index.ts';
import { ClusterError, type ListOptions, type Reader, type ReadOptions, type Resource } from '../reader.ts';
import { missingFields } from '../reads/fields.ts';
import { describeAction, findBuiltin, kindKey } from '../resources.ts';
import { wasDropped } from './legacy.ts';
import {
  commonLabels,
  covers,
  fieldMatcher,
  holdsObject,
  memberId,
  PARTIAL_KIND,
  type Scope,
  scopeOf,
  scopesAround,
  selectedFields,
} from './scopes.ts';

/** What a file proves about a cluster. */
export type Capture = Pick<ClusterSnapshot, 'context' | 'serverVersion' | 'serverVersionFailure' | 'kinds'>;

/** How to get a file that holds what is missing. */
const RETAKE = 'take it again with `aicr snapshot` and this recipe, or these --rules';
const NEVER_KEPT = 'no snapshot keeps what looks like a credential, so for that check the cluster itself';
const DUMP_ADVICE = {
  version: 'append the output of `kubectl version` in the same format, or use `aicr snapshot`',
  objects: 'a dump cannot show that there are none, so add them to it or use `aicr snapshot`',
};

export function captureReader(capture: Capture, file: { name: string }, type: 'snapshot' | 'dump'): Reader {
  const kinds = new Map(
    capture.kinds.map((captured) => [
      kindKey(captured),
      { ...captured, objects: new ObjectIndex(captured.objects), scopesAround: scopesAround(captured.scopes) },
    ]),
  );

  const notCaptured = (action: string, advice: string) =>
    new ClusterError('not-captured', `cannot ${action}: not captured in ${file.name}; ${advice}`);

  function unknown(action: string, missing: keyof typeof DUMP_ADVICE, failure?: CapturedFailure) {
    if (failure) return new ClusterError(failure.reason, `${failure.message} (when the snapshot was taken)`, failure);
    return notCaptured(action, type === 'dump' ? DUMP_ADVICE[missing] : RETAKE);
  }

  function coveringScopes(verb: string, resource: Resource, asked: Scope): Scope[] {
    const around = kinds.get(kindKey(resource))?.scopesAround({ ...asked, labels: commonLabels(asked) }) ?? [];
    const covering = around.filter((scope) => covers(scope, asked));
    const read = covering.filter(({ failure }) => !failure);
    if (read.length > 0) return read;
    throw unknown(describeAction(verb, resource, asked), 'objects', covering[0]?.failure);
  }

  /** A field that was not kept must not read as unset. A caller that names no fields may use any. */
  function requireFields(resource: Resource, asked: Scope, options: ReadOptions, scopes: Scope[]): void {
    // A dump holds whole objects.
    if (type === 'dump') return;
    const { fields, mayHoldCredentials } = options;
    const kept = scopes.flatMap((scope) => scope.fields ?? []);
    const [missing] = scopes.some((scope) => !scope.fields)
      ? (fields ?? []).filter((field) => wasDropped(resource.kind, field))
      : missingFields(kept, fields ?? [asked.metadataOnly ? 'metadata' : '*']);
    if (!missing) return;
    const action = describeAction(`read ${missing === '*' ? 'every field' : missing} of`, resource, asked);
    throw notCaptured(action, mayHoldCredentials ? `${RETAKE}; ${NEVER_KEPT}` : RETAKE);
  }

  return {
    context: capture.context,
    prefetch() {},

    async serverVersion() {
      if (capture.serverVersion) return capture.serverVersion;
      throw unknown('get the server version', 'version', capture.serverVersionFailure);
    },

    async discover(group, kind) {
      const builtin = findBuiltin({ group, kind });
      const { served, resource, discoveryFailure } = kinds.get(kindKey({ group, kind })) ?? {};
      if (builtin || served === false) return builtin;
      if (served && resource) return { group, kind, ...resource };
      throw unknown(`discover ${kindKey({ group, kind })}`, 'objects', discoveryFailure);
    },

    async prefersWholeList(resource, { fields = ['*'] } = {}) {
      const whole = kinds.get(kindKey(resource))?.scopes.filter((scope) => !scope.failure && covers(scope, {})) ?? [];
      return whole.some((scope) => !scope.fields || missingFields(scope.fields, fields).length === 0);
    },

    async list<T extends KubeObject>(resource: Resource, options: ListOptions = {}) {
      const held = kinds.get(kindKey(resource));
      if (held?.served === false) return undefined;
      const asked = scopeOf(resource, options);
      const scopes = coveringScopes('list', resource, asked);
      // An object of which there is only metadata appeared after the whole objects were listed.
      const objects = (held?.objects.list(asked) ?? []).filter(
        ({ kind }) => asked.metadataOnly || kind !== PARTIAL_KIND,
      ) as T[];
      if (objects.length > 0) requireFields(resource, asked, options, scopes);
      if (!asked.fieldSelector) return objects;
      const members = scopes.find((scope) => scope.members)?.members;
      const chosen = members && new Set(members);
      if (!chosen && objects.length > 0)
        requireFields(resource, asked, { fields: selectedFields(asked.fieldSelector) }, scopes);
      return objects.filter(chosen ? (object) => chosen.has(memberId(object)) : fieldMatcher(asked.fieldSelector));
    },

    async get<T extends KubeObject>(resource: Resource, name: string, namespace?: string, options: ReadOptions = {}) {
      const held = kinds.get(kindKey(resource));
      if (held?.served === false) return undefined;
      const asked = scopeOf(resource, { name, namespace });
      const object = held?.objects.get(name, asked.namespace);
      if (!held || !object) {
        // A list of metadata is enough to prove that there is no such object.
        coveringScopes('get', resource, { ...asked, metadataOnly: true });
        return undefined;
      }
      if (object.kind === PARTIAL_KIND) {
        coveringScopes('get', resource, asked);
        throw unknown(describeAction('get', resource, asked), 'objects');
      }
      const holding = held
        .scopesAround({ ...asked, labels: object.metadata.labels })
        .filter((scope) => !scope.failure && holdsObject(scope, object));
      requireFields(resource, asked, options, holding);
      return object as T;
    },
  };
}
