import {
  constraintsOf,
  DEPLOYERS,
  type Deployer,
  deploymentOrder,
  enabledComponents,
  optionName,
  type Recipe,
  SERVER_VERSION,
  summarise,
} from '@aicr/schema';
import { type CheckOptions, checkUpgrade, readRecords } from '../check.ts';
import { constraintMisfit } from '../compare/kubernetes.ts';
import type { Row } from '../report.ts';
import { commonRange, controlPlaneVersions, lowerOf, plainVersion } from './control-plane.ts';
import { arrivalOf, entryAt, knownValues, type PlannedJourney } from './entries.ts';
import { journeysOf, tracksOf } from './journeys.ts';
import type { PlanResult, UpgradePlan } from './report.ts';
import { schedule, type Track } from './schedule.ts';
import { stagesOf } from './stages.ts';

/** `to` needs its `recipe`, and `from.kubernetes` is the control plane's version now, if that is known. */
export interface PlanOptions extends Pick<CheckOptions, 'catalog' | 'from' | 'to' | 'deployer' | 'kubeconfig'> {
  /** The version to upgrade the control plane to. */
  kubernetes?: string;
}

const refsOf = (recipe?: Recipe) => new Map((recipe ? enabledComponents(recipe) : []).map((ref) => [ref.name, ref]));

/** A component arrives no earlier than its dependencies, and leaves no earlier than what may still need it. */
function waitsFor({ component, to, targetRef }: PlannedJourney, all: readonly PlannedJourney[]): string[] {
  if (to) return targetRef?.dependencyRefs ?? [];
  const mayNeedIt = ({ sourceRef, from }: PlannedJourney) =>
    sourceRef ? sourceRef.dependencyRefs?.includes(component) : from;
  return all.filter((other) => other.to && mayNeedIt(other)).map((other) => other.component);
}

/** Lets a track, and all that is coupled to it, move at the first chance. */
function hurry(tracks: readonly Track[], first: number): void {
  const group = new Set([first]);
  for (const index of group) {
    const track = tracks[index] as Track;
    track.waitsFor = [];
    for (const other of track.stops.flatMap(({ together }) => together)) group.add(other.track);
  }
}

/** Files do not say which Kubernetes they run on, so this is the lowest that the source allows. */
function assumedStart(tracks: readonly Track[], goal: string, source?: Recipe): string {
  const floors = (source ? constraintsOf(source) : [])
    .filter(({ name, value }) => name === SERVER_VERSION && value.trim().startsWith('>='))
    .map(({ value }) => ({ min: plainVersion(value) }));
  return lowerOf(commonRange([...floors, ...tracks.map(({ stops }) => stops[0]?.range)]).min ?? goal, goal);
}

function valuesNotes(components: readonly PlannedJourney[], lingering: ReadonlySet<string>): string[] {
  const named = (test: (planned: PlannedJourney) => unknown) =>
    summarise(
      components
        .filter((each) => each.from && lingering.has(each.component) && test(each))
        .map(({ formerName }) => formerName),
      25,
    );
  const unknown = named(({ from }) => !knownValues(from));
  const unpinned = named(({ from, sourceRef }) => knownValues(from) && sourceRef?.valuesFile && !sourceRef.values);
  return [
    unknown &&
      `The source does not show the values of ${unknown}, so the stages use the target's or the catalog's. Check them, or plan from the cluster.`,
    unpinned &&
      `The source recipe does not pin the values of ${unpinned}, so the stages take them from the catalog. Check them, or plan from the cluster.`,
  ].filter(Boolean);
}

function constraintGaps(target: Recipe, kubernetes?: string): UpgradePlan['gaps'] {
  return constraintsOf(target)
    .filter(({ name, value }) => kubernetes && name === SERVER_VERSION && constraintMisfit(value, kubernetes))
    .map(({ value }) => ({
      component: 'Kubernetes',
      message: `The target recipe asks for ${value}, and the plan ends at ${kubernetes}. Name a version that meets it with ${optionName('kubernetes')}.`,
    }));
}

const isUnplannable = ({ verdict }: Row) => verdict === 'unversioned';

/** The way from one side to the other in the fewest stages, or the gaps that leave none. It reads no cluster. */
export async function planUpgrade(options: PlanOptions): Promise<PlanResult> {
  const { catalog, from, to, kubeconfig } = options;
  const [source, target, goal] = [from.recipe, to.recipe, plainVersion(options.kubernetes)];
  if (!target) throw new TypeError('a plan needs the recipe of its target');
  const notes = [...(from.notes ?? []), ...(to.notes ?? [])];
  const stated = options.deployer ?? [...from.stack.values()].find((install) => install.deployer)?.deployer;
  const deployer: Deployer = DEPLOYERS.find((name) => name === stated) ?? 'helm';
  if (deployer !== stated)
    notes.push(`The steps and commands are for helm. For another deployer, pass ${optionName('deployer')}.`);
  const heading = { from: from.name, to: to.name, context: from.context, deployer };
  const noPlan = (gaps: UpgradePlan['gaps']): PlanResult => ({
    plan: { status: 'no-plan', ...heading, stages: [], gaps, notes },
    recipes: [],
  });

  const { components: rows } = await checkUpgrade({ catalog, from: { ...from, kubernetes: undefined }, to, deployer });
  const records = readRecords(catalog, [...from.stack.keys(), ...to.stack.keys()]);
  const { journeys, gaps } = journeysOf(rows, from.stack, to.stack, (component) => records.get(component));
  gaps.push(
    ...rows.filter(isUnplannable).map(({ component, explanation = '' }) => ({ component, message: explanation })),
  );
  if (gaps.length > 0) return noPlan(gaps);

  const [sourceRefs, targetRefs] = [refsOf(source), refsOf(target)];
  const place = new Map(deploymentOrder([...targetRefs.values()]).order.map((name, index) => [name, index]));
  const components = journeys
    .map((journey) => ({
      ...journey,
      to: arrivalOf(journey, catalog),
      sourceRef: sourceRefs.get(journey.formerName),
      targetRef: targetRefs.get(journey.component),
    }))
    .sort((a, b) => (place.get(a.component) ?? place.size) - (place.get(b.component) ?? place.size));
  const entries = components.map((planned) => [0, ...planned.hops].map((_, stop) => entryAt(planned, stop, catalog)));
  const tracks = tracksOf(components, (planned) => waitsFor(planned, components));
  // Every stage that it waited would need a recipe with its old version, which cannot be written.
  for (const [index, planned] of components.entries())
    if (planned.to && entries[index]?.[0]?.obstacle) hurry(tracks, index);

  const start = plainVersion(from.kubernetes) ?? (goal && assumedStart(tracks, goal, source));
  if (start && !from.kubernetes)
    notes.push(
      `The plan assumes that the control plane runs Kubernetes ${start} now. If it does not, pass ${optionName('fromKubernetes')}.`,
    );
  const versions = start ? controlPlaneVersions(start, goal) : [];
  const scheduled = schedule({ tracks, versions });
  if ('gaps' in scheduled) return noPlan(scheduled.gaps);
  const unmet = constraintGaps(target, versions.at(-1));
  if (unmet.length > 0) return noPlan(unmet);

  const { states } = scheduled;
  const built = await stagesOf(
    { catalog, from, to, target, deployer, kubeconfig, components, entries, tracks, versions },
    states,
  );
  if (built.gaps.length > 0) return noPlan(built.gaps);
  const lingering = components.filter(({ hops }, index) => (states[1]?.stops[index] ?? hops.length) < hops.length);
  notes.push(...valuesNotes(components, new Set(lingering.map(({ component }) => component))), ...built.notes);
  const plan: UpgradePlan = { status: 'planned', ...heading, kubernetes: start, stages: built.stages, gaps: [], notes };
  return { plan, recipes: built.recipes };
}
