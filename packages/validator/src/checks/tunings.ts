import { NODEWRIGHT, RESOURCES, SKYHOOK } from '@aicr/cluster';
import { type ComponentRef, enabledComponents, isMap, type Recipe } from '@aicr/schema';
import { compareVersions } from '../constraints/expression.ts';
import type { Node } from '../objects.ts';
import type { Finding } from '../report.ts';
import { judgeRuntimeTaint, judgeTuning, nodeSelectorOf, type Tuning } from '../rules/tuning.ts';
import { failed, finding, judged, skipped, unreadable, type Verdict } from '../verdict.ts';
import type { Check, CheckContext } from './check.ts';
import { listWorkloads } from './workloads.ts';

/** From this operator version only a NodeWright gets a status. */
const FIRST_NODEWRIGHT = '0.18.0';

const only = (verdict: Verdict) => [finding('skyhookReady', undefined, verdict)];

function operatorOf(recipe: Recipe): ComponentRef | undefined {
  const named = (name: string) => enabledComponents(recipe).find((ref) => ref.name === name);
  return named('nodewright-operator') ?? named('skyhook-operator');
}

const operatorNamespace = (ref: ComponentRef, recipe: Recipe) => operatorOf(recipe)?.namespace ?? ref.namespace;

async function readTunings({ reader, recipe }: CheckContext): Promise<{ kind: string; tunings: Tuning[] } | undefined> {
  const pinnedToSkyhook = (compareVersions(operatorOf(recipe)?.version ?? '', FIRST_NODEWRIGHT) ?? 0) < 0;
  const [preferred, other] = pinnedToSkyhook ? [SKYHOOK, NODEWRIGHT] : [NODEWRIGHT, SKYHOOK];
  const tunings = await reader.list<Tuning>(preferred);
  if (tunings) return { kind: preferred.kind, tunings };
  const others = await reader.list<Tuning>(other);
  // The old operator that the recipe pins cannot have completed a NodeWright.
  return others && { kind: SKYHOOK.kind, tunings: pinnedToSkyhook ? [] : others };
}

/** The taint is a setting of the operator: the recipe may say what it should be, and the Deployment says what it is. */
async function configuredTaints({ reader, recipe }: CheckContext, ref: ComponentRef): Promise<string[]> {
  const inRecipe = ['controllerManager', 'manager', 'env', 'runtimeRequiredTaint'].reduce<unknown>(
    (values, key) => (isMap(values) ? values[key] : undefined),
    operatorOf(recipe)?.overrides,
  );
  const namespace = operatorNamespace(ref, recipe);
  const running = (namespace ? await listWorkloads(reader, 'Deployment', namespace) : [])
    .flatMap(({ spec }) => spec?.template?.spec?.containers ?? [])
    .map(({ env }) => env?.find(({ name }) => name === 'RUNTIME_REQUIRED_TAINT')?.value);
  return [inRecipe, ...running].filter((taint) => typeof taint === 'string');
}

async function checkTuning(context: CheckContext, ref: ComponentRef, tuning: Tuning | undefined): Promise<Verdict> {
  // Some manifests declare their object only while this switch is on.
  if (!tuning && ref.overrides?.tuningEnabled === false) return skipped('disabled', 'is turned off by tuningEnabled');
  const verdict = judgeTuning(tuning);
  if (verdict.status !== 'passed' || !tuning?.spec?.runtimeRequired) return verdict;
  const labelSelector = nodeSelectorOf(tuning);
  if (typeof labelSelector !== 'string') return labelSelector;
  const nodes = (await context.reader.list<Node>(RESOURCES.Node, labelSelector ? { labelSelector } : {})) ?? [];
  if (!nodes.some(({ spec }) => spec?.taints?.length)) return verdict;
  return judgeRuntimeTaint(nodes, []) ?? judgeRuntimeTaint(nodes, await configuredTaints(context, ref)) ?? verdict;
}

async function run(context: CheckContext, ref: ComponentRef): Promise<Finding[]> {
  if (!ref.nodeTunings?.length) {
    return only(
      failed(
        'no-node-tunings',
        'the recipe names no Skyhook or NodeWright in nodeTunings; resolve it again, or pass --hydrate',
      ),
    );
  }
  // Which nodes matter is known only once the tunings arrive, a round trip later.
  context.reader.prefetch(RESOURCES.Node);
  const served = await readTunings(context).catch(unreadable);
  if (!served) return only(skipped('not-served', 'the cluster serves neither NodeWright nor Skyhook'));
  if ('status' in served) return only(served);
  return Promise.all(
    ref.nodeTunings.map((name) =>
      judged('skyhookReady', { kind: served.kind, name }, () =>
        checkTuning(
          context,
          ref,
          served.tunings.find(({ metadata }) => metadata.name === name),
        ),
      ),
    ),
  );
}

export const skyhookReady: Check = {
  run,
  access(ref, recipe) {
    const namespace = operatorNamespace(ref, recipe);
    return [
      ...[SKYHOOK, NODEWRIGHT, RESOURCES.Node].map((resource) => ({ resource, verbs: ['list' as const] })),
      ...(namespace ? [{ resource: RESOURCES.Deployment, verbs: ['list' as const], namespace }] : []),
    ];
  },
};
