import { summaryOf } from './check.ts';
import type { UpgradeReport } from './report.ts';

/** The report on a cluster that could not be read at all: it has no verdicts, and it does not pass. */
export function unreadReport(
  sides: Pick<UpgradeReport, 'from' | 'to' | 'context' | 'deployer'>,
  error: string,
): UpgradeReport {
  const atRisk = { scanned: false, reason: 'the cluster could not be read' };
  return {
    status: 'unknown',
    ...sides,
    components: [],
    unchanged: [],
    summary: summaryOf([], 0),
    atRisk,
    notes: [],
    errors: [error],
  };
}

/** Several clusters pass only if each does. */
export function fleetStatus(reports: readonly UpgradeReport[]): UpgradeReport['status'] {
  if (reports.length === 0) return 'unknown';
  return (['fail', 'unknown'] as const).find((worst) => reports.some(({ status }) => status === worst)) ?? 'pass';
}

/** Whether something could not be read, whatever else the report says. */
export function isUnchecked({ status, errors, components }: UpgradeReport): boolean {
  return status === 'unknown' || errors.length > 0 || components.some(({ reason }) => reason === 'release-unreadable');
}

/** The entries of `accept` that matched no row in any cluster. */
export function unusedAcceptIds(reports: readonly UpgradeReport[]): string[] {
  const [first = [], ...others] = reports.map((report) => new Set(report.unusedAcceptIds));
  return [...first].filter((id) => others.every((unused) => unused.has(id)));
}
