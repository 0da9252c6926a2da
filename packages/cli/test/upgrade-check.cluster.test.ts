import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mapConcurrent } from '@aicr/schema';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { namespace, workload } from '../../../tools/stack/index.ts';
import { helmRevision } from '../../../tools/stack/releases.ts';
import { freePort, startCluster } from '../../../tools/test-cluster/index.ts';
import { aicr, folderWith } from './helpers.ts';
import { chartWith, crdOf, dataWith, fileWith, recipeOf, rowOf, transition as t } from './upgrade-fixtures.ts';

const upTo3 = (more) => ({ transitions: [t('<3.0.0', '3.0.0', 'safe', more)] });
const data = dataWith({
  widget: upTo3(),
  young: { transitions: [t('<0.17.0', '0.17.0', 'manual', { reversible: false })] },
  queue: upTo3({ requires: [{ crd: 'queues.example.com', notStored: 'v1alpha1' }] }),
  tuner: upTo3({
    requires: [{ group: 'example.com', kind: 'Tuning', field: 'status.phase', in: ['done'] }],
    affectedResources: [{ group: 'example.com', kinds: ['Tuning'] }],
  }),
});

let cluster;
const run = (args, kubeconfig = cluster.kubeconfig) =>
  aicr([...args, '--data', data], { env: { KUBECONFIG: kubeconfig } });
const check = (to, { from = 'cluster', args = [], kubeconfig } = {}) =>
  run(['upgrade-check', '-f', from, '--to', fileWith(recipeOf(to)), '-d', 'helm', '-t', 'json', ...args], kubeconfig);
const row = async (name, to = '3.0.0') => rowOf((await check({ anchor: '1.0.0', [name]: to })).json(), name);
const install = (...revisions) =>
  cluster.apply(revisions.flatMap((each) => [namespace(each.metadata.namespace), each]));
const settings = {
  'templates/settings.yaml': { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: '{{ .Release.Name }}' } },
};

async function allowedToList(user, ...rules) {
  const rbac = { apiVersion: 'rbac.authorization.k8s.io/v1', metadata: { name: user } };
  await cluster.apply([
    {
      ...rbac,
      kind: 'ClusterRole',
      rules: rules.map(([group, ...resources]) => ({ apiGroups: [group], resources, verbs: ['list'] })),
    },
    {
      ...rbac,
      kind: 'ClusterRoleBinding',
      roleRef: { kind: 'ClusterRole', name: user },
      subjects: [{ kind: 'User', name: user }],
    },
  ]);
  const [group, resource] = rules[0];
  const canList = ['auth', 'can-i', 'list', group ? `${resource}.${group}` : resource, '-A', '--as', user];
  await cluster.waitFor(async () => (await cluster.run('kubectl', canList)).stdout.startsWith('yes'));
  return cluster.kubeconfigFor({ user });
}

beforeAll(async () => {
  cluster = await startCluster();
  await install(helmRevision({ name: 'anchor', version: '1.0.0' }));
});
afterAll(() => cluster?.stop());

describe('a cluster that cannot be trusted to be empty', () => {
  it('is probably the wrong one, unless --allow-empty', async () => {
    expect(await check({ absent: '3.0.0' })).toMatchObject({
      code: 3,
      stdout: '',
      stderr: expect.stringContaining('wrong cluster'),
    });
    expect((await check({ absent: '3.0.0' }, { args: ['--allow-empty'] })).code).toBe(0);
  });

  it.each([
    ['Secrets may not be listed', () => allowedToList('no-secrets', ['', 'configmaps']), 'list secrets'],
    ['the connection is refused', async () => cluster.kubeconfigVia(await freePort()), 'ECONNREFUSED'],
    [
      'the token is wrong',
      () => fileWith(readFileSync(cluster.kubeconfig, 'utf8').replace(cluster.token, 'wrong')),
      '401 Unauthorized',
    ],
  ])('gives no verdicts when %s', async (_, kubeconfigOf, cause) => {
    const result = await check(
      { widget: '3.0.0' },
      { kubeconfig: await kubeconfigOf(), args: ['--allow-empty', '--no-fail-on-error'] },
    );
    expect(result).toMatchObject({ code: 3, stdout: '', stderr: expect.stringContaining(cause) });
  });
});

describe('releases that Helm wrote', () => {
  const helm = (...args) => cluster.helm([...args, '-n', 'widget']);

  it('follow an install, an upgrade, a failed upgrade, a rollback and an uninstall', async () => {
    await helm('install', 'widget', chartWith('widget', '1.0.0', settings), '--create-namespace');
    expect(await row('widget')).toMatchObject({
      from: '1.0.0',
      verdict: 'safe',
      origin: { source: 'helm', revision: 1 },
    });

    await helm('upgrade', 'widget', chartWith('widget', '2.0.0', settings));
    expect(await row('widget')).toMatchObject({ from: '2.0.0', verdict: 'safe' });

    const invalid = { 'templates/bad.yaml': { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'Not_Valid' } } };
    await expect(helm('upgrade', 'widget', chartWith('widget', '3.0.0', invalid))).rejects.toThrow();
    expect(await row('widget')).toMatchObject({
      from: '2.0.0',
      reason: 'release-not-deployed',
      origin: { revision: 3, status: 'failed', lastDeployedRevision: 2 },
    });

    await helm('rollback', 'widget', '1');
    expect(await row('widget')).toMatchObject({ from: '1.0.0', verdict: 'safe', origin: { revision: 4 } });

    await helm('uninstall', 'widget', '--keep-history');
    expect(await row('widget')).toMatchObject({ change: 'added' });
  });

  it('are found under a generated name, and in ConfigMaps', async () => {
    const args = ['install', 'stray-1712345678', chartWith('stray', '1.4.0'), '-n', 'stray', '--create-namespace'];
    await cluster.helm(args, { env: { HELM_DRIVER: 'configmap' } });
    expect(await row('stray')).toMatchObject({ change: 'version', from: '1.4.0' });
  });

  it("give a wrapper's stamp or dependency, and never its placeholder", async () => {
    const wrap = (metadata, files) =>
      cluster.helm([
        'upgrade',
        '--install',
        'wrapped',
        chartWith('wrapped', '0.1.0', files, { appVersion: '0.1.0', ...metadata }),
        '-n',
        'wrapped',
        '--create-namespace',
      ]);
    await wrap();
    expect(await row('wrapped', '0.1.0')).toMatchObject({ verdict: 'unversioned' });
    await wrap({ annotations: { 'aicr.run/component-version': 'v2.5.0' } });
    expect(await row('wrapped')).toMatchObject({ from: 'v2.5.0' });
    const dependency = { name: 'wrapped', version: '2.6.0' };
    await wrap({ dependencies: [dependency] }, { 'charts/wrapped/Chart.yaml': { apiVersion: 'v2', ...dependency } });
    expect(await row('wrapped')).toMatchObject({ from: '2.6.0' });
  });

  it('give the values and manifests of a deployed bundle, and show what was then set by hand', async () => {
    const quota = (pods) => ({
      apiVersion: 'v1',
      kind: 'ResourceQuota',
      metadata: { name: 'pods' },
      spec: { hard: { pods } },
    });
    const own = dataWith({}, { files: { 'a/quota.yaml': quota('1'), 'b/quota.yaml': quota('2') } });
    const cli = (...args) => aicr([...args, '--data', own], { env: { KUBECONFIG: cluster.kubeconfig } });
    const recipe = (folder) =>
      fileWith(
        recipeOf({
          limits: {
            source: '',
            chart: undefined,
            manifestVersion: '1.0.0',
            releaseName: 'my-limits',
            manifestFiles: [`${folder}/quota.yaml`],
            overrides: { owner: 'Zoë' },
          },
        }),
      );
    const bundle = join(folderWith(), 'bundle');
    await cli('bundle', '-r', recipe('a'), '-o', bundle);
    const folder = join(bundle, '001-limits');
    const deploy = (...args) =>
      cluster.helm([
        'upgrade',
        '--install',
        'my-limits',
        folder,
        '-f',
        join(folder, 'values.yaml'),
        '-n',
        'limits',
        '--create-namespace',
        ...args,
      ]);
    const checkTo = async (to) => (await cli('upgrade-check', '-f', 'cluster', '--to', to, '-t', 'json')).json();

    await deploy();
    const same = await checkTo(bundle);
    expect([rowOf(same, 'limits'), same.notCompared]).toEqual([undefined, undefined]);
    await deploy('--set', 'limits.token=hunter2');
    const changed = await checkTo(recipe('b'));
    expect(JSON.stringify(changed)).not.toContain('hunter2');
    expect(rowOf(changed, 'limits')).toMatchObject({
      reason: 'values-dropped',
      valueChanges: [{ path: 'token', dropped: true }],
      manifestChanges: [{ path: 'quota.yaml', change: 'changed' }],
    });
  });

  it('show a move to another namespace', async () => {
    expect(await row('anchor', { version: '1.0.0', namespace: 'new' })).toMatchObject({
      change: 'identity',
      reason: 'identity-changed',
    });
  });
});

describe('stored releases', () => {
  it('are found under the name that Flux gives them', async () => {
    await install(
      helmRevision({
        name: 'fluxed-fluxed',
        namespace: 'flux-system',
        targetNamespace: 'fluxed',
        version: '0.17.2',
        chart: { name: 'fluxed' },
      }),
    );
    expect(await row('fluxed', '0.17.2')).toMatchObject({ from: '0.17.2', reason: 'identity-changed' });
  });

  it.each([
    ['an unrecorded minor at major 0', '0.18.1', 'beyond-record-ceiling'],
    ['the rollback of an irreversible step', '0.16.0', 'irreversible'],
  ])('fail %s', async (_, to, reason) => {
    await install(helmRevision({ name: 'young', version: '0.17.2' }));
    const result = await check({ young: to }, { args: ['--allow-unknown'] });
    expect([result.code, rowOf(result.json(), 'young').reason]).toEqual([1, reason]);
  });

  it('show both revisions in the middle of an upgrade', async () => {
    const statuses = ['superseded', 'superseded', 'deployed', 'pending-upgrade'];
    await install(
      ...statuses.map((status, index) =>
        helmRevision({ name: 'midway', revision: index + 1, version: `${index}.0.0`, status }),
      ),
    );
    expect((await row('midway')).explanation).toMatch(/4 \(3\.0\.0\) .* is pending-upgrade.* revision 3 \(2\.0\.0\)/);
  });

  it('fail only their own row when the payload is missing', async () => {
    await install({ ...helmRevision({ name: 'hollow', version: '1.0.0' }), data: {} });
    const target = { hollow: '1.0.0', anchor: '1.0.1' };
    const result = await check(target);
    expect(result.code).toBe(1);
    expect(rowOf(result.json(), 'hollow').explanation).toContain('Secret hollow/sh.helm.release.v1.hollow.v1');
    expect(rowOf(result.json(), 'anchor').from).toBe('1.0.0');
    expect((await check(target, { args: ['--no-fail-on-error'] })).code).toBe(3);
  });

  it('are fetched one revision each, and only when they are needed, however many there are', async () => {
    await cluster.apply(namespace('crowd'));
    const revisions = Array.from({ length: 2100 }, (_, index) => {
      const revision = (index % 7) + 1;
      const status = revision === 7 ? 'deployed' : 'superseded';
      return helmRevision({
        name: `app-${Math.floor(index / 7)}`,
        namespace: 'crowd',
        revision,
        version: `${revision}.0.0`,
        status,
      });
    });
    await mapConcurrent(revisions, 16, (secret) => cluster.request('POST', '/api/v1/namespaces/crowd/secrets', secret));
    let result;
    const requests = await cluster.requestsDuring(async () => {
      result = await check({ 'app-99': { version: '7.0.0', namespace: 'crowd' } });
    });
    expect(result.json().unchanged).toMatchObject([{ component: 'app-99', origin: { revision: 7 } }]);
    // Neither waits for the other's answer, so they take one round trip.
    const selectors = requests
      .filter(
        ({ objectRef }) => objectRef?.resource === 'secrets' && [undefined, 'crowd'].includes(objectRef.namespace),
      )
      .map(({ requestURI }) => new URLSearchParams(requestURI.split('?')[1]).get('labelSelector'));
    expect(selectors.sort()).toEqual([
      'owner=helm,status!=superseded',
      'owner=helm,status!=superseded,name in (app-99)',
    ]);
    await cluster.request('DELETE', '/api/v1/namespaces/crowd/secrets');
  });
});

describe('Argo CD Applications', () => {
  const chart = (name, targetRevision) => ({ repoURL: 'https://charts.example.com', chart: name, targetRevision });
  const values = { repoURL: 'https://git.example.com/values', targetRevision: 'main', ref: 'values' };
  const application = (name, sources, last, server = 'https://kubernetes.default.svc') => ({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: 'argocd' },
    spec: { destination: { server, namespace: name }, sources },
    status: { sync: { status: 'OutOfSync' }, history: [{ id: 1, ...last }] },
  });

  it('are read in the same run as Helm, from their last sync', async () => {
    const ranged = [values, chart('ranged', '^15.17.0')];
    await cluster.apply([
      namespace('argocd'),
      crdOf('argoproj.io', 'Application', ['v1alpha1']),
      application('synced', [chart('synced', '3.0.0')], { sources: [chart('synced', '1.0.0')], revisions: ['1.0.0'] }),
      application('ranged', ranged, { sources: ranged, revisions: ['0a1b2c3', '15.18.0'] }),
      application(
        'remote',
        [chart('remote', '1.0.0')],
        { sources: [chart('remote', '1.0.0')] },
        'https://spoke.example.com',
      ),
    ]);
    const report = (await check({ anchor: '1.0.1', synced: '3.0.0', ranged: '16.0.0', remote: '1.0.0' })).json();
    expect(['anchor', 'synced', 'ranged', 'remote'].map((name) => rowOf(report, name))).toMatchObject([
      { from: '1.0.0', origin: { source: 'helm' } },
      { from: '1.0.0', origin: { source: 'argocd' } },
      { from: '15.18.0' },
      { change: 'added' },
    ]);
  });
});

describe('live checks', () => {
  const tuning = (name, phase, metadata) => ({
    apiVersion: 'example.com/v1',
    kind: 'Tuning',
    metadata: { name, namespace: 'tuner', ...metadata },
    status: { phase },
  });

  beforeAll(async () => {
    await install(helmRevision({ name: 'tuner', version: '1.0.0' }));
    await cluster.apply(crdOf('example.com', 'Tuning', ['v1']));
  });

  it('block an upgrade that drops a stored version, until it is migrated', async () => {
    await install(helmRevision({ name: 'queue', version: '1.0.0' }));
    await cluster.apply(crdOf('example.com', 'Queue', ['v1alpha1']));
    await cluster.apply(crdOf('example.com', 'Queue', ['v1beta1', 'v1alpha1']));
    expect(await row('queue')).toMatchObject({
      verdict: 'blocked',
      reason: 'precondition-failed',
      explanation: expect.stringContaining('queues.example.com still stores v1alpha1'),
    });
    const status = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions/queues.example.com/status';
    await cluster.request('PATCH', status, { status: { storedVersions: ['v1beta1'] } });
    expect((await row('queue')).verdict).toBe('safe');
  });

  it('test objects and find those at risk, for a recipe too', async () => {
    expect((await row('tuner')).verdict).toBe('safe');
    const managed = { labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps' } };
    await cluster.apply([tuning('managed', 'done', managed), tuning('loose', 'busy')]);
    const from = fileWith(recipeOf({ tuner: '1.0.0' }));
    expect((await check({ tuner: '3.0.0' }, { from, args: ['--scan-cluster'] })).json()).toMatchObject({
      context: cluster.context,
      components: [{ reason: 'precondition-failed', requires: [{ objects: [{ name: 'loose', found: 'busy' }] }] }],
      atRisk: { scanned: true, findings: [{ kind: 'Tuning', namespace: 'tuner', name: 'loose' }] },
    });
  });

  it('exit 3 when a precondition may not be read, and need only `list` for the rest', async () => {
    const kubeconfig = await allowedToList(
      'releases-only',
      ['', 'secrets', 'configmaps'],
      ['argoproj.io', 'applications'],
    );
    const result = await check({ tuner: '3.0.0' }, { kubeconfig });
    expect([result.code, result.stderr]).toEqual([3, expect.stringContaining('list tunings.example.com')]);
    expect(rowOf(result.json(), 'tuner')).toMatchObject({ from: '1.0.0', verdict: 'unknown' });
  });

  it('find a component that no release records', async () => {
    await cluster.apply([namespace('addon'), workload('Deployment', 'addon', 'controller')]);
    const readiness = { namespace: 'addon', workloads: [{ kind: 'Deployment', name: 'controller' }] };
    expect(await row('addon', { version: '1.0.0', readiness })).toMatchObject({
      verdict: 'unversioned',
      reason: 'installed-unmanaged',
    });
  });
});

it('does not call the GPU Operator added while OLM runs it in another namespace', async () => {
  await cluster.apply([
    namespace('nvidia-gpu-operator'),
    workload('Deployment', 'nvidia-gpu-operator', 'gpu-operator'),
  ]);
  const args = ['--allow-empty'];
  expect(rowOf((await check({ 'gpu-operator': 'v26.7.0' }, { args })).json(), 'gpu-operator')).toMatchObject({
    reason: 'installed-unmanaged',
    explanation: expect.stringContaining('Deployment nvidia-gpu-operator/gpu-operator'),
  });
});

it('does not pass a control-plane upgrade while a component runs with no release', async () => {
  const own = await startCluster();
  onTestFinished(own.stop);
  await own.apply([namespace('cert-manager'), helmRevision({ name: 'cert-manager', version: 'v1.20.3' })]);
  const ask = (...args) => run(['upgrade-check', '-f', 'cluster', '--kubernetes', '1.35', ...args], own.kubeconfig);
  expect((await ask()).code).toBe(0);

  // No version of this one has a Kubernetes range.
  await own.apply([namespace('grove'), workload('Deployment', 'grove', 'grove-operator')]);
  expect(await ask()).toMatchObject({ code: 0, stdout: expect.stringContaining('Not checked: 1 component with') });

  await own.apply([namespace('olm'), workload('Deployment', 'olm', 'gpu-operator')]);
  expect(await ask()).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('Not checked: 2 components with no release.'),
    stderr: expect.stringContaining('cannot check gpu-operator against Kubernetes 1.35'),
  });
  expect((await ask('--to', fileWith(recipeOf({ 'cert-manager': 'v1.20.3' })), '-d', 'helm')).code).toBe(0);
});

it("checks the server's version, and with no --to what is installed", async () => {
  await install(
    helmRevision({ name: 'certs', namespace: 'security', version: 'v1.19.6', chart: { name: 'cert-manager' } }),
  );
  const rowFor = async (...args) =>
    rowOf((await run(['upgrade-check', '-f', 'cluster', '-t', 'json', ...args])).json(), 'cert-manager');
  expect(JSON.stringify((await rowFor()).route[0].steps)).toMatch(
    new RegExp(`helm upgrade certs .*? -n security .*?--kube-context ${cluster.context}`),
  );
  expect(await rowFor('--kubernetes', '1.35')).toBeUndefined();
  expect(await rowFor('--kubernetes', '1.36')).toMatchObject({ to: 'v1.19.6', reason: 'kubernetes-untested' });
  const future = fileWith({
    ...recipeOf({ 'cert-manager': 'v1.20.3' }),
    constraints: [{ name: 'K8s.server.version', value: '>= 1.99' }],
  });
  expect((await rowFor('--to', future)).reason).toBe('kubernetes-too-old');
});

describe('a fleet with a dead cluster', () => {
  let fleet;
  beforeAll(async () => {
    const kubeconfig = fileWith(readFileSync(cluster.kubeconfig));
    const config = (...args) => cluster.kubectl(['config', '--kubeconfig', kubeconfig, ...args]);
    await config('set-cluster', 'dead', `--server=https://127.0.0.1:${await freePort()}`);
    await config('set-credentials', 'dead', '--token=none');
    await config('set-context', 'dead', '--cluster=dead', '--user=dead');
    fleet = ['-k', kubeconfig, '--context', 'dead', '--context', cluster.context];
  });
  const same = { anchor: '1.0.0' };

  it.each([
    ['the clusters', () => ({ args: fleet })],
    ['a recipe, with nothing to test', () => ({ from: fileWith(recipeOf(same)), args: [...fleet, '--scan-cluster'] })],
  ])('reports on each, and does not pass, from %s', async (_, options) => {
    const { code, stderr, json } = await check(same, options());
    expect([code, stderr]).toEqual([3, expect.stringMatching(/^error: dead: .*ECONNREFUSED/)]);
    expect(json()).toMatchObject({
      status: 'unknown',
      clusters: [
        { context: 'dead', status: 'unknown', components: [], atRisk: { scanned: false } },
        { context: cluster.context, status: 'pass', unchanged: [{ component: 'anchor' }] },
      ],
    });
  });

  it('blames a record that does not load on the record, and on no cluster', async () => {
    const broken = dataWith({ anchor: { apiVersion: 'aicr.run/v9' } });
    const sides = ['-f', 'cluster', '--to', fileWith(recipeOf(same))];
    expect(await aicr(['upgrade-check', '--data', broken, ...sides, ...fleet])).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('upgrades.yaml:2:17: apiVersion'),
    });
  });

  it("prints a matrix, in which the live cluster's failure comes first", async () => {
    const args = ['upgrade-check', '-f', 'cluster', '--to', fileWith(recipeOf({ anchor: '2.0.0' })), '-d', 'helm'];
    const { code, stdout } = await run([...args, ...fleet]);
    expect(code).toBe(1);
    expect(stdout).toMatch(/^anchor +\? +unknown \(1\.0\.0\)$/m);
    expect(stdout).toMatch(/^\(cluster\) +COULD NOT CHECK +FAIL$/m);
    expect(stdout).toContain(`anchor: 1.0.0 -> 2.0.0, on ${cluster.context} (unknown)`);
    expect((await run([...args, ...fleet, '--no-fail-on-error'])).code).toBe(3);
  });
});

describe('a snapshot', () => {
  const addon = { version: '1.0.0', readiness: { namespace: 'addon' } };
  const target = {
    tuner: '3.0.0',
    queue: '3.0.0',
    ranged: '16.0.0',
    stray: '1.4.0',
    midway: '3.0.0',
    vault: '1.0.0',
    addon,
  };
  async function take(args, kubeconfig) {
    const file = join(folderWith(), 'snapshot.json');
    return { file, ...(await run(['snapshot', '-r', fileWith(recipeOf(target)), '-o', file, ...args], kubeconfig)) };
  }

  it("gives the cluster's report, and holds nothing of a release's values", async () => {
    await install(
      helmRevision({ name: 'vault', version: '1.0.0', values: { password: 'hunter2' }, manifest: 'hunter2' }),
    );
    const { file, code } = await take([]);
    expect([code, readFileSync(file, 'utf8').includes('hunter2')]).toEqual([0, false]);
    const [live, saved] = [await check(target), await check(target, { from: file, kubeconfig: 'none' })];
    expect({ ...saved.json(), from: 'cluster', to: live.json().to, notCompared: undefined }).toEqual(live.json());
    const scanned = await check(target, { from: file, kubeconfig: 'none', args: ['--scan-cluster'] });
    expect(scanned.json().components).toEqual(live.json().components);
  });

  it('cannot be checked if its inventory was left out, or forbidden', async () => {
    const kubeconfig = await allowedToList('workloads-only', ['apps', 'deployments', 'daemonsets', 'statefulsets']);
    for (const [{ file }, cause] of [
      [await take(['--no-inventory']), 'holds no release inventory'],
      [await take([], kubeconfig), 'when the snapshot was taken'],
    ]) {
      expect(await check(target, { from: file })).toMatchObject({
        code: 3,
        stdout: '',
        stderr: expect.stringContaining(cause),
      });
    }
  });
});
