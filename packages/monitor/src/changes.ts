import { describeObject } from '@aicr/kube';
import { type Finding, hasTrait } from '@aicr/validator';
import { failedRead, type MonitorReport } from './follow.ts';

/** The state of the cluster, each component and each node. `key` leaves out the counts in a message, which often change. */
export type States = Map<string, { key: string; text: string }>;

function stateOf(status: string, findings: readonly Finding[], withObject = true) {
  const problems = findings.filter((finding) => finding.status === 'failed' || finding.status === 'error');
  // A node that could not be checked is `not-ready` with only an error.
  const [first = problems[0]] = problems.filter(
    (finding) => (finding.status === 'failed') === (status === 'not-ready'),
  );
  const about = withObject && first?.object ? `${describeObject(first.object)}: ` : '';
  const more = problems.length > 1 ? `, and ${problems.length - 1} more` : '';
  return {
    key: [status, ...new Set(problems.map(({ reason }) => reason).sort())].join(),
    text: status.replace('-', ' ') + (first ? ` (${about}${first.message}${more})` : ''),
  };
}

function statesOf(report: MonitorReport, before: States): States {
  const unread = failedRead(report);
  const overall = stateOf(report.status, report.status === 'unknown' && unread ? [unread] : report.findings);
  const cluster = [
    `cluster ${report.context}`,
    report.status === 'unknown' ? { ...overall, key: 'unknown' } : overall,
  ] as const;
  // In an outage every part is unknown. One line says so, and what differs afterwards is logged then.
  if (unread && hasTrait(unread.reason, 'connection')) return new Map([...before, cluster]);
  const components = 'components' in report ? report.components : [];
  const keptNodes = unread && !report.nodes?.length ? [...before].filter(([name]) => name.startsWith('node ')) : [];
  return new Map([
    ...keptNodes,
    ...(report.nodes ?? []).map(({ name, status, findings, tolerated }) => {
      const state = stateOf(tolerated ? 'not-ready, and tolerated' : status, findings, false);
      return [`node ${name}`, state] as const;
    }),
    ...components.map(({ name, status, findings }) => [`component ${name}`, stateOf(status, findings)] as const),
    cluster,
  ]);
}

/** One line for each change of state. Of the first report that can be read, the parts that are ready get none. */
export function changesOf(before: States, report: MonitorReport): { states: States; lines: string[] } {
  const states = statesOf(report, before);
  const isFirst = before.size <= 1;
  const gone = [...before.keys()].filter((name) => !states.has(name)).map((name) => `${name}: no longer reported`);
  const changed = [...states]
    .filter(([name, { key }]) => before.get(name)?.key !== key)
    .filter(([name, { key }]) => !isFirst || key !== 'ready' || name.startsWith('cluster '))
    .map(([name, { text }]) => `${name}: ${text}`);
  return { states, lines: [...gone, ...changed] };
}
