import {
  API_VERSION,
  type ComponentRef,
  CRITERIA,
  type Criteria,
  catalogValues,
  defaultNamespace,
  deploymentOrder,
  didYouMean,
  type FieldError,
  InputError,
  isEnabled,
  manifestPathsOf,
  type Recipe,
  recipeApiVersion,
} from '@aicr/schema';
import type { Catalog } from '../catalog/catalog.ts';
import { isOwnFile, locateInParts, missingFiles, type Part } from '../catalog/parts.ts';
import { dataFilesOf } from '../provenance/data-files.ts';
import { digestOf } from '../provenance/digest.ts';
import { inFieldOrder, withDefaults } from './hydrate.ts';
import { mergeSpecs } from './merge.ts';
import { followPlacement } from './placement.ts';
import { profileConflicts, withProfile } from './profile.ts';
import { selectParts } from './select.ts';

export interface ResolveOptions {
  /** The version of the tool, to stamp on the recipe. */
  version?: string;
  /** `name=value`, as `--profile` takes it. */
  profile?: string;
}

function referenceErrors(ref: ComponentRef, inRecipe: ReadonlySet<string>, { registry }: Catalog): FieldError[] {
  const errors = (ref.dependencyRefs ?? []).flatMap((name, index): FieldError[] =>
    inRecipe.has(name)
      ? []
      : [{ path: ['dependencyRefs', index], message: `${ref.name} depends on ${name}, which is not in the recipe` }],
  );
  if (!registry.has(ref.name) && !ref.source && !ref.path && !ref.manifestFiles?.length) {
    errors.push({
      path: ['name'],
      message: `"${ref.name}" is not in the registry${didYouMean(ref.name, registry.keys())}`,
    });
  }
  return errors;
}

/** Go AICR writes the quota itself for such a component. Without one, GKE admits none of its pods. */
function quotaErrors(ref: ComponentRef, { service }: Criteria, { registry, files }: Catalog): FieldError[] {
  if (service !== 'gke' || !registry.get(ref.name)?.gkeCriticalPriority) return [];
  if (!isEnabled(ref) || ref.namespace === 'kube-system') return [];
  const manifests = manifestPathsOf(ref);
  if (manifests.some((path) => /^kind: *["']?ResourceQuota/m.test(files.source(path).text))) return [];
  const message = `aicr does not generate the ResourceQuota that ${ref.name} needs on GKE; add components/gpu-operator/manifests/critical-pods-quota.yaml, or one of your own, to its preManifestFiles`;
  return [{ path: ['gkeCriticalPriority'], message }];
}

function refuseBrokenReferences(catalog: Catalog, parts: readonly Part[], refs: readonly ComponentRef[]): void {
  const names = new Set(refs.map(({ name }) => name));
  const problems = parts.flatMap((part) => missingFiles(catalog, part));
  for (const ref of refs) {
    for (const error of referenceErrors(ref, names, catalog))
      problems.push(locateInParts(catalog, parts, ref.name, error));
  }
  const { stuck } = deploymentOrder(refs);
  if (stuck[0]) {
    const message = `dependencies form a cycle, so these cannot be ordered: ${stuck.join(', ')}`;
    problems.push(locateInParts(catalog, parts, stuck[0], { path: ['dependencyRefs'], message }));
  }
  if (problems.length > 0) throw new InputError(problems);
}

function withPinnedValues(ref: ComponentRef, { files }: Catalog): ComponentRef {
  const { valuesFile, overrides } = ref;
  const values = catalogValues(ref, files);
  const valuesOrigin = {
    ...(valuesFile && { valuesFile }),
    ...(overrides && { overrides: structuredClone(overrides) }),
    digest: digestOf(values),
  };
  return inFieldOrder({ ...ref, values, valuesOrigin });
}

/** A component with the namespace and release name that it had where its `readiness` was written. */
function contractWrittenFor(ref: ComponentRef, catalog: Catalog, parts: readonly Part[]): ComponentRef {
  const mentions = parts.flatMap(({ path, document }) =>
    (document.spec.componentRefs ?? []).filter(({ name }) => name === ref.name).map((mention) => ({ mention, path })),
  );
  const author = mentions.findLastIndex(({ mention }) => mention.readiness);
  const earlier: Partial<ComponentRef> = Object.assign(
    {},
    ...mentions.slice(0, author + 1).map(({ mention }) => mention),
  );
  // Where the registry names no namespace, the first that an overlay gives is the component's home.
  const home =
    defaultNamespace(catalog.registry.get(ref.name) ?? { name: ref.name }) ??
    mentions.find(({ mention }) => mention.namespace)?.mention.namespace;
  // A contract in the user's own overlay stays in the namespace that it names.
  const isOwn = author >= 0 && isOwnFile(catalog, mentions[author]?.path ?? '');
  return { ...ref, namespace: isOwn ? ref.namespace : (earlier.namespace ?? home), releaseName: earlier.releaseName };
}

/** Sets what follows from a recipe's components: its `apiVersion`, its order and the user's files that it depends on. */
export function completeRecipe(recipe: Recipe, catalog: Catalog): Recipe {
  const { dataFiles: _, ...metadata } = recipe.metadata ?? {};
  return {
    ...recipe,
    apiVersion: recipeApiVersion(recipe),
    // An empty list still says that there is a folder, which may gain a record later.
    metadata: { ...metadata, ...(catalog.data !== undefined && { dataFiles: dataFilesOf(recipe, catalog) }) },
    deploymentOrder: deploymentOrder(recipe.componentRefs).order,
  };
}

export const allCriteria = (query: Criteria): Criteria =>
  Object.fromEntries(CRITERIA.map((name) => [name, query[name] || 'any']));

/** The recipe for a query. It carries its contracts and its values, so a later catalog does not change it. */
export function resolveRecipe(catalog: Catalog, query: Criteria, { version, profile }: ResolveOptions = {}): Recipe {
  const { parts, selectedProfile } = withProfile(catalog, selectParts(catalog, query), profile);
  const { constraints, componentRefs, validation } = mergeSpecs(parts.map(({ document }) => document.spec));
  if (componentRefs.length === 0) throw new InputError('no overlay that matches these criteria has a component');
  refuseBrokenReferences(catalog, parts, componentRefs);

  const components = componentRefs.map((ref) => withPinnedValues(withDefaults(ref, catalog), catalog));
  const problems = profileConflicts(catalog, { parts, selectedProfile });
  for (const ref of components) {
    for (const error of quotaErrors(ref, query, catalog)) problems.push(catalog.locateInRegistry(ref.name, error));
  }
  if (problems.length > 0) throw new InputError(problems);

  const overlays = parts.filter(({ document, at }) => document.kind === 'RecipeMetadata' && !at);
  const recipe: Recipe = {
    apiVersion: API_VERSION,
    kind: 'RecipeResult',
    metadata: {
      ...(version && { version }),
      appliedOverlays: overlays.map(({ document }) => document.metadata.name),
      ...(selectedProfile && { selectedProfile }),
    },
    criteria: allCriteria(query),
    ...(constraints.length > 0 && { constraints }),
    componentRefs: components,
    deploymentOrder: [],
    ...(Object.keys(validation).length > 0 && { validation }),
  };
  return completeRecipe(
    followPlacement(recipe, catalog, (ref) => contractWrittenFor(ref, catalog, parts)),
    catalog,
  );
}
