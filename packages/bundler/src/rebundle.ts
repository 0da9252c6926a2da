import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { valueAt } from '@aicr/kube';
import {
  type Artifact,
  type CatalogView,
  DEPLOYERS,
  type Deployer,
  deployerOf,
  diffValues,
  effectiveValues,
  formatPath,
  InputError,
  isManifestOnly,
  isMap,
  mergeValues,
  optionName,
  parseValues,
  type Recipe,
  readSource,
  summarise,
  type Values,
} from '@aicr/schema';
import { type Bundle, type BundleOptions, buildBundle } from './bundle.ts';
import { usedGitOptions } from './deployers/git.ts';
import { type PlanOptions, planRecipe } from './plan.ts';
import { CLUSTER_VALUES_FILE, type Release } from './release.ts';
import { type Scheduling, withScheduling } from './values/scheduling.ts';
import type { Setting } from './values/set.ts';

// A bundle as the input: what its flags were, from recipe.yaml and bundle-info.yaml.

type Stored = Pick<Artifact, 'recipe' | 'bundle'>;

const defined = <T extends object>(fields: T = {} as T) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Partial<T>;

function valuesIn(...path: string[]): Values | undefined {
  return existsSync(join(...path)) ? parseValues(readSource(join(...path))) : undefined;
}

/** aicr 0.1.0 did not record --set, so these are the values in its bundle that its recipe does not explain. */
function unrecordedSettings({ recipe, bundle }: Stored, catalog: CatalogView): Setting[] {
  const { build, metadata, layout } = bundle?.info ?? {};
  if (!bundle || metadata?.version !== '0.1.0' || build?.settings?.setPaths) return [];
  return recipe.componentRefs.flatMap((ref) => {
    const { path = ref.name } = layout?.releases?.find(({ name }) => name === ref.name) ?? {};
    const file = valuesIn(bundle.folder, path, 'values.yaml');
    const stored = isManifestOnly(ref) || ref.type === 'Kustomize' ? valueAt(file, ref.name) : file;
    const values = stored ?? valueAt(valuesIn(bundle.folder, path, 'helmrelease.yaml'), 'spec', 'values');
    const scheduling = build?.settings?.nodeScheduling ?? {};
    const expected = withScheduling(effectiveValues(ref, catalog.files), catalog.registry.get(ref.name), scheduling);
    const differences = diffValues(expected, isMap(values) ? values : {}).filter(({ change }) => change !== 'removed');
    return differences.map(({ path, to: value }) => ({
      label: `${ref.name}:${formatPath(path)}`,
      component: ref.name,
      path,
      value,
    }));
  });
}

/** The recipe and the options that made a bundle, under those that are given now. A recipe file has no options. */
function withEarlierOptions<O extends Partial<PlanOptions>>(artifact: Stored, catalog: CatalogView, given: O) {
  const settings = artifact.bundle?.info?.build.settings ?? {};
  const { nodeScheduling, setPaths, upstreamSources, chartMirror, imageRegistry, imagePullSecrets } = settings;
  const recovered = unrecordedSettings(artifact, catalog);
  const pool = (name: keyof Scheduling) => ({ ...nodeScheduling?.[name], ...defined(given.scheduling?.[name]) });
  const componentRefs = artifact.recipe.componentRefs.map((ref) => {
    const source = ref.source === chartMirror ? valueAt(upstreamSources, ref.name) : undefined;
    return typeof source === 'string' ? { ...ref, source } : ref;
  });
  const recipe: Recipe = { ...artifact.recipe, componentRefs };
  const options = {
    chartMirror,
    imageRegistry,
    imagePullSecrets,
    ...defined(given),
    scheduling: { system: pool('system'), accelerated: pool('accelerated') },
    settings: [...recovered, ...(given.settings ?? [])],
    keptPaths: setPaths,
  };
  return { recipe, options, recovered };
}

function earlierDeployer(artifact: Artifact): Deployer {
  const name = deployerOf(artifact) ?? 'helm';
  const deployer = DEPLOYERS.find((known) => known === name);
  if (deployer) return deployer;
  throw new InputError(
    `the bundle is for ${name}, which aicr does not write; choose a deployer with ${optionName('deployer')}`,
  );
}

/** Like `buildBundle`. If the artifact is a bundle, each option that is not given stays as it was. */
export function bundleArtifact(
  artifact: Artifact,
  catalog: CatalogView,
  given: Partial<BundleOptions> & Pick<BundleOptions, 'version'>,
): Bundle {
  const { recipe, options, recovered } = withEarlierOptions(artifact, catalog, given);
  const { version, deployer = earlierDeployer(artifact) } = given;
  const { repoURL: repo, repoPath, targetRevision, appName } = artifact.bundle?.info?.build.settings ?? {};
  const git = usedGitOptions({ repo, repoPath, targetRevision, appName }, deployer);
  const bundle = buildBundle(recipe, catalog, { ...git, ...options, deployer, version });
  if (recovered.length > 0) {
    const labels = summarise(recovered.map(({ label }) => label));
    bundle.notes.push(`kept the values in which the earlier bundle differs from its recipe: ${labels}`);
  }
  return bundle;
}

/** A bundle's cluster-values.yaml files are for one cluster, so they stay in its folder when another is written. */
export function uncopiedValuesNotes({ bundle }: Stored, output: string): string[] {
  if (!bundle || (existsSync(output) && realpathSync(output) === realpathSync(bundle.folder))) return [];
  const edited = (bundle.info?.layout?.releases ?? [])
    .flatMap(({ path }) => (path ? join(bundle.folder, path, CLUSTER_VALUES_FILE) : []))
    .filter((file) => Object.keys(valuesIn(file) ?? {}).length > 0);
  return edited.map((file) => `${file} has values for one cluster, which were not copied to ${output}`);
}

/** The releases that a recipe or a bundle installs, with the values of a bundle's cluster-values.yaml files. */
export function releasesOf(artifact: Stored, catalog: CatalogView, given: Partial<PlanOptions> = {}): Release[] {
  const { recipe, options } = withEarlierOptions(artifact, catalog, given);
  const { folder = '', info } = artifact.bundle ?? {};
  const version = given.version ?? info?.metadata?.version?.replace(/^v/, '') ?? '0.0.0';
  const { releases } = planRecipe(recipe, catalog, { ...options, version });
  for (const release of releases) {
    const { path } =
      info?.layout?.releases?.find(({ name, namespace }) => name === release.name && namespace === release.namespace) ??
      {};
    const own = path && valuesIn(folder, path, CLUSTER_VALUES_FILE);
    if (!own) continue;
    release.values = mergeValues(release.values, own);
    release.integers = release.integers.filter(({ path, value }) => valueAt(release.values, ...path) === value);
  }
  return releases;
}
