import { formatLabelSelector, RESOURCES, type Reader } from '@aicr/cluster';
import {
  compareText,
  isNamespaceWide,
  mayBeIdle,
  type Readiness,
  selectedLabels,
  WORKLOAD_KINDS,
  type WorkloadKind,
} from '@aicr/schema';
import type { Workload } from '../objects.ts';
import type { Finding } from '../report.ts';
import { withNumericCounts } from '../rules/counts.ts';
import { judgeRollout } from '../rules/rollout.ts';
import { judgeWorkload, wantedPods } from '../rules/workload.ts';
import { failed, finding, NOT_FOUND, skipped, unreadable } from '../verdict.ts';
import type { Check, CheckContext } from './check.ts';

interface WorkloadRef {
  kind: WorkloadKind;
  namespace: string;
  name: string;
}

export async function listWorkloads(
  reader: Reader,
  kind: WorkloadKind,
  namespace: string,
  labelSelector?: string,
): Promise<Workload[]> {
  const found =
    (await reader.list<Workload>(RESOURCES[kind], { namespace, ...(labelSelector && { labelSelector }) })) ?? [];
  return found.toSorted((a, b) => compareText(a.metadata.name, b.metadata.name));
}

export function workloadFindings(
  { rollout }: CheckContext,
  ref: WorkloadRef,
  found: Workload | undefined,
  idleAllowed = false,
): Finding[] {
  const workload = found ? withNumericCounts(found) : NOT_FOUND;
  if (!('metadata' in workload)) return [finding('workload', ref, workload)];
  const idle = idleAllowed && ref.kind === 'DaemonSet' && wantedPods(ref.kind, workload) === 0;
  const counts = idle ? skipped('idle', 'wants no pods, which its contract allows') : judgeWorkload(ref.kind, workload);
  const progress = rollout ? judgeRollout(ref.kind, workload) : undefined;
  const reported = progress && !(idle && progress.status === 'passed');
  return [finding('workload', ref, counts), ...(reported ? [finding('rollout', ref, progress)] : [])];
}

export function checkNamedWorkload(context: CheckContext, ref: WorkloadRef, idleAllowed = false): Promise<Finding[]> {
  return context.reader.get<Workload>(RESOURCES[ref.kind], ref.name, ref.namespace).then(
    (workload) => workloadFindings(context, ref, workload, idleAllowed),
    (error) => [finding('workload', ref, unreadable(error))],
  );
}

const selectorText = (readiness: Readiness) => formatLabelSelector({ matchLabels: selectedLabels(readiness) });

async function checkKind(context: CheckContext, readiness: Readiness, kind: WorkloadKind): Promise<Finding[]> {
  const { namespace, workloads = [] } = readiness;
  const named = workloads.filter((workload) => workload.kind === kind).map(({ name }) => name);
  const judge = (name: string, workload?: Workload) =>
    workloadFindings(context, { kind, namespace, name }, workload, mayBeIdle(readiness, name));
  const byName = () =>
    Promise.all(
      named.map((name) => checkNamedWorkload(context, { kind, namespace, name }, mayBeIdle(readiness, name))),
    );
  if (!selectedLabels(readiness)) return (await byName()).flat();

  // A list of the whole namespace already says which of the named workloads exist.
  const required = isNamespaceWide(readiness) ? undefined : byName();
  const selected = await listWorkloads(context.reader, kind, namespace, selectorText(readiness)).catch(unreadable);
  if (!Array.isArray(selected))
    return [finding('workload', undefined, selected), ...(await (required ?? byName())).flat()];
  const listed = new Map(selected.map((workload) => [workload.metadata.name, workload]));
  const others = [...listed].flatMap(([name, workload]) => (named.includes(name) ? [] : judge(name, workload)));
  return [...((await required) ?? named.map((name) => judge(name, listed.get(name)))).flat(), ...others];
}

function emptySet(readiness: Readiness, onlyIdle: boolean): Finding {
  const selector = selectorText(readiness);
  const where = `in namespace ${readiness.namespace}${selector && ` with the labels ${selector}`}`;
  const message = onlyIdle
    ? `every workload ${where} is idle`
    : `there is no Deployment, DaemonSet or StatefulSet ${where}`;
  return finding('workload', undefined, failed('no-workloads', message));
}

function allowingAbsence({ workloads = [] }: Readiness, result: Finding): Finding {
  const { status, reason, object } = result;
  const mayBeAbsent = workloads.some(
    ({ kind, name, optional }) => optional && kind === object?.kind && name === object.name,
  );
  return mayBeAbsent && status === 'failed' && reason === NOT_FOUND.reason
    ? { ...result, ...skipped('not-installed', 'is not installed, which its contract allows') }
    : result;
}

export const readinessCheck: Check = {
  async run(context, { readiness }) {
    if (!readiness) return [];
    const byKind = await Promise.all(WORKLOAD_KINDS.map((kind) => checkKind(context, readiness, kind)));
    const findings = byKind.flat().map((result) => allowingAbsence(readiness, result));
    const counted = findings.some(({ check, status }) => check === 'workload' && status !== 'skipped');
    const mayBeEmpty = !selectedLabels(readiness) && readiness.workloads?.every(({ optional }) => optional);
    const onlyIdle = findings.some(({ reason }) => reason === 'idle');
    return counted || mayBeEmpty ? findings : [...findings, emptySet(readiness, onlyIdle)];
  },
  access({ readiness }) {
    if (!readiness) return [];
    const { namespace, workloads = [] } = readiness;
    if (selectedLabels(readiness))
      return WORKLOAD_KINDS.map((kind) => ({ resource: RESOURCES[kind], verbs: ['get', 'list'], namespace }));
    return workloads.map(({ kind, name }) => ({ resource: RESOURCES[kind], verbs: ['get'], namespace, names: [name] }));
  },
};

export const isWorkloadKind = (kind: string): kind is WorkloadKind => WORKLOAD_KINDS.some((known) => known === kind);
