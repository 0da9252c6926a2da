import { DEPLOYERS } from '@aicr/schema';
import {
  checkUpgrade,
  fleetStatus,
  isUnchecked,
  readAcceptFile,
  type UpgradeReport,
  unreadReport,
  unusedAcceptIds,
} from '@aicr/upgrade-check';
import { type FlagsOf, PAGE_FORMATS } from '../commands/flags.ts';
import type { UpgradeCheck } from '../commands/upgrade-check.ts';
import { EXIT, type ExitCode, verdictExitCode } from '../exit.ts';
import { reportData } from '../print/fleet.ts';
import { notice } from '../print/notice.ts';
import { openOutput } from '../print/output.ts';
import { upgradeDocument } from '../print/upgrade/document.ts';
import { forEachComparison, noteErrors } from './sides.ts';

type Flags = FlagsOf<typeof UpgradeCheck>;

async function reportsFor(flags: Flags, accept: string[]): Promise<UpgradeReport[]> {
  const { kubernetes, kubeconfig, 'scan-cluster': scan } = flags;
  return forEachComparison(
    flags,
    { kubernetes, scan, manifests: flags.render },
    ({ sides, cluster, render }) =>
      checkUpgrade({
        ...sides,
        reader: scan === false ? undefined : sides.reader,
        render,
        accept,
        kubeconfig: cluster && kubeconfig,
        allowUnknown: flags['allow-unknown'],
      }),
    unreadReport,
  );
}

export async function runUpgradeCheck(flags: Flags): Promise<ExitCode> {
  const output = openOutput(flags, PAGE_FORMATS);
  const accept = [...(flags.accept ?? []), ...(flags['accept-file'] ?? []).flatMap(readAcceptFile)];
  const reports = await reportsFor(flags, accept);
  await output.write({
    data: reportData(reports, fleetStatus(reports)),
    document: () => upgradeDocument(reports),
  });
  for (const id of unusedAcceptIds(reports)) notice(`note: ${id} matches no change that can be accepted`);
  noteErrors(reports);
  if (reports.some(({ needsDeployer }) => needsDeployer)) {
    notice(`error: there are steps to show, and they depend on the deployer; pass --deployer ${DEPLOYERS.join('|')}`);
    return EXIT.badInput;
  }
  return verdictExitCode(
    { failed: fleetStatus(reports) === 'fail', unchecked: reports.some(isUnchecked) },
    flags['fail-on-error'],
  );
}
