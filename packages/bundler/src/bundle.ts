import { BUNDLE_INFO_FILE, type CatalogView, CHECKSUMS_FILE, type Deployer, type Recipe, toYaml } from '@aicr/schema';
import { bundleInfo } from './bundle-info.ts';
import { renderArgocd } from './deployers/argocd.ts';
import { renderArgocdHelm } from './deployers/argocd-helm.ts';
import { renderFlux } from './deployers/flux.ts';
import { type GitOptions, gitLocation, unusedGitNotes } from './deployers/git.ts';
import { renderHelm } from './deployers/helm.ts';
import { renderHelmfile } from './deployers/helmfile.ts';
import type { Renderer } from './deployers/renderer.ts';
import { readme } from './notes/readme.ts';
import { upgradingGuide } from './notes/upgrading.ts';
import { formatChecksums } from './output/checksums.ts';
import { type PlanOptions, planRecipe } from './plan.ts';
import type { Files, Release } from './release.ts';

const RENDERERS: Record<Deployer, Renderer> = {
  helm: renderHelm,
  helmfile: renderHelmfile,
  argocd: renderArgocd,
  'argocd-helm': renderArgocdHelm,
  flux: renderFlux,
};

export interface BundleOptions extends PlanOptions, GitOptions {
  deployer: Deployer;
}

export interface Bundle {
  deployer: Deployer;
  files: Files;
  /** In the order that they install. */
  releases: Release[];
  /** The components that UPGRADING.md has steps for. */
  withUpgradeSteps: string[];
  /** What the user should know about it. */
  notes: string[];
}

/** The files of a bundle. The same input gives the same bytes. Only a Kustomize component runs another program. */
export function buildBundle(recipe: Recipe, catalog: CatalogView, options: BundleOptions): Bundle {
  const plan = planRecipe(recipe, catalog, options);
  const { components, releases } = plan;
  const rendering = RENDERERS[options.deployer](releases, gitLocation(options), options.version);
  const guide = upgradingGuide(components, options.deployer, catalog, recipe.criteria?.service);
  const recipeText = toYaml(plan.recipe);

  const files: Files = new Map(rendering.files);
  for (const { folder, files: own } of rendering.placements) {
    for (const [path, text] of own) files.set(`${folder}/${path}`, text);
  }
  if (guide.components.length > 0) files.set('UPGRADING.md', guide.text);
  files
    .set('recipe.yaml', recipeText)
    .set(BUNDLE_INFO_FILE, toYaml(bundleInfo(recipe, recipeText, plan, rendering, options)))
    .set('README.md', readme(options.deployer, rendering, guide.components, recipe))
    .set(CHECKSUMS_FILE, formatChecksums(files));
  return {
    deployer: options.deployer,
    files,
    releases,
    withUpgradeSteps: guide.components,
    notes: [...plan.notes, ...unusedGitNotes(options, options.deployer), ...(rendering.notes ?? [])],
  };
}
