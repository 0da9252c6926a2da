import { NODEWRIGHT, RESOURCES, SKYHOOK } from '@aicr/cluster';
import { type Node, valueAt } from '@aicr/kube';
import {
  type ComponentRef,
  compareVersions,
  enabledComponents,
  optionName,
  parseVersion,
  type Recipe,
} from '@aicr/schema';
import type { Finding } from '../../report.ts';
import { toleratesNodes } from '../../settings.ts';
import { type CheckVerdict, failed, finding, skipped, unreadable } from '../../verdict.ts';
import type { Check, CheckContext } from '../check.ts';
import { listWorkloads } from '../workloads/workload.ts';
import { judgeRuntimeTaint, judgeSelection, judgeTuning, nodeSelectorOf, type Tuning } from './rules.ts';

/** From this operator version only a NodeWright gets a status. */
const FIRST_NODEWRIGHT = '0.18.0';

const noTunings = () =>
  failed(
    'no-node-tunings',
    `the recipe names no Skyhook or NodeWright in nodeTunings; resolve it again, or pass ${optionName('hydrate')}`,
  );

const only = (verdict: CheckVerdict) => [finding('skyhookReady', undefined, verdict)];

function operatorOf(recipe: Recipe): ComponentRef | undefined {
  const named = (name: string) => enabledComponents(recipe).find((ref) => ref.name === name);
  return named('nodewright-operator') ?? named('skyhook-operator');
}

const operatorNamespace = (ref: ComponentRef, recipe: Recipe) => operatorOf(recipe)?.namespace ?? ref.namespace;

async function readTunings({ reader, recipe }: CheckContext): Promise<{ kind: string; tunings: Tuning[] } | undefined> {
  const [pin, first] = [operatorOf(recipe)?.version ?? '', FIRST_NODEWRIGHT].map((text) => parseVersion(text));
  const pinnedToSkyhook = pin && first && compareVersions(pin, first) < 0;
  const [preferred, other] = pinnedToSkyhook ? [SKYHOOK, NODEWRIGHT] : [NODEWRIGHT, SKYHOOK];
  const tunings = await reader.list<Tuning>(preferred);
  if (tunings) return { kind: preferred.kind, tunings };
  const others = await reader.list<Tuning>(other);
  // The old operator that the recipe pins cannot have completed a NodeWright.
  return others && { kind: SKYHOOK.kind, tunings: pinnedToSkyhook ? [] : others };
}

export const TAINT_OVERRIDE = ['controllerManager', 'manager', 'env', 'runtimeRequiredTaint'];

/** The taint is a setting of the operator: the recipe may say what it should be, and the Deployment says what it is. */
async function configuredTaints({ reader, recipe }: CheckContext, ref: ComponentRef): Promise<string[]> {
  const inRecipe = valueAt(operatorOf(recipe)?.overrides, ...TAINT_OVERRIDE);
  const namespace = operatorNamespace(ref, recipe);
  const running = (namespace ? await listWorkloads(reader, 'Deployment', namespace) : [])
    .flatMap(({ spec }) => spec?.template?.spec?.containers ?? [])
    .map(({ env }) => env?.find(({ name }) => name === 'RUNTIME_REQUIRED_TAINT')?.value);
  return [inRecipe, ...running].filter((taint) => typeof taint === 'string');
}

async function judgeTuningNodes(context: CheckContext, ref: ComponentRef, tuning: Tuning) {
  const { spec, status } = tuning;
  if (!spec?.runtimeRequired && !status?.nodeStatus) return [];
  const labelSelector = nodeSelectorOf(tuning);
  if (typeof labelSelector !== 'string') return [labelSelector];
  const nodes = (await context.reader.list<Node>(RESOURCES.Node, labelSelector ? { labelSelector } : {})) ?? [];
  const stale = judgeSelection(tuning, nodes);
  // A node that is still being tuned rightly has the taint, and already counts.
  const complete = nodes.filter(({ metadata }) => (status?.nodeStatus?.[metadata.name] ?? 'complete') === 'complete');
  if (!spec?.runtimeRequired || !complete.some((node) => node.spec?.taints?.length)) return [stale];
  const configured = await configuredTaints(context, ref).catch(unreadable);
  return Array.isArray(configured)
    ? [stale, judgeRuntimeTaint(complete, configured)]
    : [stale, judgeRuntimeTaint(complete, []), configured];
}

/** A failure on some nodes can be tolerated, so it must not hide what is wrong on the others. */
async function checkTuning(
  context: CheckContext,
  ref: ComponentRef,
  tuning: Tuning | undefined,
): Promise<CheckVerdict[]> {
  // Some manifests declare their object only while this switch is on.
  if (!tuning && ref.overrides?.tuningEnabled === false) return [skipped('disabled', 'is turned off by tuningEnabled')];
  const verdict = judgeTuning(tuning);
  const mayPass = verdict.status === 'passed' || (verdict.nodes && toleratesNodes(context.settings));
  if (!tuning || !mayPass) return [verdict];
  const ofNodes = await judgeTuningNodes(context, ref, tuning).catch((error) => [unreadable(error)]);
  const troubles = [verdict, ...ofNodes].flatMap((each) => (each && each.status !== 'passed' ? each : []));
  return troubles.length > 0 ? troubles : [verdict];
}

async function run(context: CheckContext, ref: ComponentRef): Promise<Finding[]> {
  if (!ref.nodeTunings?.length) return only(noTunings());
  const served = await readTunings(context).catch(unreadable);
  if (!served) return only(skipped('not-served', 'the cluster serves neither NodeWright nor Skyhook'));
  if ('status' in served) return only(served);
  const byName = new Map(served.tunings.map((tuning) => [tuning.metadata.name, tuning]));
  const checks = ref.nodeTunings.map(async (name) => {
    const verdicts = await checkTuning(context, ref, byName.get(name));
    return verdicts.map((verdict) => finding('skyhookReady', { kind: served.kind, name }, verdict));
  });
  return (await Promise.all(checks)).flat();
}

export const skyhookReady: Check = {
  run,
  reads(ref, recipe) {
    const namespace = operatorNamespace(ref, recipe);
    const fields = [
      'spec.runtimeRequired',
      'spec.nodeSelectors',
      'spec.packages.*.version',
      ...['status', 'completeNodes', 'packageList', 'nodeStatus'].map((field) => `status.${field}`),
    ];
    const taint = ['spec.template.spec.containers[].env[name=RUNTIME_REQUIRED_TAINT].value'];
    return [
      { resource: SKYHOOK, fields },
      { resource: NODEWRIGHT, fields },
      { resource: RESOURCES.Node, fields: ['spec.taints'] },
      ...(namespace ? [{ resource: RESOURCES.Deployment, namespace, fields: taint, onDemand: true }] : []),
    ];
  },
};
