import type { Validator } from '@aicr/schema';
import { buildReport, type Finding, type NodeResult, type Report } from '../../report.ts';
import { type CheckVerdict, errored, finding } from '../../verdict.ts';
import { isBuiltIn, isReadiness } from '../catalog/validators.ts';
import { describeExit, type Exit, reportOf, verdictOf } from './exit.ts';

/** How each validator's container ended, or why it gave no answer. */
export type Outcomes = Map<Validator, Exit | CheckVerdict>;

function reportOfJob(context: string, validator: Validator, outcome: Exit | CheckVerdict): Report {
  const only = (verdict: CheckVerdict) =>
    buildReport(context, [finding('contract', { kind: 'Check', name: validator.name }, verdict)], []);
  if ('status' in outcome) return only(outcome);
  if (!isBuiltIn(validator)) return only(verdictOf(outcome));
  // Whatever its exit code, one of our own Jobs has answered only if it printed a report.
  return reportOf(outcome) ?? only(errored('no-report', `gave no report, and ${describeExit(outcome)}`));
}

/** Adds to each node what later Jobs found on it. A node that is already tolerated stays so, if any other node passed. */
function withNodeFindings(nodes: readonly NodeResult[], later: readonly Finding[]): NodeResult[] {
  const anyPassed = later.some(({ status, nodes }) => status === 'passed' && nodes);
  return nodes.map((node) => {
    const own = later.filter((each) => each.node === node.name);
    if (own.length === 0) return node;
    if (node.tolerated && anyPassed) {
      return { ...node, findings: [...node.findings, ...own.map((each): Finding => ({ ...each, status: 'skipped' }))] };
    }
    const { tolerated: _, ...rest } = node;
    return { ...rest, status: 'not-ready', findings: [...node.findings, ...own] };
  });
}

/** One report from the Jobs of a run. */
export function reportOfRun(context: string, outcomes: Outcomes): Report {
  const reports = [...outcomes].map(([validator, outcome]) => ({
    validator,
    report: reportOfJob(context, validator, outcome),
  }));
  const readiness = reports.find(({ validator }) => isReadiness(validator))?.report;
  const later = reports.flatMap(({ report }) => (report === readiness ? [] : report.findings));
  const ranHere = ({ reason, object }: Finding) =>
    reason === 'needs-pod' && reports.some(({ validator }) => validator.name === object?.name);
  const nodes = withNodeFindings(readiness?.nodes ?? [], later);
  const listed = new Set<string | undefined>(nodes.map(({ name }) => name));
  const findings = [
    ...(readiness?.findings.filter((each) => !ranHere(each)) ?? []),
    ...later.filter(({ node }) => !listed.has(node)),
  ];
  return buildReport(context, findings, readiness?.components ?? [], { ...readiness, nodes });
}
