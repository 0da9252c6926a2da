import {
  API_VERSION,
  BUNDLE_INFO_FILE,
  type BundleInfo,
  type CatalogView,
  type Deployer,
  type Recipe,
  toYaml,
} from '@aicr/schema';
import { renderArgocd } from './deployers/argocd.ts';
import { renderArgocdHelm } from './deployers/argocd-helm.ts';
import { renderFlux } from './deployers/flux.ts';
import { type GitOptions, gitLocation, unusedGitNotes } from './deployers/git.ts';
import { renderHelm } from './deployers/helm.ts';
import { renderHelmfile } from './deployers/helmfile.ts';
import type { Renderer, Rendering } from './deployers/renderer.ts';
import { sha256 } from './digest.ts';
import { readme } from './notes/readme.ts';
import { upgradingGuide } from './notes/upgrading.ts';
import { CHECKSUMS_FILE, formatChecksums } from './output/checksums.ts';
import { type PlanOptions, planReleases } from './plan.ts';
import type { Files, Release } from './release.ts';
import { selectComponents } from './select.ts';
import type { Setting } from './values/set.ts';

const RENDERERS: Record<Deployer, Renderer> = {
  helm: renderHelm,
  helmfile: renderHelmfile,
  argocd: renderArgocd,
  'argocd-helm': renderArgocdHelm,
  flux: renderFlux,
};

export interface BundleOptions extends PlanOptions, GitOptions {
  deployer: Deployer;
  settings?: readonly Setting[];
}

export interface Bundle {
  files: Files;
  /** In the order that they install. */
  releases: Release[];
  /** The components that UPGRADING.md has steps for. */
  withUpgradeSteps: string[];
  /** What the user should know about it. */
  notes: string[];
}

function bundleInfo(recipe: Recipe, recipeText: string, rendering: Rendering, options: BundleOptions): BundleInfo {
  const { version, deployer, repo, repoPath, targetRevision, appName, scheduling = {} } = options;
  const pools = Object.entries(scheduling).filter(([, pool]) => pool.selector || pool.tolerations);
  const nodeScheduling = pools.length > 0 ? Object.fromEntries(pools) : undefined;
  const releases = rendering.placements.map(({ release: { name, component, namespace }, folder, manifest }) => ({
    name,
    component,
    namespace,
    path: folder,
    manifest: manifest && `${folder}/${manifest}`,
  }));
  return {
    apiVersion: API_VERSION,
    kind: 'BundleInfo',
    metadata: { version },
    build: {
      deployer,
      recipe: { path: 'recipe.yaml', digest: `sha256:${sha256(recipeText)}`, version: recipe.metadata?.version },
      settings: { checksums: true, repoURL: repo, repoPath, targetRevision, appName, nodeScheduling },
    },
    layout: { entrypoint: rendering.entrypoint, releases },
  };
}

/** The files of a bundle. The same input gives the same bytes. Only a Kustomize component runs another program. */
export function buildBundle(recipe: Recipe, catalog: CatalogView, options: BundleOptions): Bundle {
  const selection = selectComponents(recipe, catalog, options.settings ?? []);
  const components = planReleases(selection, catalog, options);
  const releases = components.flatMap((component) => component.releases);
  const rendering = RENDERERS[options.deployer](releases, gitLocation(options), options.version);
  const guide = upgradingGuide(components, options.deployer);
  const recipeText = toYaml(selection.recipe);

  const files: Files = new Map(rendering.files);
  for (const { folder, files: own } of rendering.placements) {
    for (const [path, text] of own) files.set(`${folder}/${path}`, text);
  }
  if (guide.components.length > 0) files.set('UPGRADING.md', guide.text);
  files
    .set('recipe.yaml', recipeText)
    .set(BUNDLE_INFO_FILE, toYaml(bundleInfo(recipe, recipeText, rendering, options)))
    .set('README.md', readme(options.deployer, rendering, guide.components))
    .set(CHECKSUMS_FILE, formatChecksums(files));
  return {
    files,
    releases,
    withUpgradeSteps: guide.components,
    notes: [...selection.notes, ...unusedGitNotes(options, options.deployer), ...(rendering.notes ?? [])],
  };
}
