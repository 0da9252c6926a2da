import type { FieldPath } from '@aicr/kube';
import { toYaml } from '@aicr/schema';
import { EMBEDDED } from '../../generated/embedded.js';
import type { Release } from '../release.ts';
import { outerPath } from '../values/path.ts';
import { applications, gitSource, POLICY_FILES, textParameters } from './argocd.ts';
import type { Renderer } from './renderer.ts';

const OVERRIDES = `One bundle can serve several clusters. Give each its own copy of \`app-of-apps.yaml\`, with that cluster's values under
\`spec.source.helm.valuesObject.components.<component>\`. Let Argo CD render this chart: \`helm install\` would create
every Application at once, with no waves.`;

/** The keys that lead to each number that is a Helm parameter, so that one cluster's value can replace it. */
function integerPaths({ integers }: Release): string {
  const keysOf = (path: FieldPath) => outerPath(path).map((key) => JSON.stringify(key));
  const pairs = integers.map(({ name, path }) => `${JSON.stringify(name)} (list ${keysOf(path).join(' ')})`);
  return pairs.length > 0 ? ` "integers" (dict ${pairs.join(' ')})` : '';
}

/** The Applications of the argocd deployer, as a chart whose values change them for one cluster. */
export const renderArgocdHelm: Renderer = (releases, git, version) => {
  // Argo CD fills these in, so the parent is the only place that names the repository.
  const parameters = textParameters({
    repoURL: '$ARGOCD_APP_SOURCE_REPO_URL',
    targetRevision: '$ARGOCD_APP_SOURCE_TARGET_REVISION',
    path: '$ARGOCD_APP_SOURCE_PATH',
  });
  const { files, placements, usage, notes } = applications(releases, git, { helm: { parameters } });
  const chart = { apiVersion: 'v2', name: git.appName, description: 'Argo CD Applications', version };
  const names = [...new Set(releases.map(({ component }) => component))];
  // A misspelt component is refused, not ignored.
  const components = { type: 'object', propertyNames: { enum: names }, additionalProperties: { type: 'object' } };
  files
    .set('Chart.yaml', toYaml(chart))
    .set('values.yaml', toYaml({ ...gitSource(git), components: {} }))
    .set('values.schema.json', `${JSON.stringify({ type: 'object', properties: { components } }, null, 2)}\n`)
    .set('templates/aicr.policy.yaml', POLICY_FILES.map((file) => `{{ .Files.Get "${file}" }}\n`).join('---\n'))
    .set('.helmignore', '.git\n')
    .set('templates/_aicr.tpl', EMBEDDED['application.tpl']);
  for (const { release, folder } of placements) {
    const call = `dict "root" . "folder" "${folder}" "component" "${release.component}"${integerPaths(release)}`;
    files.set(`templates/${release.id}.yaml`, `{{ include "aicr.application" (${call}) }}\n`);
  }
  return { entrypoint: 'Chart.yaml', files, placements, usage: `${usage}\n\n${OVERRIDES}`, notes };
};
