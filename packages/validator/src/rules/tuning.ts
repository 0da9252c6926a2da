import { formatLabelSelector, type KubeObject, type LabelSelector, parseLabelSelector } from '@aicr/cluster';
import { summarise } from '@aicr/schema';
import type { Node, Taint } from '../objects.ts';
import { errored, failed, NOT_FOUND, passed, TERMINATING, type Verdict } from '../verdict.ts';

/** A Skyhook or a NodeWright. */
export interface Tuning extends KubeObject {
  spec?: { runtimeRequired?: boolean; nodeSelectors?: LabelSelector };
  status?: { status?: string; completeNodes?: string };
}

const DEFAULT_TAINTS = ['skyhook.nvidia.com=runtime-required', 'nodewright.nvidia.com=runtime-required'];

export function judgeTuning(tuning: Tuning | undefined): Verdict {
  if (!tuning) return NOT_FOUND;
  if (tuning.metadata.deletionTimestamp) return TERMINATING;
  const { status, completeNodes } = tuning.status ?? {};
  const progress = completeNodes ? ` (${completeNodes} nodes)` : '';
  if (!status) return failed('no-status', 'has no status yet: its operator has not reconciled it');
  if (status !== 'complete') return failed('not-complete', `is ${status}${progress}`);
  if (completeNodes === '0/0') return failed('no-matching-nodes', 'is complete only because it selects no node (0/0)');
  return passed('complete', `is complete${progress}`);
}

/** The selector of its nodes, or the error of one that its CRD let through although it is no label selector. */
export function nodeSelectorOf({ spec }: Tuning): string | Verdict {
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

/** Whether a taint is the one that `key[=value][:effect]` describes. */
function isTaint(taint: Taint, text: string): boolean {
  const [, key, value, effect] = /^([^=:]*)(?:=([^:]*))?(?::(.*))?$/.exec(text) ?? [];
  return taint.key === key && (!value || taint.value === value) && (!effect || taint.effect === effect);
}

/** "complete" also shows between two reboots. The lasting signal is that the operator has taken its taint off. */
export function judgeRuntimeTaint(nodes: readonly Node[], configuredTaints: readonly string[]): Verdict | undefined {
  const gates = [...DEFAULT_TAINTS, ...configuredTaints];
  const held = nodes.filter(({ spec }) => spec?.taints?.some((taint) => gates.some((gate) => isTaint(taint, gate))));
  if (held.length === 0) return undefined;
  const names = summarise(held.map(({ metadata }) => metadata.name));
  return failed('runtime-required-taint', `says complete, but the runtime-required taint is still on ${names}`);
}
