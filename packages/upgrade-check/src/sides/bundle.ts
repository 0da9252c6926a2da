import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type Install, injectedNames, MANIFESTS, type Manifests, wrappedManifests } from '@aicr/inventory';
import { textAt } from '@aicr/kube';
import {
  type Artifact,
  type CatalogView,
  type ComponentRef,
  chartName,
  deployerOf,
  enabledComponents,
  isFolder,
  mergeValues,
  readSource,
  releaseNameOf,
  withoutCredentials,
} from '@aicr/schema';
import { familyOf, type ReleaseReader, readerFor, rootOverrides } from './bundle-deployers.ts';
import { asValues, type Bundle, type Placement, placementsOf, valuesAt } from './bundle-files.ts';
import { installOf, recipeStack, type Stack } from './recipe.ts';

/** A recipe's stack as that deployer's bundle would install it. */
function deployedBy(deployer: string | undefined, stack: Stack): Stack {
  return new Map(
    [...stack].map(([name, install]) => [
      name,
      { ...install, deployer, application: deployer === 'argocd' ? name : undefined },
    ]),
  );
}

function readRelease(bundle: Bundle, placement: Placement, component: string, read: ReleaseReader): Partial<Install> {
  const file = valuesAt(bundle, placement.path, 'values.yaml');
  const { layers = [], ...names } = read(bundle, placement, file);
  const given = layers.filter((layer) => layer !== undefined);
  if (given.length === 0) return names;
  const values = [...given, valuesAt(bundle, placement.path, 'cluster-values.yaml') ?? {}].reduce(mergeValues);
  // A generated chart has the values under the component's name, and a wrapper under that of the chart it wraps.
  const chart = valuesAt(bundle, placement.path, 'Chart.yaml');
  return { ...names, values: chart ? asValues(values[textAt(chart, 'dependencies', 0, 'name') ?? component]) : values };
}

function manifestsIn({ folder }: Bundle, placements: readonly Placement[]): Manifests {
  const files = placements.flatMap(({ path }) =>
    ['crds', 'files', 'templates']
      .filter((part) => isFolder(join(folder, path, part)))
      .flatMap((part) => readdirSync(join(folder, path, part)).map((name) => posix.join(part, name)))
      .filter((name) => /\.ya?ml$/.test(name))
      .map((name) => [name, readSource(join(folder, path, name)).text] as const),
  );
  return wrappedManifests(files);
}

/** What a recipe or a bundle installs. A bundle's versions, repositories, values and manifests come from its own files, with any edits. */
export function artifactStack(
  artifact: Pick<Artifact, 'recipe' | 'bundle'>,
  catalog: CatalogView,
  recipeDeployer?: string,
): Stack {
  const { recipe, bundle } = artifact;
  if (!bundle) return deployedBy(familyOf(recipeDeployer), recipeStack(recipe, catalog));
  const stated = deployerOf(artifact);
  const deployer = familyOf(stated);
  const placements = placementsOf(bundle);
  const read = readerFor(bundle, stated);
  const overrides = stated === 'argocd-helm' ? rootOverrides(bundle) : {};

  const bundled = (ref: ComponentRef): Install => {
    const install = { ...installOf(ref, catalog.registry.get(ref.name)), deployer };
    const own = placements.find(
      ({ name, component = ref.name }) => component === ref.name && name === releaseNameOf(ref),
    );
    if (!own) return install;
    const names = injectedNames(ref.name, ['pre', 'post']);
    const generated = placements.filter(({ name }) => names.includes(name));
    if (install.chart === MANIFESTS || ref.type === 'Kustomize') generated.push(own);
    const {
      values,
      chart,
      version,
      source,
      namespace = install.namespace,
      ...identity
    } = readRelease(bundle, own, ref.name, read);
    return {
      ...install,
      ...identity,
      namespace,
      // A generated chart has a name and a version of its own, and so has a wrapper, which is a path.
      chart: chart && version && !generated.includes(own) ? chartName(chart) : install.chart,
      version: (!generated.includes(own) && version) || install.version,
      source: source && !generated.includes(own) ? withoutCredentials(source) : install.source,
      values: values && mergeValues(values, asValues(overrides[ref.name])),
      manifests: manifestsIn(bundle, generated),
    };
  };
  return new Map(enabledComponents(recipe).map((ref) => [ref.name, bundled(ref)]));
}
