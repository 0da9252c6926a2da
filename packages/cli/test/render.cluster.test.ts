import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { faultProxies } from '../../../tools/fault-proxy/index.ts';
import { startChartRepository, startCluster } from '../../../tools/test-cluster/index.ts';
import { aicr, folderWith } from './helpers.ts';
import { chartWith, crdOf, dataWith, fileWith, rowOf, transition } from './upgrade-fixtures.ts';

const core = (kind, name, more = {}) => ({ apiVersion: 'v1', kind, metadata: { name }, ...more });
const workload = (kind, name, { app = name, image = 'app:1', annotations = {} } = {}) => ({
  apiVersion: 'apps/v1',
  kind,
  metadata: { name },
  spec: {
    selector: { matchLabels: { app } },
    template: { metadata: { labels: { app }, annotations }, spec: { containers: [{ name: 'app', image }] } },
  },
});
const claim = (name, annotations) => ({
  ...core('PersistentVolumeClaim', name, {
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  }),
  metadata: { name, annotations },
});
function crdWith(kind, ...fields) {
  const crd = crdOf('example.com', kind, ['v1']);
  const spec = { type: 'object', properties: Object.fromEntries(fields.map((field) => [field, { type: 'string' }])) };
  crd.spec.versions[0].schema = { openAPIV3Schema: { type: 'object', properties: { spec } } };
  return crd;
}
const templates = (...objects) =>
  Object.fromEntries(objects.map((object, index) => [`templates/${index}.yaml`, object]));
const password = {
  'templates/secret.yaml':
    'apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nimmutable: true\nstringData: {a: {{ randAlphaNum 9 | quote }}}',
};
const random = workload('Deployment', 'steady', { annotations: { sum: '{{ randAlpha 9 }}' } });
const settings = core('ConfigMap', 'settings', { data: { size: '{{ .Values.size }}', extra: '{{ .Values.extra }}' } });

/** The files of each chart at 1.0.0 and at 1.1.0. A record calls each move safe. */
const CHARTS = {
  selector: [templates(workload('Deployment', 'a')), templates(workload('Deployment', 'a', { app: 'b' }))],
  deletes: [
    templates(
      crdOf('example.com', 'Lost', ['v1']),
      core('Namespace', 'lost'),
      claim('lost'),
      workload('StatefulSet', 'lost'),
      claim('kept', { 'helm.sh/resource-policy': 'keep' }),
      core('ConfigMap', 'harmless'),
    ),
    { 'crds/moved.yaml': crdOf('example.com', 'Lost', ['v1']), ...templates(core('ConfigMap', 'new')) },
  ],
  stored: [
    templates(crdOf('example.com', 'Stored', ['v1alpha1', 'v1beta1', 'v1'])),
    templates(crdOf('example.com', 'Stored', ['v1'])),
  ],
  field: [templates(crdWith('Field', 'used', 'unused', 'kept')), templates(crdWith('Field', 'kept'))],
  unread: [templates(crdWith('Unread', 'used', 'kept')), templates(crdWith('Unread', 'kept'))],
  api: [
    templates(core('ConfigMap', 'a')),
    templates({ apiVersion: 'policy/v1beta1', kind: 'PodDisruptionBudget', metadata: { name: 'a' } }),
  ],
  owner: [templates(core('ConfigMap', 'a')), templates(core('ConfigMap', 'a'), core('ConfigMap', 'taken'))],
  schema: [
    templates(settings),
    {
      ...templates(settings),
      'values.yaml': { size: 1 },
      'values.schema.json': { properties: { size: {} }, additionalProperties: false },
    },
  ],
  clean: ['app:1', 'app:2'].map((image) => ({
    ...templates(workload('Deployment', 'rolls', { image }), random, settings),
    'templates/api.yaml':
      '{{ if not (.Capabilities.APIVersions.Has "coordination.k8s.io/v1/Lease") }}{{ fail "no Lease" }}{{ end }}',
    'values.yaml': { size: 1 },
  })),
  generated: [password, password],
  broken: [templates(settings), { 'templates/a.yaml': '{{ fail (print "bad password " .Values.db.password) }}' }],
};
const VALUES = {
  schema: { size: 2, legacy: true },
  clean: { size: 2, extra: 'read', typo: 'unread' },
  broken: { db: { password: 'planted-secret' } },
};
const data = dataWith(
  Object.fromEntries(
    Object.keys(CHARTS).map((name) => [name, { transitions: [transition('<1.1.0', '1.1.0', 'safe')] }]),
  ),
);

let cluster;
let repository;
const recipeOf = (name, version) =>
  fileWith({
    componentRefs: [{ name, namespace: name, source: repository.url, chart: name, version, overrides: VALUES[name] }],
  });
const helm = (name, version) =>
  cluster.run('helm', [
    'upgrade',
    '--install',
    name,
    name,
    '--repo',
    repository.url,
    '--version',
    version,
    '-n',
    name,
    '--create-namespace',
    '-f',
    fileWith(VALUES[name] ?? {}),
  ]);
const check = (name, { from = 'cluster', to = '1.1.0', args = ['--data', data, '-t', 'json'] } = {}) =>
  aicr(['upgrade-check', '--render', '--from', from, '--to', recipeOf(name, to), '-d', 'helm', ...args], {
    env: cluster.env,
  });
const get = async (...args) => JSON.parse(await cluster.kubectl(['get', '-o', 'json', ...args]));

async function installed(name) {
  const { status, stderr } = await helm(name, '1.0.0');
  expect(status, stderr).toBe(0);
}

async function expectFindings(name, verdict, findings, options) {
  const result = await check(name, options);
  expect(result.code, result.stdout + result.stderr).toBe(verdict === 'safe' ? 0 : 1);
  const row = rowOf(result.json(), name);
  const brief = ({ reason, object, path }) => [reason, object?.kind, object?.name, path].filter(Boolean).join(' ');
  expect([row.verdict, (row.renderFindings ?? []).map(brief).sort()]).toEqual([verdict, findings.toSorted()]);
  return row;
}

beforeAll(async () => {
  cluster = await startCluster();
  repository = await startChartRepository(cluster.dir);
  await repository.publish(
    ...Object.entries(CHARTS).flatMap(([name, [old, current]]) => [
      chartWith(name, '1.0.0', old),
      chartWith(name, '1.1.0', current),
    ]),
  );
});
afterAll(() => Promise.all([repository?.stop(), cluster?.stop()]));

describe.concurrent('upgrade-check --render predicts what Helm then does', () => {
  it('with an immutable field, until the object is deleted', async () => {
    await installed('selector');
    const finding = ['immutable-field Deployment a spec.selector', 'workload-restart Deployment a'];
    expect(await expectFindings('selector', 'blocked', finding)).not.toHaveProperty('acceptId');
    await expectFindings('selector', 'blocked', finding, { from: recipeOf('selector', '1.0.0') });
    expect((await helm('selector', '1.1.0')).stderr).toContain('field is immutable');
    await installed('selector');
    await cluster.kubectl(['delete', '-n', 'selector', 'deployment/a']);
    await expectFindings('selector', 'safe', ['workload-restart Deployment a']);
    expect((await helm('selector', '1.1.0')).status).toBe(0);
  });

  it('with objects that hold data', async () => {
    await installed('deletes');
    const lost = [
      'CustomResourceDefinition losts.example.com',
      'Namespace lost',
      'PersistentVolumeClaim lost',
      'StatefulSet lost',
    ];
    await expectFindings(
      'deletes',
      'blocked',
      lost.map((object) => `object-deleted ${object}`),
    );
    expect((await helm('deletes', '1.1.0')).status).toBe(0);
    const left = await get(
      '-n',
      'deletes',
      '--ignore-not-found',
      'pvc/kept',
      ...lost.map((object) => object.replace(' ', '/')),
    );
    expect(
      left.items.filter(({ metadata }) => !metadata.deletionTimestamp).map(({ metadata }) => metadata.name),
    ).toEqual(['kept']);
  });

  it('with a CRD version that is stored, and not with one that never was', async () => {
    await installed('stored');
    const { explanation } = await expectFindings('stored', 'blocked', [
      'stored-version-dropped CustomResourceDefinition storeds.example.com',
    ]);
    expect(explanation).toContain('v1alpha1');
    expect((await helm('stored', '1.1.0')).stderr).toContain('storedVersions');
  });

  it('with a CRD field that an object uses', async () => {
    await installed('field');
    const object = (spec) => ({
      apiVersion: 'example.com/v1',
      kind: 'Field',
      metadata: { name: 'mine', namespace: 'field' },
      spec,
    });
    await cluster.apply(object({ kept: 'a' }));
    await expectFindings('field', 'safe', []);
    await cluster.apply(object({ kept: 'a', used: 'b' }));
    await expectFindings('field', 'blocked', [
      'crd-field-removed CustomResourceDefinition fields.example.com spec.used',
    ]);
    expect((await helm('field', '1.1.0')).status).toBe(0);
    await expect
      .poll(async () => (await get('-n', 'field', 'fields/mine')).spec, { timeout: 30_000 })
      .toEqual({ kept: 'a' });
  });

  it('with an API that is not served', async () => {
    await installed('api');
    await expectFindings('api', 'blocked', ['api-not-served']);
    expect((await helm('api', '1.1.0')).stderr).toContain('no matches for kind "PodDisruptionBudget"');
  });

  it('with an object of no release, or of another, until it is handed over', async () => {
    await installed('owner');
    const ownedBy = (name) => {
      const annotations = { 'meta.helm.sh/release-name': name, 'meta.helm.sh/release-namespace': 'owner' };
      const marks = name && { labels: { 'app.kubernetes.io/managed-by': 'Helm' }, annotations };
      return cluster.apply({
        ...core('ConfigMap', 'taken'),
        metadata: { name: 'taken', namespace: 'owner', ...marks },
      });
    };
    for (const [owner, words] of [
      [undefined, 'no Helm release'],
      ['other', 'the release owner/other'],
    ]) {
      await ownedBy(owner);
      expect((await expectFindings('owner', 'blocked', ['ownership-conflict ConfigMap taken'])).explanation).toContain(
        words,
      );
      expect((await helm('owner', '1.1.0')).stderr).toContain('invalid ownership metadata');
    }
    await ownedBy('owner');
    await expectFindings('owner', 'safe', []);
    expect((await helm('owner', '1.1.0')).status).toBe(0);
  });

  it("with a value that the chart's schema refuses", async () => {
    await installed('schema');
    await expectFindings('schema', 'blocked', ['unknown-value legacy']);
    expect((await helm('schema', '1.1.0')).stderr).toContain("'legacy' not allowed");
  });

  it('with a restart and an ignored value, which neither block nor make a move safe', async () => {
    await installed('clean');
    const findings = ['unknown-value typo', 'workload-restart Deployment rolls'];
    await expectFindings('clean', 'safe', findings);
    await expectFindings('clean', 'unknown', findings, { args: ['-t', 'json'] });
    expect((await check('clean', { args: [] })).stdout).toContain('Deployment clean/rolls restarts its pods');
    expect((await helm('clean', '1.1.0')).status).toBe(0);
    expect((await get('-n', 'clean', 'deployment/rolls')).metadata.generation).toBe(2);
    expect(await cluster.helm(['get', 'manifest', '-n', 'clean', 'clean'])).not.toContain('unread');
  });
});

describe.concurrent('upgrade-check --render cannot check', () => {
  it('a chart that does not render or cannot be pulled, and prints no secret of its values', async () => {
    await installed('broken');
    const result = await check('broken');
    expect(result).toMatchObject({ code: 3, stderr: expect.stringContaining('bad password (masked)') });
    expect(result.json().status).toBe('unknown');
    expect(result.stdout + result.stderr).not.toContain('planted-secret');
    expect(await check('broken', { to: '1.0.1', args: ['--allow-unknown'] })).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('not found'),
    });
  });

  it('a CRD that loses a field, while its API does not answer', async () => {
    await installed('unread');
    const metadata = { name: 'mine', namespace: 'unread' };
    await cluster.apply({ apiVersion: 'example.com/v1', kind: 'Unread', metadata, spec: { used: 'a' } });
    const startProxy = await faultProxies(cluster);
    async function codeWhile(at) {
      const proxy = await startProxy({ fault: '503', at });
      return (await check('unread', { args: ['--data', data, '-k', proxy.kubeconfig] }).finally(proxy.close)).code;
    }
    expect(await codeWhile(/^GET \/apis\/example\.com\/v1/)).toBe(3);
    // Another API that is down plays no part, and the field is found in use.
    expect(await codeWhile(/^GET \/apis\/autoscaling\/v1/)).toBe(1);
  });

  it('from a snapshot, which holds no manifests', async () => {
    await installed('generated');
    const snapshot = join(folderWith(), 'snapshot.json');
    await aicr(['snapshot', '-r', recipeOf('generated', '1.0.0'), '-o', snapshot], { env: cluster.env });
    expect(await check('generated', { from: snapshot })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('snapshot'),
    });
  });
});
