import { existsSync, readdirSync } from 'node:fs';
import { isAbsolute, join, posix } from 'node:path';
import {
  hasValuesFiles,
  type Install,
  injectedNames,
  inlineValues,
  MANIFESTS,
  type Manifests,
  storageOf,
  wrappedManifests,
} from '@aicr/inventory';
import { listAt, parsePath, textAt, valueAt } from '@aicr/kube';
import {
  type Artifact,
  BUNDLE_INFO_FILE,
  type CatalogView,
  type ComponentRef,
  chartName,
  deployerOf,
  enabledComponents,
  InputError,
  isFolder,
  isMap,
  mergeValues,
  parseChartYaml,
  parseValues,
  readSource,
  releaseNameOf,
  typedValue,
  updateAt,
  type Values,
  withoutCredentials,
} from '@aicr/schema';
import { installOf, recipeStack, type Stack } from './recipe.ts';

type Bundle = NonNullable<Artifact['bundle']>;

/** Where a release's files are, from the bundle's root. */
interface Placement {
  name: string;
  component?: string;
  path: string;
  manifest?: string;
}

/** Deployers that keep the same records in a cluster, so that one can take over from the other. */
const FAMILIES: Record<string, string> = { helmfile: 'helm', 'argocd-helm': 'argocd' };

const familyOf = (deployer?: string) => FAMILIES[deployer ?? ''] ?? deployer;

/** A recipe's stack as that deployer's bundle would install it. */
function deployedBy(deployer: string | undefined, stack: Stack): Stack {
  return new Map(
    [...stack].map(([name, install]) => [
      name,
      { ...install, deployer, application: deployer === 'argocd' ? name : undefined },
    ]),
  );
}

export function placementsOf({ folder, info }: Bundle): Placement[] {
  const listed = info?.layout?.releases?.map((release) => ({ ...release, path: release.path ?? release.name }));
  for (const path of listed?.flatMap(({ path, manifest = '' }) => [path, manifest]) ?? []) {
    if (isAbsolute(path) || path.split(/[\\/]/).includes('..')) {
      throw new InputError([{ file: join(folder, BUNDLE_INFO_FILE), message: `${path} leads outside the bundle` }]);
    }
  }
  // Go AICR's older bundles list nothing.
  return listed ?? readdirSync(folder).map((path) => ({ name: path.replace(/^\d{3}-/, ''), path }));
}

function sourceAt({ folder }: Bundle, ...path: string[]) {
  const file = join(folder, ...path);
  return existsSync(file) ? readSource(file) : undefined;
}

function valuesAt(bundle: Bundle, ...path: string[]): Values | undefined {
  const source = sourceAt(bundle, ...path);
  return source && parseValues(source);
}

function objectAt(bundle: Bundle, path: string, kind: string): Values | undefined {
  const source = sourceAt(bundle, path);
  return source && parseChartYaml(source).find((object) => object.kind === kind);
}

/** Argo CD and helmfile write an OCI repository with no scheme. */
export const withScheme = (repository: string) => (repository.includes('://') ? repository : `oci://${repository}`);

const asValues = (value: unknown) => (isMap(value) ? value : {});

/** What the deployer's own file says of a release. `layers` is unset if its values cannot be known from the bundle. */
type Declared = Partial<
  Pick<Install, 'chart' | 'version' | 'source' | 'namespace' | 'releaseName' | 'storageNamespace' | 'application'>
> & {
  layers?: (Values | undefined)[];
};

/** A bundle passes large numbers through a ConfigMap of its own. What any other reference gives is not known. */
function valuesFrom(references: readonly unknown[], configMap?: Values): Values | undefined {
  let values: Values = {};
  for (const reference of references) {
    const [name, targetPath] = [textAt(reference, 'name'), textAt(reference, 'targetPath')];
    const text = textAt(configMap, 'data', textAt(reference, 'valuesKey') ?? 'values.yaml');
    if (!name || name !== textAt(configMap, 'metadata', 'name') || text === undefined) return undefined;
    values = targetPath
      ? updateAt(values, parsePath(targetPath), () => typedValue(text))
      : mergeValues(values, parseValues({ name, text }));
  }
  return values;
}

/** The address of the HelmRepository of this name, if the bundle has it. */
function fluxRepository(bundle: Bundle, name?: string): string | undefined {
  const folder = join(bundle.folder, 'sources');
  const files = isFolder(folder) ? readdirSync(folder).filter((file) => /\.ya?ml$/.test(file)) : [];
  const repository = files
    .flatMap((file) => parseChartYaml(readSource(join(folder, file))))
    .find((object) => object.kind === 'HelmRepository' && textAt(object, 'metadata', 'name') === name);
  return textAt(repository, 'spec', 'url');
}

/** An OCI chart is named by its whole address. */
const ociRepository = (chart?: string) => /^(oci:\/\/.+)\/[^/]+$/.exec(chart ?? '')?.[1];

function declaredByFlux(
  bundle: Bundle,
  { path, manifest = `${path}/helmrelease.yaml` }: Placement,
  file?: Values,
): Declared {
  const helmRelease = objectAt(bundle, manifest, 'HelmRelease');
  if (!helmRelease) return { layers: [file] };
  const { name: releaseName, namespace: storageNamespace } = storageOf(helmRelease);
  const inline = asValues(valueAt(helmRelease, 'spec', 'values'));
  const referenced = valuesFrom(
    listAt(helmRelease, 'spec', 'valuesFrom'),
    objectAt(bundle, `${path}/integers.yaml`, 'ConfigMap'),
  );
  return {
    chart: textAt(helmRelease, 'spec', 'chart', 'spec', 'chart'),
    version: textAt(helmRelease, 'spec', 'chart', 'spec', 'version'),
    source: fluxRepository(bundle, textAt(helmRelease, 'spec', 'chart', 'spec', 'sourceRef', 'name')),
    namespace: textAt(helmRelease, 'spec', 'targetNamespace'),
    releaseName,
    storageNamespace,
    layers: referenced && [file, referenced, inline],
  };
}

function declaredByArgo(bundle: Bundle, { path }: Placement, file?: Values): Declared {
  const declaration = objectAt(bundle, `${path}/application.yaml`, 'Application');
  if (!declaration) return { layers: [file] };
  const application = textAt(declaration, 'metadata', 'name');
  const sources = [valueAt(declaration, 'spec', 'source'), ...listAt(declaration, 'spec', 'sources')];
  const source = sources.find((each) => valueAt(each, 'helm'));
  const helm = valueAt(source, 'helm');
  const inline = inlineValues(helm);
  // Beside an upstream chart, values.yaml is only a copy unless the Application names it.
  const readsFile = !textAt(source, 'chart') || hasValuesFiles(helm);
  const upstream = sources.find((each) => textAt(each, 'chart'));
  const repository = textAt(upstream, 'repoURL');
  return {
    application,
    chart: textAt(upstream, 'chart'),
    version: textAt(upstream, 'targetRevision'),
    source: repository && withScheme(repository),
    namespace: textAt(declaration, 'spec', 'destination', 'namespace'),
    releaseName: textAt(helm, 'releaseName') ?? application,
    layers: inline && [readsFile ? file : undefined, inline],
  };
}

function declaredByScript(bundle: Bundle, { path }: Placement, file?: Values): Declared {
  const settings = sourceAt(bundle, path, 'upstream.env')?.text ?? '';
  const setting = (name: string) =>
    [...settings.matchAll(new RegExp(`^(?:export +)?${name}=["']?([^"'\\s]+)`, 'gm'))].at(-1)?.[1];
  const chart = setting('CHART');
  return { chart, version: setting('VERSION'), source: ociRepository(chart) ?? setting('REPO'), layers: [file] };
}

/** helmfile's hooks read upstream.env, but only helmfile.yaml decides what is installed. */
function helmfileReader(bundle: Bundle): typeof declaredByScript {
  const helmfile = sourceAt(bundle, 'helmfile.yaml');
  const documents = helmfile ? parseChartYaml(helmfile) : [];
  const entry = (list: string, name?: string) =>
    documents.flatMap((document) => listAt(document, list)).find((each) => textAt(each, 'name') === name);
  return (_, { name }, file) => {
    const release = entry('releases', name);
    const [chart, version, namespace] = ['chart', 'version', 'namespace'].map((field) => textAt(release, field));
    const url = textAt(entry('repositories', chart?.split('/')[0]), 'url');
    return { chart, version, source: ociRepository(chart) ?? (url && withScheme(url)), namespace, layers: [file] };
  };
}

function readerFor(bundle: Bundle, deployer?: string): typeof declaredByScript {
  if (deployer === 'flux') return declaredByFlux;
  if (familyOf(deployer) === 'argocd') return declaredByArgo;
  return deployer === 'helmfile' ? helmfileReader(bundle) : declaredByScript;
}

/** An argocd-helm bundle takes each cluster's values in its root chart and in the parent Application. */
function rootOverrides(bundle: Bundle): Values {
  const parent = inlineValues(valueAt(objectAt(bundle, 'app-of-apps.yaml', 'Application'), 'spec', 'source', 'helm'));
  return asValues(mergeValues(valuesAt(bundle, 'values.yaml') ?? {}, parent ?? {}).components);
}

function readRelease(
  bundle: Bundle,
  placement: Placement,
  component: string,
  read: typeof declaredByScript,
): Partial<Install> {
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
