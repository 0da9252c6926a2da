import {
  COMPONENT_VERSION_ANNOTATION,
  CONTENT_DIGEST_ANNOTATION,
  GENERATED_BY_ANNOTATION,
  manifestFileName,
  toYaml,
} from '@aicr/schema';
import { EMBEDDED } from '../../generated/embedded.js';
import { sha256 } from '../digest.ts';
import { changesImages, type Mirror } from '../mirror/redirect.ts';
import type { Files, GeneratedChart, Release } from '../release.ts';
import { declaresNamespaceIn, definedKinds, documentsOf, isCrd } from './unrendered.ts';

export interface Manifest {
  path: string;
  text: string;
  /** Whether `{{` starts a Helm action. In Kustomize's output it is text. */
  templated: boolean;
}

/** What objects.tpl could change. A manifest with none of it is an ordinary template. */
const NEEDS_HELPER = /helm\.sh\/(hook|chart|resource-policy)|\bkind"?: *["']?(CustomResourceDefinition|Namespace)\b/;

const hasActions = ({ templated, text }: Manifest) => templated && text.includes('{{');

/**
 * CRDs go in crds/ where they can, so that objects of their kinds may ship in the same release and no uninstall deletes
 * them. Helm does not render that folder, so a file with actions stays whole.
 */
function splitOffCrds(manifest: Manifest): { crds: string; rest: string } {
  const parts = { crds: '', rest: '' };
  const staysWhole = hasActions(manifest);
  for (const document of documentsOf(manifest.text.replaceAll('\r\n', '\n')))
    parts[!staysWhole && isCrd(document) ? 'crds' : 'rest'] += document;
  return parts;
}

interface Treatment {
  migration: boolean;
  /** The kinds whose CRDs are templates of the same chart. */
  lateKinds: readonly string[];
  mirror: Mirror;
}

const goList = (items: readonly string[]) => `(list ${items.map((item) => JSON.stringify(item)).join(' ')})`;

function manifestFiles(manifest: Manifest, position: number, { migration, lateKinds, mirror }: Treatment): Files {
  const { path, templated } = manifest;
  // The number keeps apart files of one name, and those that Helm or Argo CD would treat specially.
  const name = `${String(position).padStart(2, '0')}-${manifestFileName(path)}`;
  const { crds, rest } = splitOffCrds(manifest);
  const files: Files = new Map(crds ? [[`crds/${name}`, crds]] : []);
  if (!/^(?!---\s*$)[ \t]*[^#\s]/m.test(rest)) return files;
  if (templated && !migration && !changesImages(mirror) && !NEEDS_HELPER.test(rest))
    return files.set(`templates/${name}`, rest);

  const [file, read] = templated
    ? [`templates/_${name}`, `include (print .Template.BasePath "/_${name}") .`]
    : [`files/${name}`, `.Files.Get "files/${name}"`];
  const settings = [
    migration ? ` "migration" true "position" ${position}` : '',
    lateKinds.length > 0 ? ` "lateKinds" ${goList(lateKinds)}` : '',
    changesImages(mirror)
      ? ` "mirror" (dict "registry" "${mirror.imageRegistry ?? ''}" "secrets" ${goList(mirror.imagePullSecrets ?? [])})`
      : '',
  ].join('');
  if (changesImages(mirror)) files.set('templates/_aicr-images.tpl', EMBEDDED['images.tpl']);
  return files
    .set(file, rest)
    .set(`templates/${name}`, `{{- include "aicr.objects" (dict "text" (${read})${settings}) }}\n`)
    .set('templates/_aicr.tpl', EMBEDDED['objects.tpl']);
}

/** Wraps manifests in a chart, so that every deployer installs them as a release with a version that can be read back. */
export function generateChart(
  release: Pick<Release, 'id' | 'component' | 'role' | 'namespace' | 'version' | 'values'>,
  manifests: readonly Manifest[],
  aicrVersion: string,
  mirror: Mirror,
): GeneratedChart {
  const { id: name, component, role, namespace, version, values } = release;
  const migration = role === 'premigrate' || role === 'postmigrate';
  const lateKinds = manifests.filter(hasActions).flatMap(({ text }) => definedKinds(text));
  const files: Files = new Map(
    manifests.flatMap((manifest, index) => [...manifestFiles(manifest, index + 1, { migration, lateKinds, mirror })]),
  );
  if (migration) files.set('templates/aicr-marker.yaml', EMBEDDED['migration-marker.tpl']);
  // helm lint warns of a chart with no templates folder, which one of only CRDs would be.
  files.set('templates/NOTES.txt', `aicr generated this chart for ${component}.\n`);
  files.set('values.yaml', toYaml(values));

  const digest = `sha256:${sha256(JSON.stringify([version, ...files]))}`;
  const metadata = {
    apiVersion: 'v2',
    name,
    description: `Manifests of ${component}, wrapped by aicr`,
    type: 'application',
    version: aicrVersion,
    appVersion: version,
    annotations: {
      [COMPONENT_VERSION_ANNOTATION]: version,
      [GENERATED_BY_ANNOTATION]: aicrVersion,
      [CONTENT_DIGEST_ANNOTATION]: digest,
    },
  };
  files.set('Chart.yaml', toYaml(metadata));
  const declaresNamespace = manifests.some(({ text }) => declaresNamespaceIn(text, namespace));
  const hasCrds = manifests.some(({ text }) => documentsOf(text).some(isCrd));
  return { kind: 'generated', files, digest, declaresNamespace, hasCrds };
}
