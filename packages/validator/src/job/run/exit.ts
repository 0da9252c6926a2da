import { printable } from '@aicr/schema';
import { buildReport, type Report } from '../../report.ts';
import { type CheckVerdict, errored, failed, passed, skipped } from '../../verdict.ts';

/** How a validator's container ended. */
export interface Exit {
  exitCode: number;
  /** The kubelet's word for it, such as `OOMKilled`. */
  reason?: string;
  /** The end of what it printed. */
  log: string;
}

const REPORT_MARK = 'aicr.run/v1 report: ';
const QUOTED_LINES = 3;
const QUOTED_CHARACTERS = 500;

// Go's runtime ends a crash with exit code 2, which is also the code for a skip. A long dump can push out its heading.
const GO_STACK = /^goroutine \d+ .*\]:\r?$/m;
const GO_HEADING = /^(panic|fatal error|SIG[A-Z]+): .*/m;

/** The readiness Job's last line. A pod's log mixes stdout with stderr, so the report is marked and kept on one line. */
export function reportLine(report: Report): string {
  return `${REPORT_MARK}${printable(JSON.stringify(report))}\n`;
}

/** The report in a readiness Job's log. There is none if the Job crashed, or if its exit code says otherwise. */
export function reportOf({ exitCode, log }: Exit): Report | undefined {
  const line = log.split('\n').findLast((text) => text.startsWith(REPORT_MARK));
  try {
    const { context, findings, components, ...rest } = JSON.parse(line?.slice(REPORT_MARK.length) ?? '') as Report;
    const report = buildReport(context, findings, components, rest);
    return (report.status === 'ready') === (exitCode === 0) ? report : undefined;
  } catch {
    return undefined;
  }
}

export function describeExit({ exitCode, reason, log }: Exit): string {
  const lines = log.split('\n').flatMap((line) => line.trim() || []);
  const said = lines.slice(-QUOTED_LINES).join(' / ').slice(-QUOTED_CHARACTERS);
  const how = reason && reason !== 'Error' && reason !== 'Completed' ? ` (${reason})` : '';
  return `exited ${exitCode}${how}${said && `: ${said}`}`;
}

/** The contract of every validator: 0 passes, 1 fails, 2 skips, and anything else is an error. */
export function verdictOf(exit: Exit): CheckVerdict {
  const { exitCode, reason, log } = exit;
  const message = describeExit(exit);
  // The kernel may kill only a child, and leave a script to exit with any code.
  if (reason === 'OOMKilled') return errored('validator-crashed', message);
  if (exitCode === 0) return passed('validator-passed', message);
  if (exitCode === 1) return failed('validator-failed', message);
  if (exitCode !== 2) return errored('validator-crashed', message);
  if (!GO_STACK.test(log)) return skipped('validator-skipped', message);
  return errored('validator-crashed', describeExit({ ...exit, log: GO_HEADING.exec(log)?.[0] ?? log }));
}
