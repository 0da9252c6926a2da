import { type KubeObject, listAt, textAt, valueAt } from '@aicr/kube';
import { isMap, type Values } from '@aicr/schema';

/**
 * `deployer` applies the manifest, `person` is a tool for changes by hand, and `controller` keeps a field up to date by
 * itself. Kubernetes records only a manager's name, so the rest are `other`.
 */
export type ManagerKind = 'deployer' | 'person' | 'controller' | 'other';

const KINDS: [ManagerKind, RegExp][] = [
  ['deployer', /^(helm([-.].*|\d*)|terraform-provider-helm.*|pulumi.*)$/i],
  [
    'person',
    /^(kubectl.*|oc|k9s|lens|freelens|headlamp.*|dashboard.*|rancher|node-fetch|mozilla|curl|terraform|argocd-server|kustomize-controller|argocd-controller)$/i,
  ],
  [
    'controller',
    /controller|operator|injector|autoscaler|scheduler|keda|kubelet|kube-apiserver|rotator|certgen|reloader|^(manager|k3s)$/i,
  ],
];

const kindOfManager = (name: string): ManagerKind => KINDS.find(([, pattern]) => pattern.test(name))?.[0] ?? 'other';

/** What one manager owns at or below a field, as an entry of `managedFields` has it. */
export interface Claim {
  manager: string;
  kind: ManagerKind;
  time?: string;
  fields: Values;
  /** It has nothing below it, and so is on the whole value, as on an atomic list. */
  isWhole: boolean;
}

export function claimsOf(object: KubeObject): Claim[] {
  return listAt(object, 'metadata', 'managedFields').flatMap((entry) => {
    const [manager = 'unknown', fields] = [textAt(entry, 'manager'), valueAt(entry, 'fieldsV1')];
    if (!isMap(fields) || Object.keys(fields).length === 0) return [];
    return [{ manager, kind: kindOfManager(manager), time: textAt(entry, 'time'), fields, isWhole: false }];
  });
}

function narrowed(claims: readonly Claim[], keyIn: (fields: Values) => string | undefined): Claim[] {
  // Helm's claim on `resources: {}` looks like that too, but says nothing of a limit that someone else puts in it.
  const isAtomic = claims.every(({ isWhole }) => isWhole);
  return claims.flatMap((claim) => {
    if (claim.isWhole) return isAtomic ? claim : [];
    const key = keyIn(claim.fields);
    const fields = key && valueAt(claim.fields, key);
    return isMap(fields) ? { ...claim, fields, isWhole: Object.keys(fields).length === 0 } : [];
  });
}

export const claimsOnField = (claims: readonly Claim[], name: string) => narrowed(claims, () => `f:${name}`);

const keyFields = (key: string) => Object.entries(JSON.parse(key.slice(2)) as Values);

export function claimsOnItem(claims: readonly Claim[], item: unknown): Claim[] {
  const namesItem = (key: string) => {
    if (key.startsWith('v:')) return key.slice(2) === JSON.stringify(item);
    return key.startsWith('k:') && keyFields(key).every(([name, value]) => valueAt(item, name) === value);
  };
  return narrowed(claims, (fields) => Object.keys(fields).find(namesItem));
}

/** The fields that identify an item of a list, none if the item is its own key, or `undefined` if the list is atomic. */
export function mergeKeysOf(claims: readonly Claim[]): string[] | undefined {
  const key = claims.flatMap(({ fields }) => Object.keys(fields)).find((each) => /^[kv]:/.test(each));
  return key?.startsWith('k:') ? keyFields(key).map(([name]) => name) : key === undefined ? undefined : [];
}
