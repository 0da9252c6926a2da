import { isDeepStrictEqual } from 'node:util';
import { describeOrigin, type Install } from '@aicr/inventory';
import { type Catalog, hydrateRecipe, inFieldOrder } from '@aicr/resolver';
import {
  type ComponentRef,
  conditionValues,
  hasContract,
  hasUpstream,
  type RegistryEntry,
  sameVersion,
  withScheme,
} from '@aicr/schema';
import { contractOf, type Surroundings } from './contract.ts';

export interface Context {
  catalog: Catalog;
  withValues: boolean;
  /** The component as the catalog resolves it for the cluster's criteria, if it does. */
  resolved?: ComponentRef;
  surroundings: Surroundings;
  notes: string[];
}

function valuesOf(
  name: string,
  { values, hasValuesFiles, releases }: Install,
  { catalog, withValues, notes }: Context,
): Partial<ComponentRef> {
  const isPatched = releases?.[0]?.hasPostRenderers;
  if (isPatched)
    notes.push(
      `Flux patches ${name} with postRenderers, which a bundle would drop; set the same in its values, and delete valuesOmitted`,
    );
  const hasAll = values !== undefined && !hasValuesFiles;
  const isWhole = hasAll && !isPatched;
  if (!withValues) {
    // These booleans tell a contract which parts were turned off. They cannot be secrets.
    const switches = conditionValues(catalog.registry.get(name) ?? {}, values ?? {});
    return { values: switches, valuesOmitted: isWhole && isDeepStrictEqual(values, switches) ? undefined : true };
  }
  if (!hasAll)
    notes.push(`not all values of ${name} are in the cluster; add the others to its values, and delete valuesOmitted`);
  return { values: values ?? {}, valuesOmitted: isWhole ? undefined : true };
}

/** Flux adds a digest or a generation to a chart's version, and drops its `v`. No repository has the result. */
function publishedVersion({ version, deployer }: Install, pin = ''): string {
  if (deployer !== 'flux' || !version.includes('+')) return version;
  return version.replace(/\+.*/, '').replace(/^(?=\d)/, pin.startsWith('v') ? 'v' : '');
}

/** Helm does not record where a chart came from, so the registry's repository is assumed for the registry's chart. */
function chartOf(
  name: string,
  install: Install,
  entry: RegistryEntry | undefined,
  { notes, resolved }: Context,
): Partial<ComponentRef> {
  const { source: recorded, chart = entry?.helm?.defaultChart ?? name, releases: [release] = [] } = install;
  const version = publishedVersion(install, entry?.helm?.defaultVersion);
  const identity = { type: 'Helm' as const, chart, version: version || undefined };
  // A chart that wraps another often has the same name.
  if (release?.chart && (release.chart !== chart || release.dependencies?.some(({ name }) => name === chart))) {
    notes.push(
      `${name} is a subchart of another chart, ${release.chart}, which a bundle would replace, so the recipe gives it no source`,
    );
    return identity;
  }
  const assumed =
    chart === (entry?.helm?.defaultChart || name) ? resolved?.source || entry?.helm?.defaultRepository : undefined;
  const source = recorded ? withScheme(recorded) : assumed;
  if (!source)
    notes.push(`could not tell the repository of ${name}'s chart, ${chart}; set its source before you bundle`);
  return { ...identity, source };
}

/** The catalog has the manifests of one version only. */
function manifestsOf(name: string, { version }: Install, { resolved, notes }: Context): Partial<ComponentRef> {
  const { manifestVersion = version, preManifestFiles, manifestFiles, nodeTunings } = resolved ?? {};
  const identity = { type: 'Helm' as const, source: '', manifestVersion: version || undefined, nodeTunings };
  if (manifestFiles && sameVersion(manifestVersion, version)) return { ...identity, preManifestFiles, manifestFiles };
  notes.push(
    `the catalog does not have the manifests of ${name} ${version} for these criteria; set its manifestFiles before you bundle`,
  );
  return identity;
}

/** The recipe's entry for an installed release. */
export function componentOf(name: string, install: Install, context: Context): ComponentRef {
  const { catalog, resolved, surroundings, notes } = context;
  const { releaseName, releases: [release, ...injected] = [] } = install;
  const entry = catalog.registry.get(name);
  const isManifests = entry !== undefined && !hasUpstream(entry);
  const ref = inFieldOrder({
    name,
    releaseName: releaseName === name ? undefined : releaseName,
    namespace: surroundings.namespace,
    ...(isManifests ? manifestsOf(name, install, context) : chartOf(name, install, entry, context)),
    dependencyRefs: resolved?.dependencyRefs,
    ...valuesOf(name, install, context),
  });
  if (injected.length > 0) {
    notes.push(
      `the recipe leaves out ${injected.map(({ origin }) => describeOrigin(origin)).join(' and ')}, which a bundle added to ${name}`,
    );
  }
  if (!release?.objects) {
    notes.push(`could not tell which workloads ${name} has, so its contract is the registry's`);
    return hydrateRecipe({ componentRefs: [ref] }, catalog).componentRefs[0] as ComponentRef;
  }
  const contract = contractOf(release.objects, entry, surroundings);
  if (!hasContract(contract) && !contract.expectedResources)
    notes.push(`${name} installs no workload or CRD, so aicr validate has nothing to check for it`);
  return inFieldOrder({ ...ref, ...contract });
}
