import {
  formatLabelSelector,
  type KubeObject,
  type LabelSelector,
  type Node,
  parseLabelSelector,
  parseToleration,
  tolerates,
} from '@aicr/kube';
import { summarise } from '@aicr/schema';
import { type CheckVerdict, errored, failed, NOT_FOUND, passed, TERMINATING } from '../../verdict.ts';

/** A Skyhook or a NodeWright. */
export interface Tuning extends KubeObject {
  spec?: { runtimeRequired?: boolean; nodeSelectors?: LabelSelector; packages?: Record<string, { version?: string }> };
  status?: { status?: string; completeNodes?: string; packageList?: string; nodeStatus?: Record<string, string> };
}

const DEFAULT_TAINTS = ['skyhook.nvidia.com=runtime-required', 'nodewright.nvidia.com=runtime-required'];

/** `observedGeneration` cannot show a stale status: a healthy operator leaves it behind after an edit that needs no work. */
function judgePackages({ spec, status }: Tuning): CheckVerdict | undefined {
  if (typeof status?.packageList !== 'string') return undefined;
  const wanted = Object.entries(spec?.packages ?? {})
    .map(([name, entry]) => `${name}:${entry?.version}`)
    .sort()
    .join(',');
  if (wanted === status.packageList.split(',').sort().join(',')) return undefined;
  return failed(
    'stale-status',
    `asks for the packages ${wanted || '(none)'}, but its status is about ${status.packageList}`,
  );
}

/** Whether the status is about the nodes that the tuning selects now. */
export function judgeSelection({ status }: Tuning, selected: readonly Node[]): CheckVerdict | undefined {
  if (!status?.nodeStatus) return undefined;
  const names = new Set(selected.map(({ metadata }) => metadata.name));
  const known = new Set(Object.keys(status.nodeStatus));
  const nodes = [...names].filter((name) => !known.has(name));
  const gone = [...known].filter((name) => !names.has(name));
  const says = `says ${status.status}, but`;
  if (nodes.length > 0) {
    const verdict = failed('stale-status', `${says} its operator has not yet seen ${summarise(nodes, 3)}`);
    return nodes.length < names.size && gone.length === 0 ? { ...verdict, nodes } : verdict;
  }
  if (gone.length === 0) return undefined;
  return failed('stale-status', `${says} its status is about ${summarise(gone, 3)}, which it no longer selects`);
}

export function judgeTuning(tuning: Tuning | undefined): CheckVerdict {
  if (!tuning) return NOT_FOUND;
  if (tuning.metadata.deletionTimestamp) return TERMINATING;
  const { status, completeNodes, nodeStatus } = tuning.status ?? {};
  const progress = completeNodes ? ` (${completeNodes} nodes)` : '';
  if (!status) return failed('no-status', 'has no status yet: its operator has not reconciled it');
  const stale = judgePackages(tuning);
  if (stale) return stale;
  if (status !== 'complete') {
    const states = Object.entries(nodeStatus ?? {});
    const nodes = states.filter(([, state]) => state !== 'complete').map(([name]) => name);
    const isSome = nodes.length > 0 && nodes.length < states.length && status !== 'paused' && status !== 'disabled';
    if (!isSome) return failed('not-complete', `is ${status}${progress}`);
    return { ...failed('not-complete', `is ${status}${progress} on ${summarise(nodes, 3)}`), nodes };
  }
  if (completeNodes === '0/0') return failed('no-matching-nodes', 'is complete only because it selects no node (0/0)');
  return passed('complete', `is complete${progress}`);
}

/** The selector of its nodes, or the error of one that its CRD let through although it is no label selector. */
export function nodeSelectorOf({ spec }: Tuning): string | CheckVerdict {
  try {
    const text = formatLabelSelector(spec?.nodeSelectors ?? {});
    parseLabelSelector(text);
    return text;
  } catch {
    return errored(
      'unreadable-spec',
      `spec.nodeSelectors is ${JSON.stringify(spec?.nodeSelectors)}, not a label selector`,
    );
  }
}

/** "complete" also shows between two reboots. The lasting signal is that the operator has removed its taint. */
export function judgeRuntimeTaint(
  nodes: readonly Node[],
  configuredTaints: readonly string[],
): CheckVerdict | undefined {
  const patterns = [...DEFAULT_TAINTS, ...configuredTaints].flatMap((text) => parseToleration(text) ?? []);
  const tainted = nodes
    .filter(({ spec }) => spec?.taints?.some((taint) => patterns.some((pattern) => tolerates(pattern, taint))))
    .map(({ metadata }) => metadata.name);
  if (tainted.length === 0) return undefined;
  const message = `says complete, but the runtime-required taint is still on ${summarise(tainted)}`;
  return { ...failed('runtime-required-taint', message), nodes: tainted };
}
