import { type FieldPath, parsePath, valueAt } from '@aicr/kube';
import {
  type CatalogView,
  type ComponentRef,
  effectiveValues,
  hookPath,
  type InjectedRole,
  InputError,
  injectedReleaseName,
  installNamespace,
  isManifestOnly,
  loadUpgrades,
  omitsSource,
  pinnedVersion,
  type RegistryEntry,
  recordsCovering,
  releaseNameOf,
  type Upgrades,
  type Values,
} from '@aicr/schema';
import { generateChart, type Manifest } from './charts/generate.ts';
import { buildKustomization } from './charts/kustomize.ts';
import { upstreamChart } from './charts/upstream.ts';
import { type Mirror, withMirror } from './mirror/redirect.ts';
import type { Release } from './release.ts';
import type { ComponentSelection } from './select.ts';
import { checkRequiredValues, refuseUnsafeValues } from './values/checks.ts';
import { largeIntegers } from './values/integers.ts';
import { type ComponentValues, componentValues } from './values/merge.ts';
import type { Scheduling } from './values/scheduling.ts';
import { withErrorPrefix } from './values/set.ts';

export interface ComponentOptions extends Mirror {
  /** The version of aicr, which generated charts take as their own. */
  version: string;
  scheduling?: Scheduling;
  /** By component, where the recipe has the values of an earlier bundle's settings. */
  keptPaths?: Record<string, readonly FieldPath[]>;
}

export interface PlannedComponent {
  /** As the bundle's recipe has it. */
  ref: ComponentRef;
  /** The chart repository that a mirror replaced. */
  upstreamSource?: string;
  setPaths: FieldPath[];
  upgrades?: Upgrades;
  /** In the order that they install. */
  releases: Release[];
}

function checkedValues(
  ref: ComponentRef,
  selection: ComponentSelection,
  catalog: CatalogView,
  options: ComponentOptions,
): ComponentValues {
  const { name } = ref;
  const result = componentValues(ref, catalog, options.scheduling ?? {}, {
    files: (selection.valuesFiles.get(name) ?? []).map(({ values }) => values),
    settings: selection.settings.get(name) ?? [],
    keptPaths: (valueAt(options.keptPaths, name) ?? []) as FieldPath[],
  });
  refuseUnsafeValues(selection.recipe, result.ref, effectiveValues(ref, catalog.files), result.values);
  checkRequiredValues(result.values, catalog.registry.get(name));
  return result;
}

function ignoredFields(entry: RegistryEntry | undefined, values: Values): Release['ignoredFields'] {
  const isSet = (path: string) =>
    withErrorPrefix(`ignoreDifferences of ${entry?.name}`, () => valueAt(values, ...parsePath(path)));
  return (entry?.ignoreDifferences ?? []).flatMap(({ unlessSet, ...fields }) =>
    unlessSet && isSet(unlessSet) ? [] : fields,
  );
}

/** A component's releases: its own, and those for its manifests and migrations. */
export function planComponent(
  given: ComponentRef,
  selection: ComponentSelection,
  catalog: CatalogView,
  options: ComponentOptions,
): PlannedComponent {
  const { name: component, preManifestFiles = [], manifestFiles = [] } = given;
  if ('patches' in given && [given.patches].flat().some(Boolean)) {
    throw new InputError(
      `${component} has patches, which aicr does not apply; put them in its values or kustomization`,
    );
  }
  const entry = catalog.registry.get(component);
  const namespace = installNamespace(given, entry);
  const upgrades = loadUpgrades(catalog, component);
  const version = pinnedVersion(given) || 'unpinned';
  const { values, setPaths, ...stated } = checkedValues(given, selection, catalog, options);
  const isUpstream = given.type !== 'Kustomize' && !isManifestOnly(given);
  const upstreamSource = isUpstream && options.chartMirror ? given.source : undefined;
  const ref = upstreamSource ? { ...stated.ref, source: options.chartMirror } : stated.ref;
  const componentReleases: string[] = [];

  function common(role?: InjectedRole) {
    const id = role ? injectedReleaseName(component, role) : component;
    const name = role ? id : releaseNameOf(ref);
    componentReleases.push(name);
    return { id, name, role, component, componentReleases, namespace, version, createsNamespace: true, needs: [] };
  }

  const read = (paths: readonly string[]): Manifest[] =>
    [...new Set(paths)].map((path) => ({ path, text: catalog.files.source(path).text, templated: true }));

  const hooks = (phase: string) =>
    recordsCovering(upgrades, version).flatMap(({ transition }) =>
      (transition.hooks ?? []).filter((hook) => hook.phase === phase).map((hook) => hookPath(component, hook)),
    );

  function generated(manifests: readonly Manifest[], role?: InjectedRole): Release {
    // Go AICR's manifests look for the values under the component's name.
    const release = { ...common(role), values: { [component]: values } };
    const chart = generateChart(release, manifests, options.version, options);
    return {
      ...release,
      chart,
      integers: largeIntegers(
        release.values,
        setPaths.map((path) => [component, ...path]),
      ),
      installsCrds: chart.hasCrds,
      upgradesCrds: [...chart.files.keys()].some((path) => path.startsWith('crds/')),
      cededCrds: [],
      ignoredFields: role ? [] : ignoredFields(entry, values),
    };
  }

  function upstream(): Release {
    const { ownsCRDs = false, installsCRDs = true, sharedCRDs = [], crdUpgradeValue } = entry ?? {};
    const isBundled = (name: string) => selection.components.some((other) => other.name === name);
    const chart = upstreamChart(given);
    return {
      ...common(),
      chart: { ...chart, repository: options.chartMirror ?? chart.repository },
      values: withMirror(values, ref, entry, options),
      integers: largeIntegers(values, setPaths),
      installsCrds: installsCRDs || ownsCRDs,
      upgradesCrds: ownsCRDs,
      crdUpgradeValue,
      cededCrds: sharedCRDs.flatMap(({ owner, crds }) => (isBundled(owner) ? crds : [])),
      ignoredFields: ignoredFields(entry, values),
    };
  }

  function own(): Release {
    if (isUpstream) return upstream();
    if (ref.type === 'Kustomize') return generated([buildKustomization(ref)]);
    if (omitsSource(ref, entry)) {
      throw new InputError(
        `${component} has no source in the recipe; give it one, or write the recipe with aicr recipe`,
      );
    }
    if (manifestFiles.length > 0) return generated(read(manifestFiles));
    throw new InputError(`${component} has neither a source nor manifestFiles, so there is nothing to install`);
  }

  const injected = (role: InjectedRole, paths: readonly string[]) =>
    paths.length > 0 ? [generated(read(paths), role)] : [];
  const releases = [
    ...injected('pre', preManifestFiles),
    ...injected('premigrate', hooks('pre-upgrade')),
    own(),
    ...injected('postmigrate', hooks('post-upgrade')),
    ...injected('post', isManifestOnly(ref) ? [] : manifestFiles),
  ];
  return { ref, upstreamSource, setPaths, upgrades, releases };
}
