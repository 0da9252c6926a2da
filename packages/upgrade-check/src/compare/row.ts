import {
  type Guidance,
  landingVersion,
  optionName,
  type Requirement,
  type StepTarget,
  stepGroupFor,
  stepsFor,
  type Transition,
} from '@aicr/schema';
import type { Advice, Prose, RequirementResult, RouteHop, Row } from '../report.ts';
import { completeValues } from '../values/guards.ts';
import type { Change } from './change.ts';
import { type DecisionOptions, decide } from './decide.ts';

export interface RowOptions extends DecisionOptions, Pick<StepTarget, 'service' | 'context' | 'kubeconfig'> {
  deployer?: string;
}

type Source = Guidance & Partial<Pick<Transition, keyof Omit<Advice, 'steps'>>>;

const present = <T>(items: readonly (T | undefined)[]) => items.filter((item) => item !== undefined);

function withoutBlanks<T extends object>(fields: T): T {
  const isBlank = (value: unknown) => value === undefined || value === '' || (Array.isArray(value) && !value.length);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isBlank(value))) as T;
}

function adviceOf(sources: readonly Source[]): Advice {
  const prose = (field: Prose) => [...new Set(present(sources.map((source) => source[field]?.trim())))].join(' ');
  return {
    summary: prose('summary'),
    disruption: prose('disruption'),
    verifiedBy: prose('verifiedBy'),
    precondition: prose('precondition'),
    reversible: sources.at(-1)?.reversible,
    reversibleNotes: prose('reversibleNotes'),
    affectedComponents: sources.flatMap((source) => source.affectedComponents ?? []),
    references: [...new Set(sources.flatMap((source) => source.references ?? []))],
  };
}

const ownSources = ({ replacement, guards = [], judgement }: Change) =>
  present<Source>([replacement, ...guards, judgement?.record?.transition]);

/** The records whose steps the row shows. */
function guidanceOf(change: Change): Guidance[] {
  const hops = change.judgement?.route?.hops ?? [];
  return [...ownSources(change), ...hops.map(({ record }) => record.transition)].filter(
    ({ verdict }) => verdict !== 'safe',
  );
}

/** A guard's steps need no deployer if they are the same for all. */
const suitsAnyDeployer = ({ guards = [] }: Change, guidance: Guidance) =>
  guards.some((guard) => guard === guidance && guard.stepsByDeployer?.every(({ deployers }) => !deployers));

/** Whether a row has steps that were left out, because no deployer is known. */
export function needsDeployer(change: Change, { deployer, reason }: Row): boolean {
  // Neither can be solved by following the steps.
  if (deployer || reason === 'precondition-failed' || reason === 'kubernetes-too-old') return false;
  return guidanceOf(change).some((guidance) => !suitsAnyDeployer(change, guidance));
}

/** The `requires` of the covering record or of a route's first hop, of a replacement or removal, and of the guards whose values change. */
export function requirementsOf({ judgement, replacement, guards = [] }: Change): Requirement[] {
  const transition = (judgement?.record ?? judgement?.route?.hops[0]?.record)?.transition;
  const all = present<Source>([replacement, transition, ...guards]).flatMap(({ requires = [] }) => requires);
  return [...new Map(all.map((requirement) => [JSON.stringify(requirement), requirement])).values()];
}

/** Steps act on the release that is there, with the chart that the target names. */
function stepTargetOf({ row, source, target }: Change, { service, context, kubeconfig }: RowOptions): StepTarget {
  const { releaseName = row.component, namespace } = (row.change === 'replaced' ? target : source) ?? target ?? {};
  const { chart, version } = target ?? source ?? {};
  const values = target && completeValues(target);
  return {
    releaseName,
    namespace,
    formerRelease: source?.releaseName,
    formerNamespace: source?.namespace,
    chart,
    version,
    values,
    source: target?.source ?? source?.source,
    service,
    context,
    kubeconfig,
  };
}

function stepsOf(change: Change, deployer: string | undefined, install: StepTarget): Advice['steps'] {
  const steps = ownSources(change)
    .filter((guidance) => deployer || suitsAnyDeployer(change, guidance))
    .flatMap((guidance) => stepsFor(guidance, deployer, install));
  // Guards share steps with each other and with transitions. The last copy keeps a transition's order.
  return steps.filter(
    (step, index) =>
      !steps.slice(index + 1).some(({ id, description }) => id === step.id && description === step.description),
  );
}

function routeOf({ judgement }: Change, deployer: string | undefined, install: StepTarget): Partial<Row> {
  if (!judgement?.route) return {};
  const { complete, hops: all } = judgement.route;
  const hops = all.map(({ record: { transition }, versions, landing }, index): RouteHop => {
    const isTarget = complete && index === all.length - 1;
    const version = (isTarget && install.version) || landingVersion(landing, install.version);
    const steps = deployer ? stepsFor(transition, deployer, { ...install, version }) : [];
    return { versions, version, verdict: transition.verdict, ...withoutBlanks(adviceOf([transition])), steps };
  });
  return { stoppedAt: hops[0]?.versions, [complete ? 'route' : 'partialRoute']: hops };
}

function whyIrreversible({ judgement }: Change): Partial<Row> {
  if (judgement?.reason !== 'irreversible') return {};
  const walls = judgement.crossed.map(({ transition }) => transition).filter(({ reversible }) => reversible === false);
  const { reversibleNotes, references } = adviceOf(walls);
  return { reversible: false, reversibleNotes, references };
}

/** The report's row for a change, given the results of its `requires`. */
export function finishRow(change: Change, requires: RequirementResult[], options: RowOptions): Row {
  const { component, change: kind = 'version', from, fromVersion, to, verdict, reason, ...rest } = change.row;
  const deployer = options.deployer ?? change.target?.deployer;
  const install = stepTargetOf(change, options);
  const row = {
    ...{ component, change: kind, from, fromVersion, to, verdict, reason, ...rest },
    deployer: options.deployer ? undefined : deployer,
    ...adviceOf(ownSources(change)),
    steps: stepsOf(change, deployer, install),
    ...routeOf(change, deployer, install),
    ...whyIrreversible(change),
    requires,
    ...decide(change, requires, options),
  };
  if (deployer && guidanceOf(change).some((guidance) => stepGroupFor(guidance, deployer).length === 0)) {
    row.notes = [...(row.notes ?? []), `A record has steps for other deployers, and none for ${deployer}.`];
  }
  if (!deployer && guidanceOf(change).some((guidance) => !suitsAnyDeployer(change, guidance))) {
    row.notes = [...(row.notes ?? []), `Its steps depend on the deployer. Pass ${optionName('deployer')} to see them.`];
  }
  return withoutBlanks(row);
}
