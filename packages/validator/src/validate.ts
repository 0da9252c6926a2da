import { declaredReader, prefetchReads, type Reader } from '@aicr/cluster';
import {
  type ComponentRef,
  constraintsOf,
  hasContract,
  optionName,
  type Recipe,
  throwFieldErrors,
  withoutDisabledConstraints,
} from '@aicr/schema';
import { withCauses } from './causes/explain.ts';
import type { CheckContext } from './checks/check.ts';
import { withOperandNodes } from './checks/cluster-policy.ts';
import { checksOf } from './checks/index.ts';
import { checkConstraint } from './constraints/check.ts';
import { recipeErrors } from './lint/recipe.ts';
import { readGpuNodes } from './nodes/gpu-nodes.ts';
import { nodeSource, nodesNamed, orNothing } from './nodes/read.ts';
import { accountForNodes, nodeBudget, nodesBehind } from './nodes/tolerance.ts';
import { buildReport, type Finding, type NodeResult, type Report } from './report.ts';
import { chosenComponents, podChecksOf, type ReadinessSettings, skipAdvice } from './settings.ts';
import { errored, finding, skipped } from './verdict.ts';

const noContract = () =>
  errored(
    'no-contract',
    `the recipe gives it no readiness contract; pass ${optionName('hydrate')} to fill one in from the catalog`,
  );

const SKIPS = [
  ['skipRollout', 'rollout', 'rollouts'],
  ['skipNodes', 'gpuNodesReady', 'GPU nodes'],
  ['skipVersion', 'version', 'chart versions'],
] as const;

const distinct = (findings: readonly Finding[]) => [
  ...new Map(findings.map((item) => [JSON.stringify(item), item])).values(),
];

async function checkComponent(context: CheckContext, ref: ComponentRef) {
  const { recipe, settings } = context;
  const running = checksOf(ref).map((check) =>
    check.run({ ...context, reader: declaredReader(context.reader, check.reads(ref, recipe, settings)) }, ref),
  );
  const findings = (await Promise.all(running)).flat();
  if (!hasContract(ref) && !ref.expectedResources?.length) findings.push(finding('contract', undefined, noContract()));
  const version = ref.version || ref.tag || ref.manifestVersion;
  return { name: ref.name, version, findings: withOperandNodes(distinct(findings)) };
}

async function checkCluster(context: CheckContext): Promise<Finding[]> {
  const { recipe, settings } = context;
  const constraints = constraintsOf(withoutDisabledConstraints(recipe));
  const findings = await Promise.all(constraints.map((constraint) => checkConstraint(context, constraint)));
  for (const name of podChecksOf(recipe, settings)) {
    findings.push(finding('contract', { kind: 'Check', name }, skipped('needs-pod', 'needs a pod in the cluster')));
  }
  for (const [setting, check, what] of SKIPS) {
    if (settings[setting]) findings.push(finding(check, undefined, skipped('turned-off', `${what} were not checked`)));
  }
  return distinct(findings);
}

/** The verdicts alone, from one round of reads. */
export async function judgeStack(recipe: Recipe, reader: Reader, settings: ReadinessSettings): Promise<Report> {
  throwFieldErrors(recipeErrors(recipe, settings));
  // A malformed limit is refused before anything is read.
  nodeBudget(settings.maxUnavailableNodes);
  const components = chosenComponents(recipe, settings);
  const readsOf = (ref: ComponentRef) => checksOf(ref).flatMap((check) => check.reads(ref, recipe, settings));
  prefetchReads(reader, components.flatMap(readsOf));
  let judging: Promise<NodeResult[]> | undefined;
  const source = nodeSource(reader);
  const judgedNodes = () => (judging ??= readGpuNodes(source, settings, skipAdvice('skipNodes')));
  const context = { reader, recipe, settings, nodes: source, judgedNodes };
  const [judged, findings] = await Promise.all([
    Promise.all(components.map((ref) => checkComponent(context, ref))),
    checkCluster(context),
  ]);

  const all = [findings, ...judged.map((component) => component.findings)].flat();
  const known = await nodesNamed(source, all.flatMap(nodesBehind));
  const { nodes, restate } = accountForNodes(all, judging ? await orNothing(judging) : [], known, settings);
  const restated = judged.map((component) => ({ ...component, findings: component.findings.map(restate) }));
  return buildReport(reader.context, findings.map(restate), restated, { nodes });
}

/**
 * Whether the recipe's stack is ready. Only reads. What could not be read is in the report as an `error` finding;
 * only a recipe that cannot be validated throws, with an InputError.
 */
export async function validate(recipe: Recipe, reader: Reader, settings: ReadinessSettings = {}): Promise<Report> {
  return withCauses(await judgeStack(recipe, reader, settings), reader);
}
