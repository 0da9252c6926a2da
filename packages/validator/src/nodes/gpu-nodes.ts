import { ClusterError, orFailure } from '@aicr/cluster';
import {
  type DeviceTaintRule,
  hasPluginGpus,
  isOptedOut,
  judgeGpuNodes,
  OPERAND_PREFIX,
  type ResourceSlice,
  slicesByNode,
  undecidedRule,
  usesDra,
  withRuleTaints,
} from '@aicr/gpu-nodes';
import type { Node } from '@aicr/kube';
import { plural } from '@aicr/schema';
import { type NodeResult, nodeFinding } from '../report.ts';
import type { NodeSettings } from '../settings.ts';
import { type CheckVerdict, errored, failed, passed } from '../verdict.ts';
import { listSlices, listTaintRules, type NodeSource } from './read.ts';

/** Whether a node with no GPU from a device plugin may have some in ResourceSlices that could not be read. */
function mayUseDra(node: Node, { reason }: ClusterError): boolean {
  // A plugin's resource stays in the node's status for good, even at zero.
  const neverHadPlugin = node.status?.capacity?.['nvidia.com/gpu'] === undefined;
  const wantsPlugin = node.metadata.labels?.[`${OPERAND_PREFIX}device-plugin`] === 'true';
  return usesDra(node) || (reason !== 'not-captured' && neverHadPlugin && !wantsPlugin);
}

/** Why it is not known whether a rule taints the GPUs in one node's slices, if it is not. */
function taintDoubt(
  slices: readonly ResourceSlice[],
  rules: DeviceTaintRule[] | ClusterError,
  advice: string,
): CheckVerdict | undefined {
  if (rules instanceof ClusterError) return errored(rules.reason, rules.message + advice);
  const rule = undecidedRule(slices, rules);
  if (!rule) return undefined;
  const message = `DeviceTaintRule ${rule.metadata.name} may taint its GPUs: it selects by device class or CEL, which aicr does not evaluate`;
  return errored('unreadable-spec', message + advice);
}

/** Reads and judges the GPU nodes. Rejects if they cannot be listed. `advice` ends the message of any other failed read. */
export async function readGpuNodes(
  { reader, gpuNodes }: NodeSource,
  { ignoreCordoned }: NodeSettings,
  advice = '',
): Promise<NodeResult[]> {
  const nodes = await gpuNodes();
  const withoutPlugin = new Map(
    nodes.filter((node) => !hasPluginGpus(node) && !isOptedOut(node)).map((node) => [node.metadata.name, node]),
  );
  const read = withoutPlugin.size === 0 ? [] : await orFailure(listSlices(reader));
  const published = Array.isArray(read) ? read : [];
  const rules = await orFailure(listTaintRules(reader, published));
  const slices = withRuleTaints(published, Array.isArray(rules) ? rules : []);
  const slicesOf = slicesByNode(slices);

  return judgeGpuNodes(nodes, { slices, ignoreCordoned }).map((result) => {
    const node = withoutPlugin.get(result.name);
    const unread = node && read instanceof ClusterError && mayUseDra(node, read) ? read : undefined;
    const verdicts = result.findings.map((verdict) =>
      unread && verdict.reason === 'no-gpus' && verdict.status === 'failed'
        ? errored(unread.reason, unread.message + advice)
        : verdict,
    );
    const doubt = node && result.status === 'ready' && taintDoubt(slicesOf.get(result.name) ?? [], rules, advice);
    const findings = [...verdicts, ...(doubt ? [doubt] : [])].map((verdict) =>
      nodeFinding('gpuNodesReady', result.name, verdict),
    );
    return { ...result, status: doubt ? 'not-ready' : result.status, findings };
  });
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
