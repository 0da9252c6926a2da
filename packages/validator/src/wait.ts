import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration, type Recipe } from '@aicr/schema';
import { withCauses } from './causes/explain.ts';
import { lookOnce, type ReaderSource } from './look.ts';
import { allFindings, buildReport, type Report } from './report.ts';
import type { ValidateOptions } from './scope.ts';
import { judgeStack } from './validate.ts';
import { failed, finding } from './verdict.ts';

export interface WaitOptions extends ValidateOptions {
  timeoutMs: number;
  /** How long the stack must stay ready. One look that is not ready, or that fails, starts this again. */
  stableForMs?: number;
  intervalMs?: number;
  onProgress?(progress: WaitProgress): void;
}

export interface WaitProgress {
  report: Report;
  elapsedMs: number;
}

const CAUSES_TIMEOUT_MS = 1000;
/** Twice the usual length of a look, but at least this, passes before it counts as stalled. */
const MIN_PATIENCE_MS = 750;

// No change in the cluster can mend a recipe, and a status that makes no sense is no step towards one that does.
const LASTING_REASONS = ['no-contract', 'unsupported-kind', 'no-namespace', 'no-node-tunings', 'unreadable-status'];

const cannotConverge = (report: Report) => allFindings(report).some(({ reason }) => LASTING_REASONS.includes(reason));

function notYetStable(report: Report, stableMs: number, stableForMs: number): Report {
  const message = `the stack had been ready for ${formatDuration(stableMs)} of the required ${formatDuration(stableForMs)} when time ran out`;
  return buildReport(
    report.context,
    [...report.findings, finding('stability', undefined, failed('not-stable', message))],
    report.components,
  );
}

/** Looks again and again until the stack is ready. At the deadline, reports the last whole look, with causes. */
export async function waitUntilReady(recipe: Recipe, cluster: ReaderSource, options: WaitOptions): Promise<Report> {
  const { timeoutMs, stableForMs = 0, intervalMs = 750, onProgress } = options;
  const start = performance.now();
  const deadline = AbortSignal.timeout(timeoutMs);
  let last: Report | undefined;
  let readySince: number | undefined;
  let stableMs = 0;
  let patienceMs = MIN_PATIENCE_MS;

  do {
    const lookedAt = performance.now();
    const look = await lookOnce(cluster, (reader) => judgeStack(recipe, reader, options), { patienceMs, deadline });
    const report = look.result;
    // A look that ended in a time-out says nothing about how long one takes.
    if (!allFindings(report).some(({ reason }) => reason === 'timeout'))
      patienceMs = Math.max(MIN_PATIENCE_MS, 2 * (performance.now() - look.startedAt));
    // A look that the deadline merely cut short says nothing. One that hung says that the cluster stopped answering.
    if (last && deadline.aborted && performance.now() - lookedAt < 4 * intervalMs) break;
    last = report;
    if (look.afterGap) readySince = undefined;
    readySince = report.status === 'ready' ? (readySince ?? performance.now()) : undefined;
    stableMs = readySince === undefined ? 0 : Math.max(0, look.startedAt - readySince);
    if (report.status === 'ready' && stableMs >= stableForMs) return report;
    if (cannotConverge(report)) break;
    onProgress?.({ report, elapsedMs: performance.now() - start });
    await sleep(intervalMs, undefined, { signal: deadline }).catch(() => {});
  } while (!deadline.aborted);

  if (last.status === 'ready') return notYetStable(last, stableMs, stableForMs);
  return withCauses(last, cluster.reader({ signal: AbortSignal.timeout(CAUSES_TIMEOUT_MS) }));
}
