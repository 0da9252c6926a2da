import { diffStacks, fleetDiffStatus, unreadDiff } from '@aicr/diff';
import type { Diff } from '../commands/diff.ts';
import { type FlagsOf, PAGE_FORMATS } from '../commands/flags.ts';
import { type ExitCode, verdictExitCode } from '../exit.ts';
import { diffDocument } from '../print/diff.ts';
import { reportData } from '../print/fleet.ts';
import { openOutput } from '../print/output.ts';
import { forEachComparison, noteErrors } from './sides.ts';

export async function runDiff(flags: FlagsOf<typeof Diff>): Promise<ExitCode> {
  const output = openOutput(flags, PAGE_FORMATS);
  const reports = await forEachComparison(
    flags,
    { manifests: true },
    ({ sides, cluster, render }) => diffStacks({ ...sides, cluster, render }),
    ({ from, to, context }, message) => unreadDiff({ from, to, context }, message),
  );
  const status = fleetDiffStatus(reports);
  await output.write({
    data: reportData(reports, status),
    document: () => diffDocument(reports),
  });
  noteErrors(reports);
  return verdictExitCode({ failed: status === 'different', unchecked: status === 'unknown' }, true);
}
