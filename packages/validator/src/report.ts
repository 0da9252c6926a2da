import type { CustomCheck } from '@aicr/schema';

export type CheckName =
  'namespace' | 'workload' | 'rollout' | 'crd' | 'constraint' | 'contract' | 'stability' | 'connection' | CustomCheck;
export type FindingStatus = 'passed' | 'failed' | 'skipped' | 'error';
export type Status = 'ready' | 'not-ready' | 'unknown';

export interface ObjectRef {
  kind: string;
  namespace?: string;
  name: string;
}

/** Why a workload's pods are not ready. It explains a verdict and never changes one. */
export interface Cause {
  reason:
    | 'node-not-ready'
    | 'unschedulable'
    | 'image-pull'
    | 'crash-loop'
    | 'admission-refused'
    | 'starting'
    | 'unknown';
  message: string;
}

/** `failed` is a definite no; `error` means that the check could not be made. */
export interface Finding {
  check: CheckName;
  status: FindingStatus;
  object?: ObjectRef;
  reason: string;
  message: string;
  causes?: Cause[];
}

export interface ComponentReport {
  name: string;
  status: Status;
  findings: Finding[];
}

export interface Report {
  status: Status;
  context: string;
  /** The findings about the cluster as a whole. */
  findings: Finding[];
  components: ComponentReport[];
  /** `components` and `ready` count components; the rest count findings. */
  summary: { components: number; ready: number; passed: number; failed: number; skipped: number; errors: number };
}

/** A pass must be earned: by at least one check, with none failed and none left unmade. */
export function statusOf(findings: readonly Finding[]): Status {
  const has = (wanted: FindingStatus) => findings.some(({ status }) => status === wanted);
  if (has('failed')) return 'not-ready';
  return has('passed') && !has('error') ? 'ready' : 'unknown';
}

export function allFindings({
  findings,
  components,
}: {
  findings: Finding[];
  components: { findings: Finding[] }[];
}): Finding[] {
  return [...findings, ...components.flatMap((component) => component.findings)];
}

export function buildReport(
  context: string,
  findings: Finding[],
  judged: readonly { name: string; findings: Finding[] }[],
): Report {
  const components = judged.map(({ name, findings }) => ({ name, status: statusOf(findings), findings }));
  const all = allFindings({ findings, components });
  const count = (wanted: FindingStatus) => all.filter(({ status }) => status === wanted).length;
  return {
    status: statusOf(all),
    context,
    findings,
    components,
    summary: {
      components: components.length,
      ready: components.filter(({ status }) => status === 'ready').length,
      passed: count('passed'),
      failed: count('failed'),
      skipped: count('skipped'),
      errors: count('error'),
    },
  };
}

export function describeObject({ kind, namespace, name }: ObjectRef): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

/** The report on a cluster that could not even be connected to. */
export function unconnectedReport(context: string, reason: string, message: string): Report {
  return buildReport(context, [{ check: 'connection', status: 'error', reason, message }], []);
}

/** Several clusters are ready only if each is. */
export function fleetStatus(reports: readonly Report[]): Status {
  const has = (wanted: Status) => reports.some(({ status }) => status === wanted);
  if (has('not-ready')) return 'not-ready';
  return has('unknown') ? 'unknown' : 'ready';
}
