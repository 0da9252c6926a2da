import { posix } from 'node:path';
import { COMPONENT_VERSION_PARAMETER, InputError, optionName, toYaml, type Values } from '@aicr/schema';
import { EMBEDDED } from '../../generated/embedded.js';
import type { Files, Release } from '../release.ts';
import { listsAround } from '../values/integers.ts';
import { KEEP_POLICY_FILE, keepPolicy, withKeptCrds } from './argocd-keep.ts';
import { DOWNGRADE_POLICY_FILE, downgradePolicy, versionAnnotations } from './downgrade-policy.ts';
import { DIGEST_VALUE, type GitLocation, guardedChart } from './git.ts';
import { numberedFolder, type Placement, type Renderer, type Rendering } from './renderer.ts';

const NAMESPACE = 'argocd';
const RESPECT_IGNORED = 'RespectIgnoreDifferences=true';
const HEALTH_PATCH_FILE = 'argocd-cm-patch.yaml';
export const POLICY_FILES = [DOWNGRADE_POLICY_FILE, KEEP_POLICY_FILE];
const HEALTH_KEY = 'resource.customizations.health.argoproj.io_Application';

/** On each child Application. The health check leaves Applications without it alone. */
const COMPONENT_LABEL = 'aicr.run/component';

/** The .invalid domain never resolves, so a bundle that still names it deploys nothing. */
const UNSET_REPO = 'https://repo.invalid/set-with-the-repo-flag';

const VALUES_COPY = '# A copy, for reading. Argo CD uses the values in application.yaml.\n';

export function gitSource({ repo = UNSET_REPO, revision, path }: GitLocation, folder = '.') {
  return { repoURL: repo, targetRevision: revision, path: posix.join(path, folder) };
}

export function textParameters(values: Record<string, string>) {
  return Object.entries(values).map(([name, value]) => ({ name, value, forceString: true }));
}

interface SyncSettings {
  allowEmpty?: boolean;
  syncOptions?: string[];
  ignoreDifferences?: Values[];
  /** A retry takes the newest commit, and not the one that failed. */
  refresh?: boolean;
}

function application(name: string, metadata: Values, namespace: string, source: Values, sync: SyncSettings = {}) {
  return toYaml({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: NAMESPACE, ...metadata },
    spec: {
      project: 'default',
      source,
      destination: { server: 'https://kubernetes.default.svc', namespace },
      syncPolicy: {
        automated: { prune: true, selfHeal: true, allowEmpty: sync.allowEmpty },
        retry: { limit: 10, refresh: sync.refresh, backoff: { duration: '10s', factor: 2, maxDuration: '3m' } },
        syncOptions: sync.syncOptions,
      },
      ignoreDifferences: sync.ignoreDifferences,
    },
  });
}

function childSource(release: Release, values: string, git: GitLocation, folder: string) {
  const { name: releaseName, chart, version } = release;
  const integers = release.integers.map(({ name, value }) => ({ name, value: String(value) }));
  if (chart.kind === 'generated') {
    const own = textParameters({ [COMPONENT_VERSION_PARAMETER]: version, [DIGEST_VALUE]: chart.digest });
    const lists = listsAround(release.integers, release.values);
    const listValues = Object.keys(lists).length > 0 ? toYaml(lists) : undefined;
    return { ...gitSource(git, folder), helm: { releaseName, parameters: [...own, ...integers], values: listValues } };
  }
  return {
    // Argo CD takes a chart repository with no scheme for an OCI registry.
    repoURL: chart.repository.replace(/^oci:\/\//, ''),
    chart: chart.name,
    targetRevision: chart.version,
    // Values read from Git would reach the old chart on commit, before this Application's wave. As text they keep nulls.
    helm: { releaseName, values, ...(integers.length > 0 && { parameters: integers }) },
  };
}

function childSync({ chart, cededCrds, ignoredFields }: Release): SyncSettings {
  // Two Applications that heal one CRD to different schemas would never stop.
  const ceded = cededCrds.map((name) => ({
    group: 'apiextensions.k8s.io',
    kind: 'CustomResourceDefinition',
    name,
    jsonPointers: ['/spec', '/metadata/annotations'],
  }));
  const ignoreDifferences = [...ceded, ...ignoredFields];
  const ignoresSome = ignoreDifferences.length > 0;
  return {
    // Values can turn every manifest off, and Argo CD would then never sync.
    ...(chart.kind === 'generated' && { allowEmpty: true }),
    // Argo CD applies crds/ on every sync, but a large CRD does not fit in client-side apply's annotation.
    syncOptions: ['CreateNamespace=true', 'ServerSideApply=true', ...(ignoresSome ? [RESPECT_IGNORED] : [])],
    ...(ignoresSome && { ignoreDifferences }),
  };
}

function placeChild(release: Release, folder: string, wave: number, git: GitLocation): Placement {
  const { id, component, namespace, chart } = release;
  const values = chart.kind === 'upstream' ? toYaml(release.values) : '';
  const metadata = {
    labels: { [COMPONENT_LABEL]: component },
    annotations: { 'argocd.argoproj.io/sync-wave': String(wave), ...versionAnnotations(release) },
    finalizers: ['resources-finalizer.argocd.argoproj.io'],
  };
  const files: Files =
    chart.kind === 'generated' ? withKeptCrds(guardedChart(chart)) : new Map([['values.yaml', VALUES_COPY + values]]);
  files.set(
    'application.yaml',
    application(id, metadata, namespace, childSource(release, values, git, folder), childSync(release)),
  );
  return { release, folder, files, manifest: 'application.yaml' };
}

const USAGE = `It needs Kubernetes 1.30 or later.
Commit this folder to the repository that \`app-of-apps.yaml\` names. Then, once:

\`\`\`sh
kubectl --context my-cluster -n argocd patch configmap argocd-cm --type merge --patch-file ${HEALTH_PATCH_FILE}
kubectl --context my-cluster apply -f app-of-apps.yaml
\`\`\`

Before Argo CD 3.2, add \`--validate=warn\` to the second command. A commit that fixes a failed sync then waits for the
retries of that sync, about 20 minutes.

**Do not skip the patch.** It is the health check that makes each sync wave wait for the one before it. Without it all
releases sync together, and a component can start before its migration. It replaces any check that you have for
Applications. If Argo CD's settings are kept in Git or in Helm values, add it there.

To upgrade, commit a new bundle over this one. A component that leaves the bundle is pruned from the cluster.`;

const PARENT_SYNC: SyncSettings = {
  refresh: true,
  syncOptions: [RESPECT_IGNORED],
  // Argo CD adds finalizers to an Application whose chart has delete hooks, and self-heal would remove them again.
  ignoreDifferences: [{ group: 'argoproj.io', kind: 'Application', jsonPointers: ['/metadata/finalizers'] }],
};

const APPLICATIONS = { group: 'argoproj.io', resource: 'applications', chartVersion: 'spec.?source.?targetRevision' };

/** An Application for each release, and a parent whose source has these fields beside its place in Git. */
export function applications(releases: readonly Release[], git: GitLocation, parentSource: Values): Rendering {
  if (releases.some(({ id }) => id === git.appName)) {
    throw new InputError(
      `${git.appName} is both a release and the parent Application; choose another ${optionName('appName')}`,
    );
  }
  const waves = new Map<Release, number>();
  const placements = releases.map((release, index) => {
    const wave = Math.max(0, ...release.needs.map((need) => (waves.get(need) ?? 0) + 1));
    waves.set(release, wave);
    return placeChild(release, numberedFolder(release, index), wave, git);
  });
  // With no finalizer, deleting the parent leaves the stack running.
  const parent = application(git.appName, {}, NAMESPACE, { ...gitSource(git), ...parentSource }, PARENT_SYNC);
  return {
    entrypoint: 'app-of-apps.yaml',
    files: new Map()
      .set('app-of-apps.yaml', parent)
      .set(DOWNGRADE_POLICY_FILE, downgradePolicy(`${git.appName}-crd-downgrade`, APPLICATIONS))
      .set(
        KEEP_POLICY_FILE,
        keepPolicy(
          `${git.appName}-keep`,
          NAMESPACE,
          releases.map(({ id }) => id),
        ),
      )
      .set(HEALTH_PATCH_FILE, toYaml({ data: { [HEALTH_KEY]: EMBEDDED['application-health.lua'] } })),
    placements,
    usage: USAGE,
    notes: git.repo
      ? []
      : [`Argo CD cannot sync this bundle until it names its Git repository; pass ${optionName('repo')}`],
  };
}

export const renderArgocd: Renderer = (releases, git) =>
  applications(releases, git, {
    directory: { recurse: true, include: `{[0-9][0-9][0-9]*/application.yaml,${POLICY_FILES.join(',')}}` },
  });
