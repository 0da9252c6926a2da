import { plural, summarise } from '@aicr/schema';
import { judgeAllNodes } from '../nodes/gpu-nodes.ts';
import { NODE_READS } from '../nodes/read.ts';
import type { NodeResult } from '../report.ts';
import { type NodeSettings, skipAdvice, toleratesNodes } from '../settings.ts';
import { type CheckVerdict, failed, finding, unreadable } from '../verdict.ts';
import type { Check } from './check.ts';

/** A queued node still works, and a node that is being upgraded can be tolerated. The stack is still changing. */
function judgeUpgrade(results: readonly NodeResult[], settings: NodeSettings): CheckVerdict | undefined {
  const reasons = ['driver-upgrade-queued', ...(toleratesNodes(settings) ? ['driver-upgrade-running'] : [])];
  const nodes = results
    .filter(({ findings }) => findings.some(({ reason }) => reasons.includes(reason)))
    .map(({ name }) => name);
  if (nodes.length === 0) return undefined;
  const message = `a driver upgrade has ${plural(nodes.length, 'node')} to go: ${summarise(nodes, 3)}`;
  return { ...failed('driver-upgrade-unfinished', message), nodes };
}

export const gpuNodesReady: Check = {
  reads: (_ref, _recipe, { skipNodes }) => (skipNodes ? [] : NODE_READS),
  async run({ judgedNodes, settings }) {
    if (settings.skipNodes) return [];
    const verdicts = await judgedNodes().then(
      (results) => [judgeAllNodes(results), judgeUpgrade(results, settings)],
      (error) => [unreadable(error, skipAdvice('skipNodes'))],
    );
    return verdicts.flatMap((verdict) => (verdict ? finding('gpuNodesReady', undefined, verdict) : []));
  },
};
