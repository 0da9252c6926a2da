import { helmNameOf, type Install, type Release } from '@aicr/inventory';
import { type Catalog, type NotedRecipe, selectParts } from '@aicr/resolver';
import { type ComponentRef, type Criteria, InputError, optionName, plural, summarise } from '@aicr/schema';
import { addressOf, chooseReleases } from './choose.ts';
import { inferCriteria } from './criteria.ts';
import type { Installed } from './read.ts';
import { type RecipeOptions, recipeOfInstalls } from './recipe.ts';

export interface AdoptOptions extends RecipeOptions {
  /** These win over what the nodes show. */
  criteria?: Criteria;
  /** Releases to add although the catalog does not know them, as `name` or `namespace/name`. */
  include?: readonly string[];
}

const MAX_NAMED_RELEASES = 30;

/** A component name for a release that the catalog does not know. */
function freeName(release: Release, isTaken: (name: string) => boolean): string {
  const candidates = [helmNameOf(release), addressOf(release)].map((text) =>
    text.replace(/[./]/g, '-').slice(0, 63).replace(/-+$/, ''),
  );
  const name = candidates.find((candidate) => !isTaken(candidate));
  if (!name)
    throw new InputError(
      `${addressOf(release)} cannot be included, because ${candidates.join(' and ')} are other components`,
    );
  return name;
}

function plainInstall(release: Release): Install {
  const { chart, chartVersion = '', repository, namespace, deployer, contents, hasValuesFiles, problem } = release;
  const doubt = problem && { reason: 'release-not-deployed' as const, explanation: problem.message };
  const identity = { version: chartVersion, chart, source: repository, namespace, releaseName: helmNameOf(release) };
  return { ...identity, deployer, values: contents?.values, hasValuesFiles, releases: [release], doubt };
}

function describeUnrecognised(releases: readonly Release[]): string {
  const names = releases.map((release) => `${addressOf(release)} (${release.chart ?? 'no chart'})`);
  return `did not recognise ${plural(names.length, 'release')}: ${summarise(names, MAX_NAMED_RELEASES)}; to add one, pass ${optionName('include', 'RELEASE')}`;
}

/** What the user must do before a bundle of these components can be trusted. */
function bundleNotes(
  refs: readonly ComponentRef[],
  installs: ReadonlyMap<string, Install>,
  withValues: boolean,
): string[] {
  const notes: string[] = [];
  const assumed = refs.filter(({ name, source }) => source && !installs.get(name)?.source).map(({ name }) => name);
  if (assumed.length > 0)
    notes.push(`Helm does not record a chart's repository, so the catalog's is assumed for ${summarise(assumed)}`);
  for (const [deployer, title] of Object.entries({ flux: 'Flux', argocd: 'Argo CD' })) {
    const managed = refs.filter(({ name }) => installs.get(name)?.deployer === deployer).map(({ name }) => name);
    if (managed.length > 0)
      notes.push(
        `${title} manages ${summarise(managed)}, and would undo a bundle for Helm; before you deploy any bundle, run aicr upgrade-check --from cluster --to BUNDLE`,
      );
  }
  const omitted = refs.filter(({ valuesOmitted }) => valuesOmitted).map(({ name }) => name);
  if (omitted.length > 0 && !withValues)
    notes.push(
      `the values of ${summarise(omitted)} were not copied; before you bundle, run this again with ${optionName('withValues')}`,
    );
  return notes;
}

function unreadParts(name: string, { version, releases }: Install): string[] {
  return [
    ...(version ? [] : [`could not tell the version of ${name}, so the recipe has none for it`]),
    ...(releases?.[0]?.fluxForbidden
      ? [
          `could not tell where Flux takes ${name} from; it needs permission to list HelmReleases, HelmRepositories and OCIRepositories`,
        ]
      : []),
  ];
}

/** The recipe of what is installed. `errors` say what it lacks because that could not be read. */
export function adoptRecipe(
  installed: Installed,
  catalog: Catalog,
  options: AdoptOptions = {},
): NotedRecipe & { errors: string[] } {
  const { withValues = false, include = [] } = options;
  const { components: installs, included, unrecognised } = chooseReleases(installed.releases, catalog, include);
  for (const release of included) {
    installs.set(
      freeName(release, (name) => installs.has(name) || catalog.registry.has(name)),
      plainInstall(release),
    );
  }
  const unknown = unrecognised.length > 0 ? [describeUnrecognised(unrecognised)] : [];
  if (installs.size === 0) {
    const messages = [
      "found none of the catalog's components among the releases of Helm, Flux and Argo CD",
      ...unknown,
    ];
    throw new InputError(messages.map((message) => ({ message })));
  }

  const { criteria, notes: inferred, errors = [] } = inferCriteria(installed.nodes, catalog, options.criteria ?? {});
  // It throws if the criteria that were given are not in the catalog.
  selectParts(catalog, criteria);
  const hasNeighbours = (namespace: string, { releases }: Install) =>
    installed.releases.some((other) => other.namespace === namespace && !releases?.includes(other));
  const { recipe, notes } = recipeOfInstalls(installs, { criteria, hasNeighbours }, catalog, options);
  return {
    recipe,
    notes: [
      ...inferred,
      ...installed.notes,
      ...notes,
      ...bundleNotes(recipe.componentRefs, installs, withValues),
      ...unknown,
    ],
    errors: [...errors, ...[...installs].flatMap(([name, install]) => unreadParts(name, install))],
  };
}
