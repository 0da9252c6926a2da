import { capturedInventory, captureInventory } from '@aicr/inventory';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { helmRevision } from '../../../tools/stack/releases.ts';
import { catalogOf, compareCluster, guidance, readerOf, rowOf, transition as t } from './fixtures.ts';

const catalog = catalogOf({ widget: { transitions: [t('<2.0.0', '2.0.0', 'safe')] }, anchor: undefined });
const anchor = helmRevision({ name: 'anchor', version: '1.0.0' });
const release = (options = {}) => helmRevision({ name: 'widget', namespace: 'widget', version: '1.0.0', ...options });
const check = (objects, widget = '2.0.0', fails) =>
  compareCluster(catalog, readerOf([anchor, ...objects], fails), { anchor: '1.0.0', widget });
const stamp = (version, by, more) => ({
  annotations: { 'aicr.run/component-version': version, 'aicr.run/generated-by': by, ...more },
});
const asWidget = { chart: { name: 'widget' } };
const read = (from) => ({ from, verdict: 'safe' });
const doubt = (reason, text = '') => ({
  verdict: 'unversioned',
  reason,
  explanation: expect.stringContaining(text),
  failsRun: true,
});
const renamed = (from) => ({
  from: '1.0.0',
  reason: 'identity-changed',
  identityChanges: [{ field: 'release', from, to: 'widget/widget' }],
});
const added = { change: 'added' };

describe('Helm storage', () => {
  const history = (...statuses) =>
    statuses.map((status, index) => release({ revision: index + 1, version: `1.${index + 1}.0`, status }));
  const emptied = (options) => ({ ...release(options), data: {} });

  it.each([
    ['a ConfigMap', [release({ driver: 'ConfigMap' })], read('1.0.0')],
    ['revision 10 after revision 9', history(...Array(9).fill('superseded'), 'deployed'), read('1.10.0')],
    [
      'a pending upgrade',
      history('superseded', 'superseded', 'deployed', 'pending-upgrade'),
      {
        from: '1.3.0',
        ...doubt('release-not-deployed', 'is pending-upgrade, and the last deployed is revision 3 (1.3.0)'),
      },
    ],
    [
      'a failed rollback',
      history('superseded', 'superseded', 'failed'),
      { from: '1.2.0', ...doubt('release-not-deployed', 'the last deployed is revision 2') },
    ],
    [
      'a history whose newest revision was deleted',
      history('superseded', 'superseded'),
      doubt('release-not-deployed', 'is superseded'),
    ],
    ['a failed install', history('failed'), doubt('release-not-deployed', 'none was ever deployed')],
    ['an uninstalled release', history('superseded', 'uninstalled'), added],
    [
      'a Secret with no payload',
      [emptied()],
      doubt('release-unreadable', 'Secret widget/sh.helm.release.v1.widget.v1'),
    ],
    ['a broken newest revision', [release(), emptied({ revision: 2 })], doubt('release-unreadable')],
    ['a broken release with a generated name', [emptied({ name: 'widget-1712345678' })], doubt('release-unreadable')],
    ['a stamped wrapper', [release({ version: '0.9.0', chart: stamp('1.4.0', '0.9.0') })], read('1.4.0')],
    [
      'an unstamped wrapper',
      [release({ version: '0.1.0', chart: { appVersion: '0.1.0' } })],
      doubt('not-comparable', 'wrapper'),
    ],
    [
      'an unstamped wrapper of a locked chart',
      [
        release({
          version: '0.1.0',
          chart: { dependencies: [{ name: 'widget', version: '1.x' }] },
          lock: { dependencies: [{ name: 'widget', version: '1.3.0' }] },
        }),
      ],
      read('1.3.0'),
    ],
    ['an upstream chart at 0.1.0', [release({ version: '0.1.0', chart: { appVersion: '3.2.1' } })], read('0.1.0')],
    ["Go AICR's own version as the stamp", [release({ chart: stamp('1.0.0', '1.0.0') })], doubt('not-comparable')],
    [
      "Flux's name",
      [release({ name: 'widget-widget', namespace: 'flux-system', targetNamespace: 'widget', ...asWidget })],
      renamed('flux-system/widget-widget'),
    ],
    ['a generated name', [release({ name: 'widget-1712345678', ...asWidget })], renamed('widget/widget-1712345678')],
    ['any name', [release({ name: 'prod', ...asWidget })], renamed('widget/prod')],
    ['a name before a chart', [release(), release({ name: 'prod', version: '1.5.0', ...asWidget })], read('1.0.0')],
    ['a similar name of another chart', [release({ name: 'widget-dashboard' }), release({ name: 'my-widget' })], added],
    [
      'injected releases',
      ['pre', 'premigrate', 'postmigrate', 'post'].map((role) => release({ name: `widget-${role}`, ...asWidget })),
      added,
    ],
    [
      'a moved namespace',
      [release({ namespace: 'old' })],
      { reason: 'identity-changed', identityChanges: [{ from: 'old', to: 'widget' }] },
    ],
    ['another chart under its name', [release({ chart: { name: 'fork' } })], { reason: 'identity-changed' }],
    [
      'twins that the namespace tells apart',
      [release({ namespace: 'test', version: '1.5.0' }), release()],
      read('1.0.0'),
    ],
    [
      'twins that it does not',
      [release({ namespace: 'a' }), release({ namespace: 'b' })],
      doubt('release-ambiguous', 'a/widget (1.0.0) and Helm release b/widget'),
    ],
    ['both drivers', [release(), release({ driver: 'ConfigMap' })], doubt('release-ambiguous')],
  ])('reads %s', async (_, objects, expected) => {
    const report = await check(objects);
    expect(rowOf(report)).toMatchObject(expected);
    expect(report.unchanged).toMatchObject([{ component: 'anchor', origin: { source: 'helm', revision: 1 } }]);
  });

  it('reads a name that Flux has shortened', async () => {
    const [namespace, name] = ['accelerated-compute-platform-system', 'network-fabric-operator'];
    const stored = release({
      name: 'accelerated-compute-platform-system-netw-bdb5fe3d368a',
      namespace,
      chart: { name: 'x' },
    });
    const report = await compareCluster(catalog, readerOf([stored]), {
      [name]: { version: '1.0.0', namespace, chart: undefined, source: undefined },
    });
    expect(report.components).toMatchObject([{ component: name, from: '1.0.0', change: 'identity' }]);
  });

  it.each([
    ['our stamp', stamp('1.2.0', '0.9.0'), '1.2.0'],
    ["our stamp at aicr's own version", stamp('0.9.0', '0.9.0', { 'aicr.run/content-digest': 'sha256:0' }), '0.9.0'],
    ["Go AICR's stamp", stamp('0.22.0', '0.22.0'), '0.0.0'],
    ['no stamp', {}, '0.0.0'],
  ])('reads manifests with %s', async (_, chart, from) => {
    const report = await check([release({ version: '0.1.0', chart })], { source: '', manifestVersion: '2.0.0' });
    expect(rowOf(report)).toMatchObject(read(from));
  });

  it('fetches only the newest revision of what it needs', async () => {
    const reader = readerOf([
      ...history('superseded', 'deployed'),
      helmRevision({ name: 'unrelated', version: '1.0.0' }),
    ]);
    await compareCluster(catalog, reader, { widget: '2.0.0' });
    expect(reader.fetched).toEqual(['sh.helm.release.v1.widget.v2']);
  });

  it.each(['secrets', 'configmaps', 'applications'])('gives no verdict if %s cannot be listed', async (plural) => {
    const fails = (resource) => (resource.plural === plural ? 'forbidden' : undefined);
    await expect(check([release()], '2.0.0', fails)).rejects.toThrow(`cannot list ${plural}`);
  });

  it.each(['widget', 'prod'])('does not pass if the release %s cannot be fetched', async (name) => {
    const fails = (_, { metadataOnly, fieldSelector, labelSelector }) =>
      !metadataOnly && (fieldSelector ?? labelSelector)?.includes(name) ? 'api-error' : undefined;
    expect(await check([release({ name, ...asWidget })], '2.0.0', fails)).toMatchObject({
      status: 'unknown',
      errors: [expect.any(String)],
    });
  });

  it('takes a cluster with none of the components for the wrong one', async () => {
    await expect(compareCluster(catalog, readerOf([]), { widget: '2.0.0' })).rejects.toThrow('`allowEmpty`');
    const pruned = compareCluster(catalog, readerOf([anchor]), { widget: '2.0.0' }, { deployer: 'flux' });
    await expect(pruned).rejects.toThrow('`allowEmpty`');
    expect((await compareCluster(catalog, readerOf([]), { widget: '2.0.0' }, { allowEmpty: true })).status).toBe(
      'pass',
    );
  });

  it('finds a replaced component that the registry no longer has', async () => {
    const renamed = catalogOf({ widget: { replaces: { component: 'gadget', renamed: true, ...guidance('manual') } } });
    const report = await compareCluster(renamed, readerOf([release({ name: 'gadget' })]), { widget: '1.0.0' });
    expect(report.components).toMatchObject([{ change: 'replaced', from: 'gadget', verdict: 'manual' }]);
  });
});

describe('Argo CD', () => {
  const chart = (targetRevision, name = 'widget') => ({
    repoURL: 'https://charts.example.com',
    chart: name,
    targetRevision,
  });
  const git = { repoURL: 'https://git.example.com/config', targetRevision: 'v1.9.0', path: 'widget' };
  const stamped = (value) => ({ ...git, helm: { parameters: [{ name: 'aicrComponentVersion', value }] } });
  const here = { server: 'https://kubernetes.default.svc', namespace: 'widget' };
  const synced = (source) => ({ history: [{ id: 0, source, revision: source.targetRevision }] });
  const application = (status, { name = 'widget', destination = here, source = chart('2.0.0') } = {}) => ({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: 'argocd' },
    spec: { destination, source },
    status: { sync: { status: 'OutOfSync', comparedTo: { source } }, ...status },
  });
  const old = synced(chart('1.0.0'));
  const aimedAt = (destination) => application(old, { destination: { namespace: 'widget', ...destination } });
  const attempt = (phase, version, more) => ({
    operationState: { phase, syncResult: { source: chart(version), ...more } },
  });
  const registered = (name, server) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name, namespace: 'argocd', labels: { 'argocd.argoproj.io/secret-type': 'cluster' } },
    data: { name: btoa(name), server: btoa(server) },
  });

  it.each([
    [
      'the last sync, not the spec',
      [application(old)],
      { ...read('1.0.0'), origin: { source: 'argocd', namespace: 'argocd' } },
    ],
    [
      'the highest id',
      [
        application({
          history: [
            { id: 10, source: chart('1.1.0') },
            { id: 9, source: chart('1.0.0') },
          ],
        }),
      ],
      read('1.1.0'),
    ],
    [
      "a range, at its source's index",
      [
        application({
          history: [{ sources: [{ ...git, ref: 'values' }, chart('^1.17.0')], revisions: ['1.9.0', '1.18.0'] }],
        }),
      ],
      read('1.18.0'),
    ],
    [
      'a range that nothing resolved',
      [application({ history: [{ source: chart('^1.17.0') }] })],
      doubt('not-comparable', '^1.17.0'),
    ],
    [
      'one chart of several',
      [application({ history: [{ sources: [chart('7.0.0', 'cache'), chart('1.0.0')] }] })],
      read('1.0.0'),
    ],
    [
      'an OCI artifact',
      [
        application({
          history: [
            {
              source: { repoURL: 'oci://example.com/widget', path: '.', targetRevision: '1.0.0' },
              revision: 'sha256:0',
            },
          ],
        }),
      ],
      read('1.0.0'),
    ],
    ['a stamped path', [application(synced(stamped('1.2.0')), { source: stamped('2.0.0') })], read('1.2.0')],
    [
      'a path whose Git tag looks like a version',
      [application(synced(git))],
      doubt('not-comparable', 'deploys a path'),
    ],
    ['no sync yet', [application({})], doubt('release-not-deployed', 'no completed sync')],
    ['a failed first sync', [application(attempt('Failed', '2.0.0'))], doubt('release-not-deployed')],
    ['no history, after a sync', [application(attempt('Succeeded', '1.0.0'))], read('1.0.0')],
    [
      'no history, in sync',
      [application({ sync: { status: 'Synced', comparedTo: { source: chart('1.0.0') } } })],
      read('1.0.0'),
    ],
    ['a failed sync to the target', [application({ ...old, ...attempt('Failed', '2.0.0') })], read('1.0.0')],
    [
      'a failed sync to another version',
      [application({ ...old, ...attempt('Failed', '3.0.0') })],
      doubt('release-not-deployed', '3.0.0'),
    ],
    [
      'a destination that has moved since the last sync',
      [application({ ...old, ...attempt('Succeeded', '1.0.0', { resources: [{ namespace: 'old' }] }) })],
      { reason: 'identity-changed' },
    ],
    [
      'a prefixed name',
      [application(synced(stamped('1.2.0')), { name: 'prod-widget' })],
      { ...renamed('widget/prod-widget'), from: '1.2.0' },
    ],
    [
      "another component's stamp under a similar name",
      [
        application(synced({ ...git, helm: { ...stamped('1.2.0').helm, releaseName: 'big-widget' } }), {
          name: 'big-widget',
        }),
      ],
      added,
    ],
    ['any name', [application(old, { name: 'platform' })], renamed('widget/platform')],
    ['in-cluster by name', [aimedAt({ name: 'in-cluster' })], read('1.0.0')],
    ['a registered name', [aimedAt({ name: 'home' }), registered('home', here.server)], read('1.0.0')],
    ["the cluster's own address", [aimedAt({ server: 'https://api.example.com:6443/' })], read('1.0.0')],
    ['another address', [aimedAt({ server: 'https://spoke.example.com' })], added],
    ["another cluster's name", [aimedAt({ name: 'spoke' }), registered('spoke', 'https://spoke.example.com')], added],
    [
      'a Helm release beside it',
      [application(old), release()],
      doubt('release-ambiguous', 'Argo CD Application argocd/widget'),
    ],
  ])('reads %s', async (_, objects, expected) => {
    expect(rowOf(await check(objects))).toMatchObject(expected);
  });

  it('survives any status', async () => {
    const keys = fc.constantFrom(
      'history',
      'source',
      'sources',
      'sync',
      'status',
      'comparedTo',
      'operationState',
      'syncResult',
      'chart',
      'helm',
    );
    const property = fc.asyncProperty(fc.object({ key: keys, maxDepth: 4 }), async (status) => {
      expect(rowOf(await check([application(status)])).failsRun).toBe(true);
    });
    await fc.assert(property, { seed: 5, numRuns: 200 });
  });
});

describe('a component that no release records', () => {
  const deployment = (name, metadata) => ({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace: 'widget', ...metadata },
  });
  const ofAnchor = {
    labels: { 'app.kubernetes.io/managed-by': 'Helm' },
    annotations: { 'meta.helm.sh/release-name': 'anchor' },
  };
  const contract = (fields) => ({ version: '2.0.0', readiness: { namespace: 'widget', ...fields } });
  const named = contract({ workloads: [{ kind: 'Deployment', name: 'manager' }] });
  const unmanaged = doubt('installed-unmanaged');
  const onlyCrds = { version: '2.0.0', crds: ['widgets.example.com'] };
  const crd = (metadata) => ({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'widgets.example.com', ...metadata },
  });

  it.each([
    ['a named workload', named, deployment('manager'), unmanaged],
    ["a named workload in another component's release", named, deployment('manager', ofAnchor), unmanaged],
    ['another workload', named, deployment('other'), added],
    [
      'a selected workload',
      contract({ selector: 'app=widget' }),
      deployment('x', { labels: { app: 'widget' } }),
      unmanaged,
    ],
    ['anything in its namespace', contract(), deployment('x'), unmanaged],
    ['a neighbour in its namespace', contract(), deployment('x', ofAnchor), added],
    [
      'a node tuning',
      { source: '', nodeTunings: ['tuning'] },
      { apiVersion: 'skyhook.nvidia.com/v1alpha1', kind: 'Skyhook', metadata: { name: 'tuning' } },
      unmanaged,
    ],
    ['a CRD, if it has nothing else', onlyCrds, crd(), doubt('installed-unmanaged', 'CRD widgets.example.com')],
    ...['premigrate', 'postmigrate', 'readiness'].map((role) => [
      `a neighbour from another component's ${role} release`,
      contract(),
      deployment('x', { ...ofAnchor, annotations: { 'meta.helm.sh/release-name': `anchor-${role}` } }),
      added,
    ]),
    ['another CRD', onlyCrds, crd({ name: 'gadgets.example.com' }), added],
    ["a CRD in another component's release", onlyCrds, crd(ofAnchor), added],
    ['a CRD that an uninstall left behind', { ...named, ...onlyCrds }, crd(), added],
  ])('is judged by %s', async (_, widget, object, expected) => {
    expect(rowOf(await check([object], widget))).toMatchObject(expected);
  });

  it.each([
    ['takes over the CRDs of a dependent that is upgraded', '2.0.0', added],
    ['does not take them over from one that stays', '1.0.0', unmanaged],
  ])('%s', async (_, version, expected) => {
    const to = { anchor: { version, dependencyRefs: ['widget'] }, widget: onlyCrds };
    expect(rowOf(await compareCluster(catalog, readerOf([anchor, crd()]), to))).toMatchObject(expected);
  });

  it('is not called added if its workloads cannot be listed', async () => {
    const report = await check([], named, ({ plural }) => (plural === 'deployments' ? 'forbidden' : undefined));
    expect(report).toMatchObject({ status: 'unknown', components: [{ reason: 'presence-unchecked' }] });
  });
});

describe('a captured inventory', () => {
  const snapshot = { name: 'snapshot.json', text: '{}' };
  const capture = async (...args) =>
    JSON.parse(JSON.stringify(await captureInventory({ reader: () => readerOf(...args) }, catalog)));

  it('gives the same rows, and holds no values or manifests', async () => {
    const objects = [anchor, release({ name: 'prod', values: { key: 'hunter2' }, manifest: 'hunter2', ...asWidget })];
    const releases = capturedInventory(await capture(objects), snapshot);
    expect(JSON.stringify(releases)).not.toContain('hunter2');
    const report = await compareCluster(catalog, readerOf([]), { anchor: '1.0.0', widget: '2.0.0' }, { releases });
    expect({ ...report, notCompared: undefined }).toEqual(await check(objects.slice(1)));
  });

  it('is never read as an empty cluster', async () => {
    const failed = await capture([], () => 'forbidden');
    expect(() => capturedInventory(failed, snapshot)).toThrow('forbidden (when the snapshot was taken)');
    expect(() => capturedInventory(undefined, snapshot)).toThrow('holds no release inventory');
    expect(() => capturedInventory({ notes: [] }, snapshot)).toThrow('"releases" is missing');
  });
});

it.each([
  ['widget', 'safe'],
  ['widget-widget', 'unknown'],
])('checks the installed release %s against where a Flux bundle would store it', async (name, verdict) => {
  const to = {
    name: 'bundle',
    stack: new Map([['widget', { version: '2.0.0', namespace: 'widget', releaseName: 'widget' }]]),
  };
  const report = await compareCluster(catalog, readerOf([release({ name, ...asWidget })]), { widget: '2.0.0' }, { to });
  expect(rowOf(report).verdict).toBe(verdict);
});
