import { ClusterError, orFailure } from '@aicr/cluster';
import { hasPluginGpus, isOptedOut, judgeGpuNodes, OPERAND_PREFIX, usesDra } from '@aicr/gpu-nodes';
import type { Node } from '@aicr/kube';
import { plural } from '@aicr/schema';
import { type NodeResult, nodeFinding } from '../report.ts';
import type { NodeSettings } from '../settings.ts';
import { type CheckVerdict, errored, failed, passed } from '../verdict.ts';
import { listTaintedSlices, type NodeSource } from './read.ts';

/** Whether a node with no GPU from a device plugin may have some in ResourceSlices that could not be read. */
function mayUseDra(node: Node, { reason }: ClusterError): boolean {
  // A plugin's resource stays in the node's status for good, even at zero.
  const neverHadPlugin = node.status?.capacity?.['nvidia.com/gpu'] === undefined;
  const wantsPlugin = node.metadata.labels?.[`${OPERAND_PREFIX}device-plugin`] === 'true';
  return usesDra(node) || (reason !== 'not-captured' && neverHadPlugin && !wantsPlugin);
}

/** Reads and judges the GPU nodes. Rejects if they cannot be listed. `advice` ends the message of any other failed read. */
export async function readGpuNodes(
  { reader, gpuNodes }: NodeSource,
  { ignoreCordoned }: NodeSettings,
  advice = '',
): Promise<NodeResult[]> {
  const nodes = await gpuNodes();
  const withoutPlugin = nodes.filter((node) => !hasPluginGpus(node) && !isOptedOut(node));
  const read = withoutPlugin.length === 0 ? [] : await orFailure(listTaintedSlices(reader));
  const failure = read instanceof ClusterError ? read : undefined;
  const undecided = new Set(
    withoutPlugin.filter((node) => failure && mayUseDra(node, failure)).map(({ metadata }) => metadata.name),
  );
  return judgeGpuNodes(nodes, { slices: Array.isArray(read) ? read : [], ignoreCordoned }).map(
    ({ findings, ...result }) => ({
      ...result,
      findings: findings.map((verdict) => {
        const isUnread =
          failure && verdict.reason === 'no-gpus' && verdict.status === 'failed' && undecided.has(result.name);
        return nodeFinding(
          'gpuNodesReady',
          result.name,
          isUnread ? errored(failure.reason, failure.message + advice) : verdict,
        );
      }),
    }),
  );
}

export const hasFailure = ({ findings }: NodeResult) => findings.some(({ status }) => status === 'failed');

/** What the GPU nodes come to together. At least one must be ready. */
export function judgeAllNodes(results: readonly NodeResult[]): CheckVerdict {
  if (results.length === 0) return failed('no-gpu-nodes', 'there is no GPU node');
  const ready = results.filter(({ status }) => status === 'ready').length;
  const message = `${ready} of ${plural(results.length, 'GPU node')} ready`;
  const error = results.flatMap(({ findings }) => findings).find(({ status }) => status === 'error');
  const nodes = results.filter(hasFailure).map(({ name }) => name);
  if (error && nodes.length === 0) return errored(error.reason, `${message}, and some could not be checked`);
  if (ready === 0) return failed('no-ready-gpu-nodes', `${message}; at least one must be`);
  return nodes.length > 0 ? { ...failed('gpu-nodes-not-ready', message), nodes } : passed('ready', message);
}
