import { loadCatalog, resolveRecipe } from '@aicr/resolver';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startCluster, type TestCluster } from '../../../tools/test-cluster/index.ts';
import { parseSetting } from '../src/index.ts';
import { bundleOf, bundlesOf, documentsOf, offline } from './helpers.ts';
import { widgetCatalog } from './widgets.ts';

let cluster: TestCluster;

beforeAll(async () => {
  cluster = await startCluster();
  const objects = documentsOf(await offline('flux', 'install', '--export'));
  for (const object of objects.filter(({ kind }) => ['Namespace', 'CustomResourceDefinition'].includes(kind)))
    await cluster.apply(object);
  await cluster.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'argocd' } });
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  await cluster.apply({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'applications.argoproj.io' },
    spec: {
      group: 'argoproj.io',
      scope: 'Namespaced',
      names: { kind: 'Application', plural: 'applications' },
      versions: [{ name: 'v1alpha1', served: true, storage: true, schema }],
    },
  });
  await cluster.waitFor(
    async () => (await cluster.run('kubectl', ['wait', '--for=condition=Established', 'crd', '--all'])).status === 0,
  );
});
afterAll(() => cluster?.stop());

function shipped() {
  const catalog = loadCatalog();
  const recipe = resolveRecipe(catalog, {
    service: 'eks',
    accelerator: 'h100',
    os: 'ubuntu',
    intent: 'inference',
    platform: 'dynamo',
  });
  return [...bundlesOf([recipe], catalog, ['flux'])][0];
}

it.each([
  [
    'every kind of release',
    () =>
      bundleOf({
        deployer: 'flux',
        repo: 'git@git.example.com:fleet.git',
        settings: [parseSetting('widgets:a\\.b[0]=10000000')],
      }),
  ],
  ['a shipped recipe', shipped],
])("passes Flux's own CRDs with %s, and loses no field", async (_, make) => {
  const texts = [...make().files]
    .filter(([path]) => /^sources\/|(helmrelease|integers)\.yaml$/.test(path))
    .map(([, text]) => text);
  const input = texts.join('---\n');
  const args = ['apply', '--server-side', '--dry-run=server', '--validate=strict', '-o', 'json', '-f', '-'];
  expect(JSON.parse(await cluster.kubectl(args, { input })).items).toMatchObject(documentsOf(input));
});

describe.each(['flux', 'argocd'])('the downgrade policy for %s', (deployer) => {
  /** The object that deploys a chart. Each test has a name of its own. */
  function objectAt(name, version, entry = {}) {
    const files = widgetCatalog(1);
    files['registry.yaml'].components.push({ name, ...entry });
    const recipe = { componentRefs: [{ name, source: 'https://charts.example.com', version }] };
    const bundle = bundleOf({ deployer, files, recipe });
    return bundle.yaml(bundle.yaml('bundle-info.yaml').layout.releases[0].manifest);
  }
  const apply = (object, ...flags) =>
    cluster.run('kubectl', ['apply', '--server-side', ...flags, '-f', '-'], { input: JSON.stringify(object) });

  beforeAll(async () => {
    for (const object of documentsOf(bundleOf({ deployer }).files.get('crd-downgrade-policy.yaml')))
      await cluster.apply(object);
    await apply(objectAt('probe', '2.0.0'));
    await cluster.waitFor(async () => (await apply(objectAt('probe', '1.0.0'), '--dry-run=server')).status !== 0);
  });

  it.each([
    ['v1.9.0', 'v1.10.0', true],
    ['1.0.0', 'v1.0.0+build', true],
    ['1.0.0-rc.2', '1.0.0', true],
    ['1.0.0', '>=0.9', true],
    ['v1.10.0', 'v1.9.9', false],
    ['0.1.0-alpha.11', '0.1.0-alpha.6', false],
  ])('lets %s move to %s: %s', async (from, to, allowed) => {
    const name = `move-${(from + to).replace(/\W/g, '')}`;
    expect((await apply(objectAt(name, from))).status).toBe(0);
    const { stderr } = await apply(objectAt(name, to));
    expect(stderr).toEqual(allowed ? '' : expect.stringContaining(`this downgrades ${name} from ${from}`));
  });

  it('allows one downgrade after the command that its message gives', async () => {
    // Flux applies on the server and takes over conflicts. Argo CD's parent Application applies as kubectl does.
    const flags = deployer === 'flux' ? ['--server-side', '--force-conflicts'] : [];
    async function sync(version) {
      const input = JSON.stringify(objectAt('allowed', version));
      return (await cluster.run('kubectl', ['apply', ...flags, '-f', '-'], { input })).stderr;
    }
    await sync('2.0.0');
    const [, command] = /allow it with: kubectl (.*)/.exec(await sync('1.0.0'));
    await cluster.kubectl(command.split(' '));
    expect(await sync('1.0.0')).toBe('');
    expect(await sync('2.0.0')).toBe('');
    expect(await sync('1.0.0')).toContain('this downgrades');
  });

  it('allows the downgrade of a chart with no CRDs', async () => {
    for (const version of ['2.0.0', '1.0.0']) {
      expect((await apply(objectAt('plain', version, { installsCRDs: false }))).status).toBe(0);
    }
  });

  it('stops an older bundle that has no annotations, but not one of the same version', async () => {
    const bare = (object) => ({ ...object, metadata: { ...object.metadata, annotations: {} } });
    await apply(objectAt('bare', '2.0.0'));
    expect((await apply(bare(objectAt('bare', '1.0.0')))).stderr).toContain('this downgrades');
    expect((await apply(bare(objectAt('bare', '2.0.0')))).stderr).toBe('');
  });
});

describe("Argo CD's keep policy", () => {
  const ARGO = ['--as=system:serviceaccount:argocd:argocd-application-controller', '--as-group=system:masters'];
  const KEPT = { 'helm.sh/resource-policy': 'keep' };
  const trackedBy = (application) => ({ 'argocd.argoproj.io/tracking-id': `${application}:/ConfigMap:default/a` });

  async function prune(name, metadata, as = ARGO) {
    await cluster.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace: 'default', ...metadata } });
    return (await cluster.run('kubectl', ['delete', 'configmap', name, ...as])).stderr;
  }
  const kept = { annotations: { ...KEPT, ...trackedBy('widget-operator') } };

  beforeAll(async () => {
    for (const object of documentsOf(bundleOf({ deployer: 'argocd' }).files.get('keep-policy.yaml')))
      await cluster.apply(object);
    await cluster.waitFor(async () => (await prune('probe', kept)) !== '');
  });

  it.each([
    ['tracked-by-annotation', kept],
    ['tracked-by-label', { annotations: KEPT, labels: { 'app.kubernetes.io/instance': 'widget-operator' } }],
  ])('refuses to prune a kept object, %s, and gives a command that marks it', async (name, metadata) => {
    const [, command] = /keep it with: kubectl (.*)/.exec(await prune(name, metadata));
    await cluster.kubectl(command.split(' '));
    const { annotations } = (await cluster.request('GET', `/api/v1/namespaces/default/configmaps/${name}`)).metadata;
    expect(annotations['argocd.argoproj.io/sync-options']).toBe('Prune=false');
  });

  it('does the same for a cluster-scoped object', async () => {
    const metadata = { name: 'kept', ...kept };
    await cluster.apply({ apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata });
    const { stderr } = await cluster.run('kubectl', ['delete', 'clusterrole', 'kept', ...ARGO]);
    expect(await cluster.kubectl(/keep it with: kubectl (.*)/.exec(stderr)[1].split(' '))).toContain('annotated');
  });

  it.each([
    ['not-kept', { annotations: trackedBy('widget-operator') }],
    ['without-annotations', {}],
    ['of-another-application', { annotations: { ...KEPT, ...trackedBy('other') } }],
    ['a-hook', { annotations: { ...kept.annotations, 'helm.sh/hook': 'pre-upgrade' } }],
    ['deleted-by-a-person', kept, []],
  ])('lets an object go that is %s', async (name, metadata, as) => {
    expect(await prune(name, metadata, as)).toBe('');
  });
});
