import type { Install } from '@aicr/inventory';
import { type CatalogView, type ComponentRef, type Deployer, isRunByHand, optionName, type Recipe } from '@aicr/schema';
import { checkUpgrade, type Side } from '../check.ts';
import type { Row } from '../report.ts';
import { installedSide } from '../sides/current.ts';
import { recipeStack } from '../sides/recipe.ts';
import { commonRange } from './control-plane.ts';
import { type Entry, knownValues, type PlannedJourney } from './entries.ts';
import { stageRecipe } from './recipe.ts';
import type { PlannedChange, Stage } from './report.ts';
import type { Gap, Problem, State } from './schedule.ts';

/** `components`, `entries` and `tracks` share one order, which is that of deployment. */
export interface Planning extends Problem {
  catalog: CatalogView;
  from: Side;
  to: Side;
  target: Recipe;
  deployer: Deployer;
  kubeconfig?: string;
  components: readonly PlannedJourney[];
  /** Each component's entry at each of its stops. */
  entries: readonly (readonly Entry[])[];
}

/** Where each component is in a state. */
function positions({ components, entries }: Planning, { stops }: State) {
  return components.map((planned, index) => {
    const stop = stops[index] as number;
    return { ...planned, ...entries[index]?.[stop], stop, hasArrived: stop === planned.hops.length };
  });
}

/** What is installed in a state, as one side of a comparison. */
function sideAt(planning: Planning, state: State): Side {
  const installs = positions(planning, state).flatMap((position): [string, Install][] => {
    const { component, formerName, from, to, ref, stop, hasArrived } = position;
    if (hasArrived) return to ? [[component, to]] : [];
    if (stop === 0 || !ref) return from ? [[formerName, from]] : [];
    return [
      [component, { ...to, ...(recipeStack({ componentRefs: [ref] }, planning.catalog).get(component) as Install) }],
    ];
  });
  return { name: 'stage', stack: new Map(installs) };
}

/** Each stage's check reads a cluster, where a value that the next stage lacks counts as dropped. */
function asInstalled({ stack }: Side): Side['stack'] {
  return new Map(
    [...stack].map(([name, install]) => [
      name,
      { ...install, origin: install.origin ?? { source: 'helm', name, namespace: '' } },
    ]),
  );
}

function withEffects({ origin, ...row }: Row, { readiness, nodeTunings }: Partial<ComponentRef> = {}): PlannedChange {
  const named = (readiness?.workloads ?? []).filter(({ optional }) => !optional);
  const workloads = readiness && named.map(({ kind, name }) => `${kind} ${name}`);
  return { ...row, workloads, tunesNodes: nodeTunings?.length ? true : undefined };
}

function gapOf({ component, from, to, explanation, summary }: Row): Gap {
  const move = from && to && from !== to ? `The upgrade from ${from} to ${to}` : 'The change';
  return { component, message: [`${move} is blocked.`, explanation ?? summary].filter(Boolean).join(' ') };
}

/** The stages between the scheduler's states, each judged by `upgrade-check` against the one before it. */
export async function stagesOf(planning: Planning, states: readonly State[]) {
  const { catalog, target, deployer, kubeconfig, tracks, versions } = planning;
  const stages: Stage[] = [];
  const recipes: Recipe[] = [];
  const gaps = new Map<string, Gap>();
  const notes = new Set<string>();
  const mayLeaveOut = isRunByHand(deployer);
  const isSourceSensitive = planning.from.recipe?.metadata?.sensitive;
  const sides = states.map((state) => sideAt(planning, state));

  for (const [index, state] of states.slice(1).entries()) {
    const number = index + 1;
    const isLast = number === states.length - 1;
    const all = positions(planning, state);
    for (const { component, formerName, stop, obstacle } of all) {
      const why = `No recipe can have ${formerName} ${tracks.find((track) => track.component === component)?.stops[stop]?.version}, because ${obstacle}`;
      if (!obstacle) continue;
      if (mayLeaveOut && stop === 0)
        notes.add(`${why}. It stays installed, and is left out of the stages before its own.`);
      else
        gaps.set(component, {
          component,
          message: `${why}. Plan from a recipe, with a ${optionName('data')} folder, that has it.`,
        });
    }
    const kubernetes = versions[state.kubernetes];
    const upgradesControlPlane = state.kubernetes !== states[index]?.kubernetes;
    const recipe = stageRecipe(target, {
      refs: all.flatMap(({ ref, obstacle }) => (ref && !obstacle ? ref : [])),
      arrived: new Set(all.filter(({ hasArrived }) => hasArrived).map(({ component }) => component)),
      upgradedTo: state.kubernetes > 0 ? kubernetes : undefined,
      isLast,
      sensitive: all.some(
        ({ from, hasArrived }) => !hasArrived && (from?.origin || isSourceSensitive) && knownValues(from),
      ),
    });
    const [before, to] = sides.slice(index) as [Side, Side];
    const from = { name: before.name, stack: asInstalled(before), context: planning.from.context, kubernetes };
    const report = await checkUpgrade(
      upgradesControlPlane
        ? { catalog, from, to: installedSide(to.stack), deployer, kubernetes }
        : { catalog, from, to: { ...to, recipe }, deployer, kubeconfig },
    );
    for (const row of report.components)
      if (row.verdict === 'blocked' && !gaps.has(row.component)) gaps.set(row.component, gapOf(row));

    const rows = new Map(report.components.map((row) => [row.component, row]));
    const changes = all.flatMap(({ component, ref, stop }, track) => {
      const row = stop === states[index]?.stops[track] ? undefined : rows.get(component);
      return row ? withEffects(row, ref) : [];
    });
    const isOneWay = upgradesControlPlane || changes.some(({ reversible }) => reversible === false);
    stages.push({
      number,
      recipe: `${String(number).padStart(2, '0')}/recipe.yaml`,
      kubernetes,
      kubernetesFrom: upgradesControlPlane ? versions[state.kubernetes - 1] : undefined,
      supports: commonRange(all.map(({ stop }, track) => tracks[track]?.stops[stop]?.range)),
      changes,
      acceptIds: report.components.flatMap(({ acceptId }) => acceptId ?? []),
      versions: Object.fromEntries([...to.stack].map(([name, { version }]) => [name, version])),
      atTarget: all.every(({ hasArrived }) => hasArrived),
      sensitive: recipe.metadata?.sensitive,
      backTo: isOneWay ? number : (stages.at(-1)?.backTo ?? 0),
    });
    recipes.push(recipe);
  }
  return { stages, recipes, gaps: [...gaps.values()], notes: [...notes] };
}
