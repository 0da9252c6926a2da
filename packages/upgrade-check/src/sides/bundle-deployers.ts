import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { hasValuesFiles, type Install, inlineValues, storageOf } from '@aicr/inventory';
import { listAt, parsePath, textAt, valueAt } from '@aicr/kube';
import {
  isFolder,
  mergeValues,
  parseChartYaml,
  parseValues,
  readSource,
  typedValue,
  updateAt,
  type Values,
  withScheme,
} from '@aicr/schema';
import { asValues, type Bundle, objectAt, type Placement, sourceAt, valuesAt } from './bundle-files.ts';

// What each deployer's own files in a bundle say about a release.

/** Deployers that keep the same records in a cluster, so that one can take over from the other. */
const FAMILIES: Record<string, string> = { helmfile: 'helm', 'argocd-helm': 'argocd' };

export const familyOf = (deployer?: string) => FAMILIES[deployer ?? ''] ?? deployer;

/** What the deployer's own file says of a release. `layers` is unset if its values cannot be known from the bundle. */
type Declared = Partial<
  Pick<Install, 'chart' | 'version' | 'source' | 'namespace' | 'releaseName' | 'storageNamespace' | 'application'>
> & {
  layers?: (Values | undefined)[];
};

export type ReleaseReader = (bundle: Bundle, placement: Placement, file?: Values) => Declared;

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

function fluxSources(bundle: Bundle): Values[] {
  const folder = join(bundle.folder, 'sources');
  const files = isFolder(folder) ? readdirSync(folder).filter((file) => /\.ya?ml$/.test(file)) : [];
  return files.flatMap((file) => parseChartYaml(readSource(join(folder, file))));
}

/** An OCI chart is named by its whole address. */
const ociRepository = (chart?: string) => /^(oci:\/\/.+)\/[^/]+$/.exec(chart ?? '')?.[1];

function declaredByFlux(
  bundle: Bundle,
  { path, manifest = `${path}/helmrelease.yaml` }: Placement,
  file: Values | undefined,
  repositoryOf: (name?: string) => string | undefined,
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
    source: repositoryOf(textAt(helmRelease, 'spec', 'chart', 'spec', 'sourceRef', 'name')),
    namespace: textAt(helmRelease, 'spec', 'targetNamespace'),
    releaseName,
    storageNamespace,
    layers: referenced && [file, referenced, inline],
  };
}

/** The releases share the bundle's HelmRepositories, which are read when the first one asks. */
function fluxReader(bundle: Bundle): ReleaseReader {
  let sources: Values[] | undefined;
  function repositoryOf(name?: string): string | undefined {
    sources ??= fluxSources(bundle);
    const found = sources.find(
      (object) => object.kind === 'HelmRepository' && textAt(object, 'metadata', 'name') === name,
    );
    return textAt(found, 'spec', 'url');
  }
  return (_, placement, file) => declaredByFlux(bundle, placement, file, repositoryOf);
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
function helmfileReader(bundle: Bundle): ReleaseReader {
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

export function readerFor(bundle: Bundle, deployer?: string): ReleaseReader {
  if (deployer === 'flux') return fluxReader(bundle);
  if (familyOf(deployer) === 'argocd') return declaredByArgo;
  return deployer === 'helmfile' ? helmfileReader(bundle) : declaredByScript;
}

/** An argocd-helm bundle takes each cluster's values in its root chart and in the parent Application. */
export function rootOverrides(bundle: Bundle): Values {
  const parent = inlineValues(valueAt(objectAt(bundle, 'app-of-apps.yaml', 'Application'), 'spec', 'source', 'helm'));
  return asValues(mergeValues(valuesAt(bundle, 'values.yaml') ?? {}, parent ?? {}).components);
}
