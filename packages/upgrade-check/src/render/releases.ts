import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ClusterError } from '@aicr/cluster';
import { helmNameOf, type Install, injectedNames, MANIFESTS, type Release } from '@aicr/inventory';
import { parsePath, valueAt } from '@aicr/kube';
import { type Artifact, INJECTED_ROLES, type InjectedRole, withoutCredentials, withScheme } from '@aicr/schema';
import type { Side } from '../check.ts';
import { placementsOf } from '../sides/bundle-files.ts';
import type { RenderOptions } from './components.ts';
import type { ReleaseMove, SideRelease } from './move.ts';

/** A bundle's files may have been edited, or written from another catalog, so they count and not its recipe. */
function asBundled(release: SideRelease, bundle: NonNullable<Artifact['bundle']>, install?: Install): SideRelease {
  const { component, name, chart } = release;
  const values = install?.values;
  if (chart.kind === 'upstream') {
    const integers = release.integers?.filter(
      (each) => valueAt(values ?? release.values, ...parsePath(each.name)) === each.value,
    );
    const { version = chart.version, namespace = release.namespace, releaseName = name } = install ?? {};
    // Only the recipe's address has its credentials.
    const edited = install?.source !== withoutCredentials(chart.repository) && install?.source;
    return {
      ...release,
      name: releaseName,
      namespace,
      chart: { ...chart, name: install?.chart ?? chart.name, version, repository: edited || chart.repository },
      values: values ?? release.values,
      integers,
    };
  }
  const path = join(bundle.folder, placementsOf(bundle).find((placement) => placement.name === name)?.path ?? name);
  if (!existsSync(join(path, 'Chart.yaml'))) return release;
  return { ...release, chart: { kind: 'folder', path }, values: values ? { [component]: values } : release.values };
}

/** What a recipe or a bundle installs. `undefined` for a side that comes from a cluster. */
export function plannedReleases({ recipe, artifact, stack, context }: Side, releasesOf: RenderOptions['releasesOf']) {
  if (!recipe || context !== undefined) return undefined;
  const { bundle } = artifact ?? {};
  return releasesOf({ recipe, bundle }).map((release) =>
    bundle ? asBundled(release, bundle, stack.get(release.component)) : release,
  );
}

const refusal = (component: string, why: string) =>
  new ClusterError('not-captured', `cannot compare the objects of ${component}: ${why}`);

const upstream = (repository: string, name: string, version: string): SideRelease['chart'] => ({
  ...{ kind: 'upstream', name, version },
  repository: withScheme(repository),
});

/** An Application keeps no manifest, so its chart is rendered from where it says. */
function chartOf({
  contents,
  repository,
  chart,
  chartVersion,
  hasValuesFiles,
}: Release): SideRelease['chart'] | undefined {
  if (contents?.manifest !== undefined) return { kind: 'stored', manifest: contents.manifest };
  if (!repository || !chart || !chartVersion || !contents?.values || hasValuesFiles) return undefined;
  return upstream(repository, chart, chartVersion);
}

function installedReleases(component: string, install: Install | undefined): SideRelease[] {
  if (!install) return [];
  const roleOf = (name: string): InjectedRole | undefined =>
    INJECTED_ROLES.find((role) => injectedNames(component, [role]).includes(name));
  return (install.releases ?? []).map((release, index) => {
    const [name, chart] = [helmNameOf(release), chartOf(release)];
    if (!chart)
      throw refusal(
        component,
        release.problem?.message ??
          `the cluster holds neither the manifest of ${name} nor all that it takes to render it; compare with the deployed bundle instead`,
      );
    const { namespace = '', contents } = release;
    return {
      component,
      role: index > 0 ? roleOf(name) : undefined,
      name,
      namespace,
      values: contents?.values ?? {},
      chart,
    };
  });
}

/** With no target, a component keeps its release and its values, and takes the catalog's version of its chart. */
function movedRelease(
  component: string,
  { releaseName = component, namespace = '', values = {}, source, chart, version }: Install,
): SideRelease {
  if (!source || !chart || chart === MANIFESTS)
    throw refusal(component, 'the catalog names no chart for it, so it needs a recipe or a bundle as the target');
  return { component, name: releaseName, namespace, values, chart: upstream(source, chart, version) };
}

/**
 * A component's releases on both sides, paired by role.
 * `outgoing` is the component that it replaces. Throws a ClusterError if the cluster does not show one.
 */
export function movesOf(
  component: string,
  sides: { from: Side; to: Side },
  planned: { from?: readonly SideRelease[]; to?: readonly SideRelease[] },
  outgoing = component,
): ReleaseMove[] {
  const before =
    planned.from?.filter((release) => release.component === outgoing) ??
    installedReleases(outgoing, sides.from.stack.get(outgoing));
  if (!planned.to) {
    const target = sides.to.stack.get(component);
    return target ? [{ component, from: before[0], to: movedRelease(component, target) }] : [];
  }
  const after = planned.to.filter((release) => release.component === component);
  return [
    ...after.map((to) => ({ component, from: before.find(({ role }) => role === to.role), to })),
    ...before.filter(({ role }) => !after.some((to) => to.role === role)).map((from) => ({ component, from })),
  ];
}
