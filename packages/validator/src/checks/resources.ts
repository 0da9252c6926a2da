import { kindKey, RESOURCES, type Read, type Reader } from '@aicr/cluster';
import {
  type Condition,
  conditionOf,
  formatLabelSelector,
  type KubeObject,
  selectorPairs,
  testField,
} from '@aicr/kube';
import { type ComponentRef, mayBeAbsent, pluralOf, type ResourceCheck } from '@aicr/schema';
import type { Finding } from '../report.ts';
import {
  type CheckVerdict,
  failed,
  finding,
  NOT_FOUND,
  NOT_INSTALLED,
  passed,
  TERMINATING,
  unreadable,
} from '../verdict.ts';
import { type Check, type CheckContext, valuesOf } from './check.ts';

interface Reported extends KubeObject {
  status?: { observedGeneration?: number | string; conditions?: Condition[] };
}

const selectorOf = (entry: ResourceCheck) =>
  formatLabelSelector({ matchLabels: Object.fromEntries(selectorPairs(entry)) });

function readOf(entry: ResourceCheck): Read {
  const { group = '', kind, name, namespace, conditions, field } = entry;
  const fields = [...(conditions ? ['status.conditions', 'status.observedGeneration'] : []), ...(field ? [field] : [])];
  return { resource: { group, kind, plural: pluralOf(entry) }, namespace, names: name ? [name] : undefined, fields };
}

function conditionFailure(object: Reported, type: string): CheckVerdict | undefined {
  const condition = conditionOf(object, type);
  if (!condition) return failed('no-status', `has no ${type} condition yet: its controller has not reconciled it`);
  const { generation = 0 } = object.metadata;
  const observed = condition.observedGeneration ?? object.status?.observedGeneration;
  if (Number(observed ?? generation) < generation) {
    return failed(
      'generation-not-observed',
      `its ${type} condition is about generation ${observed}, not yet ${generation}`,
    );
  }
  if (condition.status === 'True') return undefined;
  const detail = [condition.reason, condition.message].filter(Boolean).join(': ');
  return failed('not-ready', `${type} is ${condition.status}${detail && ` (${detail})`}`);
}

function judgeResource(object: Reported, { conditions = [], field, in: allowed = [] }: ResourceCheck): CheckVerdict {
  if (object.metadata.deletionTimestamp) return TERMINATING;
  const failure = conditions.map((type) => conditionFailure(object, type)).find(Boolean);
  if (failure) return failure;
  const met = conditions.map((type) => `${type} is True`);
  if (field) {
    const result = testField(object, { field, in: allowed });
    if (!result.met) return failed('not-ready', `${field} is ${result.found}, expected ${allowed.join(' or ')}`);
    met.push(`${field} is ${result.found}`);
  }
  return met.length > 0 ? passed('ready', met.join(', ')) : passed('exists', 'exists');
}

/** Kinds in the built-in contracts that are not served at `v1`. A wrong guess costs a round trip, and nothing else. */
const LIKELY_VERSIONS: Record<string, string> = { NVIDIADriver: 'v1alpha1', NicClusterPolicy: 'v1alpha1' };

/** Asks for a custom kind's objects while discovery is still finding its version. */
function prefetch(reader: Reader, entry: ResourceCheck): void {
  const { group, kind, namespace } = entry;
  if (!group || Object.hasOwn(RESOURCES, kind)) return;
  reader.prefetch(RESOURCES.CustomResourceDefinition);
  const version = LIKELY_VERSIONS[kind] ?? 'v1';
  reader.prefetch({ group, version, kind, plural: pluralOf(entry), namespaced: Boolean(namespace) }, 0, namespace);
}

/** Whether the entry asks only that a CRD be Established, and discovery shows it. That spares fetching its schema. */
async function isEstablishedCrd(reader: Reader, { group = '', kind, name, conditions, field }: ResourceCheck) {
  const isCrd = kindKey({ group, kind }) === kindKey(RESOURCES.CustomResourceDefinition);
  return isCrd && name && !field && String(conditions) === 'Established' && (await reader.showsEstablished?.(name));
}

async function checkEntry({ reader }: CheckContext, ref: ComponentRef, entry: ResourceCheck): Promise<Finding[]> {
  const { group = '', kind, name } = entry;
  prefetch(reader, entry);
  if (name && (await isEstablishedCrd(reader, entry)))
    return [finding('resource', { kind, name }, passed('ready', 'Established is True'))];
  const resource = await reader.discover(group, kind);
  const namespace = resource?.namespaced ? (entry.namespace ?? ref.readiness?.namespace) : undefined;
  const about = (objectName: string) => ({ kind, ...(namespace && { namespace }), name: objectName });
  const { fields } = readOf(entry);
  const labelSelector = selectorOf(entry);
  let objects: Reported[] = [];
  if (resource && name)
    objects = [await reader.get<Reported>(resource, name, namespace, { fields })].filter((each) => each !== undefined);
  else if (resource) objects = (await reader.list<Reported>(resource, { namespace, labelSelector, fields })) ?? [];
  if (objects.length > 0)
    return objects.map((object) => finding('resource', about(object.metadata.name), judgeResource(object, entry)));

  const absent = (verdict: CheckVerdict) => [finding('resource', name ? about(name) : undefined, verdict)];
  const none = `there is no ${kind}${namespace ? ` in ${namespace}` : ''}${labelSelector && ` with the labels ${labelSelector}`}`;
  if (mayBeAbsent(entry, valuesOf(ref)))
    return absent(name ? NOT_INSTALLED : { ...NOT_INSTALLED, message: `${none}, which its contract allows` });
  if (!resource) return absent(failed('not-served', `the cluster does not serve ${kindKey({ group, kind })}`));
  return absent(name ? NOT_FOUND : failed('not-found', none));
}

export const resourcesCheck: Check = {
  reads: ({ readiness }) => readiness?.resources?.map(readOf) ?? [],
  async run(context, ref) {
    const checks = (ref.readiness?.resources ?? []).map((entry) =>
      checkEntry(context, ref, entry).catch((error) => [
        finding('resource', entry.name ? { kind: entry.kind, name: entry.name } : undefined, unreadable(error)),
      ]),
    );
    return (await Promise.all(checks)).flat();
  },
};
