import type { Document, Format, Result, TestRun } from '@aicr/report';
import { fleetStatus, type NodesReport, type Report } from '@aicr/validator';
import { reportData } from '../fleet.ts';
import { readinessDocument } from './document.ts';
import { nodesDocument } from './nodes.ts';
import { testCases } from './test-cases.ts';

type Run = Pick<TestRun, 'version' | 'startMs' | 'stopMs'>;

/** `reports` has one report for each cluster. */
function resultOf(
  command: string,
  reports: readonly (Report | NodesReport)[],
  document: () => Document,
  run: Run,
): Result<Format> {
  const environment = reports.map(({ context }) => context).join(', ');
  return {
    data: reportData(reports, fleetStatus(reports)),
    document,
    tests: () => ({ ...run, command, environment, cases: testCases(reports) }),
  };
}

export const readinessResult = (reports: readonly Report[], run: Run) =>
  resultOf('validate', reports, () => readinessDocument(reports), run);

export const nodesResult = (reports: readonly NodesReport[], run: Run) =>
  resultOf('nodes', reports, () => nodesDocument(reports), run);
