import { posix } from 'node:path';
import { parsePath } from '@aicr/kube';
import { InputError, optionName, summarise, toYaml, updateAt, type Values, withoutValues } from '@aicr/schema';
import { sha256 } from '../digest.ts';
import type { Files, Release } from '../release.ts';
import { listsAround } from '../values/integers.ts';
import { outerPath } from '../values/path.ts';
import { withErrorPrefix } from '../values/set.ts';
import { DOWNGRADE_POLICY_FILE, downgradePolicy, versionAnnotations } from './downgrade-policy.ts';
import { FLUX_SYSTEM, fluxObject, gitRepository, helmRepository, OWN_SOURCE } from './flux-sources.ts';
import { DIGEST_VALUE, type GitLocation, guardedChart } from './git.ts';
import { type Placement, RELEASE_TIMEOUT, type Renderer, repositoryName } from './renderer.ts';

const HELM_RELEASES = {
  group: 'helm.toolkit.fluxcd.io',
  resource: 'helmreleases',
  chartVersion: 'spec.?chart.?spec.?version',
};
const INTEGERS_FILE = 'integers.yaml';

/** A Kustomization with postBuild would otherwise expand each ${...} in the values. */
const NO_SUBSTITUTION = { 'kustomize.toolkit.fluxcd.io/substitute': 'disabled' };

function chartSpec({ id, chart }: Release, git: GitLocation) {
  if (chart.kind === 'upstream') {
    const sourceRef = { kind: 'HelmRepository', name: repositoryName(chart.repository) };
    return { chart: chart.name, version: chart.version, sourceRef };
  }
  return {
    chart: `./${posix.join(git.path, id)}`,
    // By default Flux reads a chart from Git again only when its version changes, and this one's is aicr's own.
    reconcileStrategy: 'Revision',
    sourceRef: { kind: 'GitRepository', name: git.repo ? OWN_SOURCE : FLUX_SYSTEM },
  };
}

/** Flux applies all of crds/ or only what is missing. With ceded CRDs it is the latter, and the chart does the rest. */
function inlineValues({ chart, values, component, cededCrds, upgradesCrds, crdUpgradeValue }: Release): Values {
  if (chart.kind === 'generated') return { [DIGEST_VALUE]: chart.digest };
  if (cededCrds.length === 0 || !upgradesCrds) return values;
  if (!crdUpgradeValue) {
    throw new InputError(
      `Flux cannot upgrade the CRDs of ${component} without overwriting ${summarise(cededCrds)}, which another component owns; in its registry entry, set crdUpgradeValue, or set ownsCRDs to false and upgrade its CRDs yourself`,
    );
  }
  return withErrorPrefix(`crdUpgradeValue of ${component}`, () =>
    updateAt(values, parsePath(crdUpgradeValue), () => true),
  );
}

/** Only a value with a targetPath reaches Helm as an integer, and an inline value would override it. */
function integerSource({ id, integers, values }: Release) {
  const numbers = integers.map(({ value }, index) => [String(index), String(value)]);
  const data = { 'values.yaml': toYaml(listsAround(integers, values)), ...Object.fromEntries(numbers) };
  // A new name is what makes Flux upgrade the release.
  const source = { kind: 'ConfigMap', name: `${id}-${sha256(JSON.stringify(data)).slice(0, 8)}` };
  return {
    configMap: fluxObject('v1', source.kind, source.name, { data }, NO_SUBSTITUTION),
    valuesFrom: [
      source,
      ...integers.map(({ name }, index) => ({ ...source, valuesKey: String(index), targetPath: name })),
    ],
  };
}

function place(release: Release, git: GitLocation): Placement {
  const { id, name, namespace, chart, needs, upgradesCrds, integers } = release;
  const cedes = release.cededCrds.length > 0;
  // Flux's other strategy uninstalls or rolls back, which a migration or a new CRD may not survive.
  const action = (clientSide: unknown) => ({
    // Under server-side apply, even Create overwrites a CRD that exists.
    ...(cedes ? { crds: 'Create', serverSideApply: clientSide } : upgradesCrds && { crds: 'CreateReplace' }),
    strategy: { name: 'RetryOnFailure', retryInterval: '2m' },
  });
  const source = integers.length > 0 ? integerSource(release) : undefined;
  const spec = {
    interval: '10m',
    timeout: RELEASE_TIMEOUT,
    // Flux would name the release <namespace>-<name>, which renames the workloads that readiness contracts name.
    releaseName: name,
    targetNamespace: namespace,
    storageNamespace: namespace,
    chart: { spec: chartSpec(release, git) },
    ...(needs.length > 0 && { dependsOn: needs.map((need) => ({ name: need.id })) }),
    waitStrategy: { name: 'legacy' },
    install: { createNamespace: release.createsNamespace, ...action(false) },
    upgrade: action('disabled'),
    valuesFrom: source?.valuesFrom,
    values: withoutValues(
      inlineValues(release),
      integers.map(({ path }) => outerPath(path)),
    ),
  };
  const annotations = { ...NO_SUBSTITUTION, ...versionAnnotations(release) };
  const files: Files = chart.kind === 'generated' ? guardedChart(chart) : new Map();
  files.set('helmrelease.yaml', fluxObject('helm.toolkit.fluxcd.io/v2', 'HelmRelease', id, { spec }, annotations));
  if (source) files.set(INTEGERS_FILE, source.configMap);
  return { release, folder: id, files, manifest: 'helmrelease.yaml' };
}

function usage({ repo, path }: GitLocation): string {
  const source = repo ? OWN_SOURCE : FLUX_SYSTEM;
  return `It needs Flux 2.8 and Kubernetes 1.30, or later.
Commit this folder as \`${path}\` in the repository of the GitRepository \`${source}\`.
Unless one of your Kustomizations already covers that path, run once:

\`\`\`sh
${repo ? `kubectl --context my-cluster apply -f sources/${OWN_SOURCE}.yaml\n` : ''}flux --context my-cluster create kustomization aicr --source GitRepository/${source} --path '${path}' --prune
\`\`\`
${repo && !repo.startsWith('http') ? `\nFlux reads the SSH key from the Secret \`${OWN_SOURCE}\`, which \`flux create secret git\` makes.\n` : ''}
To upgrade, commit a new bundle over this one. A component that leaves the bundle is uninstalled, and so is a release
whose name, namespace or storage namespace changes. **Do not commit this over a Flux bundle from Go AICR**, whose
releases are named and stored differently: Flux would uninstall them all.`;
}

export const renderFlux: Renderer = (releases, git) => {
  const placements = releases.map((release) => place(release, git));
  const files: Files = new Map([[DOWNGRADE_POLICY_FILE, downgradePolicy('aicr-crd-downgrade', HELM_RELEASES)]]);
  if (git.repo) files.set(`sources/${OWN_SOURCE}.yaml`, gitRepository(git.repo, git.revision));
  for (const { chart } of releases) {
    if (chart.kind === 'upstream') files.set(`sources/${repositoryName(chart.repository)}.yaml`, helmRepository(chart));
  }
  const objectsOf = ({ folder, manifest = '', files }: Placement) =>
    [INTEGERS_FILE, manifest].filter((name) => files.has(name)).map((name) => `${folder}/${name}`);
  const resources = [...files.keys(), ...placements.flatMap(objectsOf)];
  files.set(
    'kustomization.yaml',
    toYaml({ apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', resources }),
  );
  const assumesSource = !git.repo && releases.some(({ chart }) => chart.kind === 'generated');
  const note = `Flux will look for the bundle at "${git.path}" in its ${FLUX_SYSTEM} repository; ${optionName('repo')} and ${optionName('repoPath')} name another place`;
  return { entrypoint: 'kustomization.yaml', files, placements, usage: usage(git), notes: assumesSource ? [note] : [] };
};
