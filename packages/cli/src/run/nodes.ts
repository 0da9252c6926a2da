import { checkNodes, type NodesReport, nodeBudget, unconnectedNodesReport, withSnapshot } from '@aicr/validator';
import type { FlagsOf } from '../commands/flags.ts';
import { nodeSettings } from '../commands/node-flags.ts';
import type { Nodes } from '../commands/nodes.ts';
import { VALIDATE_FORMATS } from '../commands/validate.ts';
import type { ExitCode } from '../exit.ts';
import { openOutput } from '../print/output.ts';
import { nodesResult } from '../print/readiness/index.ts';
import { deadlineOf, forEachCluster, readSnapshot } from './clusters.ts';
import { fleetInputs } from './fleet.ts';
import { checkedSelector, readinessExitCode } from './readiness.ts';

type Flags = FlagsOf<typeof Nodes>;

async function check(flags: Flags): Promise<NodesReport[]> {
  const settings = { ...nodeSettings(flags), selector: checkedSelector(flags.selector) };
  nodeBudget(settings.maxUnavailableNodes);
  if (flags.snapshot === undefined) {
    const { context } = await fleetInputs(flags, undefined, () => {});
    return forEachCluster(
      { ...flags, context },
      (connection) => checkNodes(connection.reader(deadlineOf(flags)), settings),
      unconnectedNodesReport,
    );
  }
  const { reader, capturedAt } = readSnapshot(flags.snapshot);
  return [withSnapshot(await checkNodes(reader, settings), flags.snapshot, capturedAt)];
}

export async function runNodes(flags: Flags, version: string): Promise<ExitCode> {
  const output = openOutput(flags, VALIDATE_FORMATS);
  const startMs = Date.now();
  const reports = await check(flags);
  await output.write(nodesResult(reports, { version, startMs, stopMs: Date.now() }));
  return readinessExitCode(reports, flags['fail-on-error']);
}
