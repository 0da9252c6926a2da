import { type ChartObject, isEmpty, sameWhenStored, secretData } from '@aicr/charts';
import { type KubeObject, LAST_APPLIED, textAt, valueAt } from '@aicr/kube';
import { type FieldStep, isMap, type Values } from '@aicr/schema';
import { type Claim, claimsOf, claimsOnField, claimsOnItem, mergeKeysOf } from './managers.ts';

/** `from` is the manifest's value and `to` the live one. Kubernetes does not record who removed a field. */
export interface DriftedField {
  path: FieldStep[];
  from?: unknown;
  to?: unknown;
  manager?: string;
  changedAt?: string;
}

/** What kubectl notes about its own work. They change nothing that a chart sets. */
const BOOKKEEPING = new Set([
  LAST_APPLIED,
  'kubectl.kubernetes.io/restartedAt',
  'kubernetes.io/change-cause',
  'meta.helm.sh/release-name',
  'meta.helm.sh/release-namespace',
]);

const isDeployers = ({ kind }: Claim) => kind === 'deployer';

const byWhom = ({ manager, time }: Claim) => ({ manager, ...(time && { changedAt: time }) });

/** A field that the manifest leaves out or empty is a default or a controller's, unless a person set it. */
function added(live: unknown, claims: readonly Claim[], path: FieldStep[]): DriftedField[] {
  const person = claims.find(({ kind }) => kind === 'person');
  if (!person || live === undefined) return [];
  // A map may also hold what others put in, as the annotations of a Deployment do.
  if (isMap(live) && typeof path.at(-1) === 'string') return mapDrift({}, live, claims, path);
  return claims.some(isDeployers) ? [] : [{ path, to: live, ...byWhom(person) }];
}

function changed(wanted: unknown, live: unknown, claims: readonly Claim[], path: FieldStep[]): DriftedField[] {
  const change = { path, from: wanted, to: live };
  if (claims.length === 0) return [change];
  // While the deployer owns it, this is what the API server or an admission webhook made of the manifest's value.
  if (claims.some(isDeployers)) return [];
  const author = claims.find(({ kind }) => kind !== 'controller');
  return author ? [{ ...change, ...byWhom(author) }] : [];
}

function mapDrift(wanted: Values, live: Values, claims: readonly Claim[], path: FieldStep[]): DriftedField[] {
  return Object.keys({ ...wanted, ...live })
    .filter((key) => !BOOKKEEPING.has(key))
    .flatMap((key) => drift(valueAt(wanted, key), valueAt(live, key), claimsOnField(claims, key), [...path, key]));
}

function listDrift(wanted: unknown[], live: unknown[], claims: readonly Claim[], path: FieldStep[]): DriftedField[] {
  const keys = mergeKeysOf(claims);
  if (!keys) {
    // Only a change gives a person such a list, so what its items have beyond the manifest's may be more than defaults.
    const isEdited = claims.some(({ kind }) => kind === 'person');
    return sameWhenStored(live, wanted, !isEdited) ? [] : changed(wanted, live, claims, path);
  }
  // The manifest may leave out a key that has a default, such as a port's protocol.
  const isSame = (item: unknown, other: unknown) =>
    keys.length === 0
      ? item === other
      : keys.every((key) => (valueAt(item, key) ?? valueAt(other, key)) === valueAt(other, key));
  const stepOf = (item: unknown, index: number): FieldStep => {
    const name = textAt(item, 'name');
    return name ? { name } : index;
  };
  const own = wanted.flatMap((item, index) => {
    const match = live.findLast((other) => isSame(item, other));
    // Of two items with one key, the last counts.
    if (match !== undefined && wanted.findLastIndex((other) => isSame(other, match)) !== index) return [];
    return drift(item, match, match === undefined ? [] : claimsOnItem(claims, match), [...path, stepOf(item, index)]);
  });
  const others = live.flatMap((item, index) =>
    wanted.some((other) => isSame(other, item))
      ? []
      : added(item, claimsOnItem(claims, item), [...path, stepOf(item, index)]),
  );
  return [...own, ...others];
}

function drift(wanted: unknown, live: unknown, claims: readonly Claim[], path: FieldStep[]): DriftedField[] {
  if (isMap(wanted) && isMap(live)) return mapDrift(wanted, live, claims, path);
  if (Array.isArray(live) && (Array.isArray(wanted) || (wanted == null && mergeKeysOf(claims)))) {
    const items = Array.isArray(wanted) ? wanted : [];
    if (items.length > 0 || mergeKeysOf(claims)) return listDrift(items, live, claims, path);
  }
  const isBlank = wanted == null || wanted === '' || (typeof wanted === 'object' && isEmpty(wanted));
  if (isBlank) return added(live, claims, path);
  if (live === undefined || live === null) {
    // Removing a field ends the claims on it. One that a feature gate dropped is still the deployer's.
    return isEmpty(wanted) || claims.some(isDeployers) ? [] : [{ path, from: wanted }];
  }
  return sameWhenStored(live, wanted, true, path) ? [] : changed(wanted, live, claims, path);
}

/** The parts of an object that a manifest decides. */
function settable(object: KubeObject, kind: string): Values {
  const {
    apiVersion: _version,
    kind: _kind,
    status: _status,
    stringData: _text,
    metadata,
    ...rest
  } = object as KubeObject & Values;
  const { labels, annotations } = metadata;
  return { ...rest, ...(kind === 'Secret' && { data: secretData(object) }), metadata: { labels, annotations } };
}

/** The fields of a live object that no longer match its manifest. It needs the object's `managedFields`. */
export function driftOf(manifest: ChartObject, live: KubeObject): DriftedField[] {
  const { kind } = manifest;
  const wanted = settable(manifest, kind);
  // Helm adds this label to whatever it installs.
  wanted.metadata = {
    ...(manifest.metadata.annotations && { annotations: manifest.metadata.annotations }),
    labels: {
      ...manifest.metadata.labels,
      'app.kubernetes.io/managed-by': live.metadata.labels?.['app.kubernetes.io/managed-by'],
    },
  };
  const claims = claimsOf(live);
  const fields = mapDrift(wanted, settable(live, kind), claims, []);
  // If the deployer created it and nobody has changed its spec, what that lacks is what the API server did not know.
  const isAsCreated = live.metadata.generation === 1 && claims.some(isDeployers);
  return fields.filter((field) => !isAsCreated || 'to' in field || field.path[0] !== 'spec');
}
