import { objectsOf, textAt } from '@aicr/kube';
import {
  groupBy,
  InputError,
  type InstalledRelease,
  isMap,
  manifestFileName,
  parseChartYaml,
  WORKLOAD_KINDS,
} from '@aicr/schema';

/** A component's own manifests before rendering, by file name. Compare them with `sameManifest`. */
export type Manifests = ReadonlyMap<string, string>;

const documentsOf = (text: string) => text.replaceAll('\r\n', '\n').split(/^---(?=\s|$)/m);

export function manifestsOf(files: readonly (readonly [path: string, text: string])[]): Manifests {
  // A bundle renames a file, moves its CRDs to another file, and drops documents that are only comments.
  const manifests = [...groupBy(files, ([path]) => manifestFileName(path))].map(([name, same]): [string, string] => {
    const documents = same.flatMap(([, text]) => documentsOf(text)).filter((text) => /^[ \t]*[^#\s]/m.test(text));
    return [
      name,
      documents
        .map((text) => text.trim())
        .sort()
        .join('\n---\n'),
    ];
  });
  return new Map(manifests.filter(([, text]) => text !== ''));
}

const withoutArgoOptions = (key: string, value: unknown) => {
  if (key !== 'annotations' || !isMap(value)) return value;
  const kept = Object.entries(value).filter(([name]) => !/^argocd\.argoproj\.io\/(sync|compare)-options$/.test(name));
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
};

/** An Argo CD bundle writes each CRD again, with annotations that keep it from being pruned. */
function comparable(document: string): string {
  if (!/^kind: *["']?CustomResourceDefinition/m.test(document)) return document.trim();
  try {
    const crds = parseChartYaml({ name: 'a CRD', text: document });
    return JSON.stringify(
      crds.map(({ metadata = {}, ...crd }) => [metadata, crd]),
      withoutArgoOptions,
    );
  } catch (error) {
    // A template is not YAML, and a bundle leaves it as it is.
    if (error instanceof InputError) return document.trim();
    throw error;
  }
}

export function sameManifest(one = '', other = ''): boolean {
  const contentOf = (text: string) => documentsOf(text).map(comparable).sort().join('\n---\n');
  return one === other || contentOf(one) === contentOf(other);
}

const CHART_MANIFEST = /^(?:crds|files|templates)\/(?!aicr-)(?:_?\d{2,}-)?([^/]+\.ya?ml)$/;

/** The manifests that a bundle wrapped in a chart, without the templates that it added. */
export function wrappedManifests(chartFiles: Iterable<readonly [path: string, text: string]>): Manifests {
  return manifestsOf(
    [...chartFiles].flatMap(([path, text]) => {
      const name = CHART_MANIFEST.exec(path)?.[1];
      return name && !text.startsWith('{{- include "aicr.objects"') ? [[name, text] as const] : [];
    }),
  );
}

const LISTED_KINDS: readonly string[] = [...WORKLOAD_KINDS, 'CustomResourceDefinition'];
const MENTIONS_KIND = new RegExp(`kind"?: *["']?(${LISTED_KINDS.join('|')})\\b`);

/** The workloads and CRDs among objects that have a `kind`, a `name` and perhaps a `namespace`. */
export function listedObjects(objects: readonly unknown[], releaseNamespace?: string): InstalledRelease['objects'] {
  return objects.flatMap((object) => {
    const [kind = '', name] = [textAt(object, 'kind'), textAt(object, 'name')];
    if (!name || !LISTED_KINDS.includes(kind)) return [];
    const namespace = textAt(object, 'namespace') ?? releaseNamespace;
    return [kind === 'CustomResourceDefinition' ? { kind, name } : { kind, name, namespace }];
  });
}

/** `undefined` if Helm stored something that does not parse. */
export function storedObjects(manifest: string, namespace?: string): InstalledRelease['objects'] {
  // Parsing the schemas of CRDs would take most of the time.
  const text = documentsOf(manifest)
    .filter((document) => MENTIONS_KIND.test(document))
    .map((document) => document.replace(/^spec:.*?(?=^[a-z]|(?!.))/ms, ''))
    .join('\n---');
  try {
    const objects = objectsOf(parseChartYaml({ name: 'the stored manifest', text }));
    return listedObjects(
      objects.map(({ kind, metadata }) => ({ ...metadata, kind })),
      namespace,
    );
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
