import type { Reader } from '@aicr/cluster';
import {
  type Artifact,
  type CatalogView,
  collectProblems,
  InputError,
  kubernetesRangeOf,
  loadUpgrades,
  optionName,
  type Recipe,
  summarise,
  type Upgrades,
} from '@aicr/schema';
import type { Change } from './compare/change.ts';
import { compareStacks } from './compare/compare.ts';
import { isNewVersion, withKubernetes } from './compare/kubernetes.ts';
import { finishRow, needsDeployer, type RowOptions, requirementsOf } from './compare/row.ts';
import { type Crossing, scanAtRisk } from './live/at-risk.ts';
import { readKubernetes } from './live/read.ts';
import { unreferencedFiles } from './records/lint/unreferenced.ts';
import type { RenderOptions } from './render/components.ts';
import type { Row, UpgradeReport } from './report.ts';
import { testRequirement } from './requires/requires.ts';
import type { Stack } from './sides/recipe.ts';
import { completeValues } from './values/guards.ts';
import { VERDICTS } from './verdict.ts';

/** One side of a comparison. */
export interface Side {
  /** What the report calls it. */
  name: string;
  stack: Stack;
  /** Its service selects steps, and a target's Kubernetes constraint is checked. */
  recipe?: Recipe;
  /** Where it was read from, if that is a file or a bundle. */
  artifact?: Artifact;
  /** The cluster that it was read from, and that cluster's version. */
  context?: string;
  kubernetes?: string;
  notes?: string[];
  /** What could not be read. Any entry keeps the run from passing. */
  errors?: string[];
  /** With no target, the catalog's components that run although no release records their version. */
  withoutRelease?: string[];
}

export interface CheckOptions extends Omit<RowOptions, 'service' | 'context'> {
  catalog: CatalogView;
  from: Side;
  to: Side;
  /** For the live checks. Without it they are reported as not checked. */
  reader?: Reader;
  /** A Kubernetes version to check every component against, in place of the cluster's. */
  kubernetes?: string;
  /** Also render the charts of the components that change. */
  render?: RenderOptions;
}

/** The records of those components that have any. Throws an InputError with the problems of every file. */
export function readRecords(catalog: CatalogView, components: Iterable<string>): Map<string, Upgrades> {
  // If it were ignored, a built-in record could say `safe` where the user's own says `blocked`.
  const problems = unreferencedFiles(catalog);
  const records = new Map<string, Upgrades>();
  for (const component of new Set(components)) {
    const upgrades = collectProblems(problems, () => loadUpgrades(catalog, component));
    if (upgrades) records.set(component, upgrades);
  }
  if (problems.length > 0) throw new InputError(problems);
  return records;
}

function crossingsOf({ row: { component }, judgement }: Change): Crossing[] {
  const { crossed = [], record, route } = judgement ?? {};
  const records = [...crossed, ...(record ? [record] : []), ...(route?.hops.map((hop) => hop.record) ?? [])];
  return records.map(({ transition }) => ({ component, transition }));
}

export function summaryOf(rows: readonly Row[], unchanged: number): UpgradeReport['summary'] {
  const count = (test: (row: Row) => boolean) => rows.filter(test).length;
  return {
    components: rows.length,
    failing: count(({ failsRun }) => failsRun),
    accepted: count(({ accepted }) => accepted === true),
    unchanged,
    ...Object.fromEntries(VERDICTS.map((verdict) => [verdict, count((row) => row.verdict === verdict)])),
    added: count(({ change }) => change === 'added'),
    removed: count(({ change }) => change === 'removed'),
  } as UpgradeReport['summary'];
}

/** A row that fails only for what could not be read, or whose verdict depends on it, is no definite failure. */
function failsForCertain({ unread }: Change, row: Row): boolean {
  const isOpen = unread || row.requires?.some(({ status }) => status === 'error');
  return row.failsRun && (row.reason === 'precondition-failed' || row.reason === 'kubernetes-too-old' || !isOpen);
}

function unchangedEntry({
  row: { component, from = '', notes = [], origin },
}: Change): UpgradeReport['unchanged'][number] {
  return { component, version: from, ...(notes.length > 0 && { notes }), origin };
}

function uncheckedRangeNotes(changes: readonly Change[], records: ReadonlyMap<string, Upgrades>): string[] {
  const hasRange = ({ row }: Change) => kubernetesRangeOf(records.get(row.component), row.to ?? '');
  return changes.filter(isNewVersion).some(hasRange)
    ? [`Kubernetes version: not checked (it is not known; use ${optionName('kubernetes')}).`]
    : [];
}

/** A component whose version is not known may not support another Kubernetes, so that question has no answer. */
function unknownSupport({ withoutRelease = [] }: Side, catalog: CatalogView, kubernetes?: string): string[] {
  if (kubernetes === undefined) return [];
  // Where no version has a range, knowing the version would add nothing.
  const withRanges = withoutRelease.filter(
    (component) => loadUpgrades(catalog, component)?.document.kubernetes?.length,
  );
  if (withRanges.length === 0) return [];
  return [
    `cannot check ${summarise(withRanges)} against Kubernetes ${kubernetes} without a version; to check only the others, pass their recipe as ${optionName('to')}`,
  ];
}

const unlessEmpty = <T>(items: T[] | undefined) => (items?.length ? items : undefined);

/** A verdict and a plan for every component that differs between two sides. */
export async function checkUpgrade(options: CheckOptions): Promise<UpgradeReport> {
  const { catalog, from, to, reader, deployer, accept = [] } = options;
  const records = readRecords(catalog, [...from.stack.keys(), ...to.stack.keys()]);
  const context = from.context ?? reader?.context;
  const service = [to, from].map(({ recipe }) => recipe?.criteria?.service).find((name) => name && name !== 'any');
  // This also shows that a cluster answers, even if nothing else needs to be read from it.
  const scanned = await readKubernetes(from.context === undefined ? reader : undefined);
  const version = options.kubernetes ?? from.kubernetes ?? scanned.kubernetes;

  const compared = compareStacks(from.stack, to.stack, records, { deployer, service });
  const isProposed = options.kubernetes !== undefined;
  const checked =
    version === undefined ? undefined : withKubernetes(compared, records, { version, isProposed, recipe: to.recipe });
  const all = checked?.changes ?? compared;
  const differing = all.filter(({ row }) => row.change);
  // Imported here, so that a check with no render does not load it.
  const rendered =
    options.render && (await (await import('./render/evidence.ts')).withRenders(differing, options, options.render));
  const changes = rendered?.changes ?? differing;
  const unchanged = all.filter(({ row }) => !row.change).map(unchangedEntry);

  const stackChange = {
    catalog,
    source: from.stack,
    target: to.stack,
    deployer,
    isInstalled: from.context !== undefined,
  };
  const [{ atRisk, failures }, rows] = await Promise.all([
    scanAtRisk(changes.flatMap(crossingsOf), reader),
    Promise.all(
      changes.map(async (change) => {
        const values = change.target && completeValues(change.target);
        const requires = await Promise.all(
          requirementsOf(change).map((asked) => testRequirement(asked, { reader, values, change: stackChange })),
        );
        return finishRow(change, requires, { ...options, service, context });
      }),
    ),
  ]);

  const errors = [
    ...(from.errors ?? []),
    ...unknownSupport(from, catalog, options.kubernetes),
    ...scanned.errors,
    ...(rendered?.errors ?? []),
    ...rows.flatMap(({ requires = [] }) =>
      requires.flatMap(({ status, message }) => (status === 'error' ? message : [])),
    ),
    // The scan is advisory, so it may be denied. A cluster that fails to answer is another matter.
    ...failures.flatMap(({ reason, message }) => (reason === 'forbidden' || reason === 'not-captured' ? [] : message)),
  ];
  const someRow = (test: (change: Change, row: Row) => boolean) =>
    changes.some((change, index) => test(change, rows[index] as Row));
  const isOpen = errors.length > 0 || rows.some(({ failsRun }) => failsRun);
  return {
    status: someRow(failsForCertain) ? 'fail' : isOpen ? 'unknown' : 'pass',
    from: from.name,
    to: to.name,
    ...(context && { context }),
    ...(deployer ? { deployer } : someRow(needsDeployer) && { needsDeployer: true }),
    components: rows,
    unchanged,
    summary: summaryOf(rows, unchanged.length),
    kubernetes: version,
    withoutKubernetesRange: unlessEmpty(checked?.withoutRange),
    withoutRelease: unlessEmpty(from.withoutRelease),
    notCompared: unlessEmpty(
      all.flatMap(({ row: { component }, notCompared: reason }) => (reason ? [{ component, reason }] : [])),
    ),
    unusedAcceptIds: unlessEmpty([...new Set(accept)].filter((id) => !rows.some(({ acceptId }) => acceptId === id))),
    atRisk: scanned.errors.length > 0 ? { scanned: false, reason: scanned.errors.join() } : atRisk,
    notes: [...(from.notes ?? []), ...(to.notes ?? []), ...(checked ? [] : uncheckedRangeNotes(changes, records))],
    errors: [...new Set(errors)],
  };
}
