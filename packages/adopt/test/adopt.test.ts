import { inheritRecipe, loadCatalog } from '@aicr/resolver';
import { loadDocument, RECIPE, toYaml } from '@aicr/schema';
import { describe, expect, it } from 'vitest';
import { inferCriteria } from '../src/criteria.ts';
import { adoptRecipe } from '../src/index.ts';

const catalog = loadCatalog();
const deployment = (name, namespace?) => ({ kind: 'Deployment', name, namespace });

function release(name, chart, rest = {}) {
  const { namespace = 'infra', values = {}, ...others } = rest;
  const objects = [deployment(`${name}-${chart}`)];
  return {
    origin: { source: 'helm', name, namespace },
    namespace,
    chart,
    chartVersion: '1.2.3',
    objects,
    contents: { values },
    ...others,
  };
}

function adopt(releases, options = {}) {
  const { recipe, notes, errors } = adoptRecipe({ releases, nodes: [], notes: [] }, catalog, options);
  const loaded = loadDocument(RECIPE, { name: 'recipe.yaml', text: toYaml(recipe) });
  return { recipe: loaded, refs: loaded.componentRefs, notes: notes.join('\n'), errors };
}

describe('the recipe of a cluster', () => {
  it("has each release's own name, namespace, version and workloads", () => {
    const objects = [
      deployment('certs-cert-manager'),
      deployment('helper', 'other'),
      { kind: 'CustomResourceDefinition', name: 'as.example.com' },
    ];
    const { refs, recipe } = adopt([release('certs', 'cert-manager', { objects })]);
    expect(recipe.apiVersion).toBe('aicr.run/v2alpha1');
    expect(refs).toMatchObject([
      {
        name: 'cert-manager',
        releaseName: 'certs',
        namespace: 'infra',
        version: '1.2.3',
        source: 'https://charts.jetstack.io',
        readiness: { namespace: 'infra', workloads: [{ name: 'certs-cert-manager' }] },
        expectedResources: [deployment('helper', 'other')],
        crds: expect.arrayContaining(['as.example.com']),
        values: {},
      },
    ]);
    expect(refs[0].valuesOmitted).toBeUndefined();
  });

  it("checks a whole namespace only where the release is alone, and still requires an operator's workloads", () => {
    const gpu = release('gpu', 'gpu-operator', { objects: [deployment('gpu-operator')] });
    const alone = adopt([gpu]).refs[0].readiness;
    const shared = adopt([gpu, release('shop', 'shop')]).refs[0].readiness;
    expect([alone.selector, shared.selector]).toEqual([{}, undefined]);
    expect(shared.workloads.find(({ name }) => name === 'nvidia-operator-validator')).not.toHaveProperty('optional');
  });

  it('checks nothing else in the namespace of a chart that has no operator', () => {
    expect(adopt([release('certs', 'cert-manager')]).refs[0].readiness.selector).toBeUndefined();
  });

  it('does not let a renamed workload be scaled to zero', () => {
    const minReplicasOf = (chart, ...names) =>
      adopt([release('x', chart, { objects: names.map((name) => deployment(name)) })])
        .refs[0].readiness.workloads.slice(0, names.length)
        .map(({ minReplicas }) => minReplicas);
    expect(minReplicasOf('cert-manager', 'cm', 'cm-webhook')).toEqual([1, 1]);
    expect(minReplicasOf('cert-manager', 'cert-manager', 'extra')).toEqual([1, undefined]);
  });

  it("lets a chart's DaemonSet for Windows be idle", () => {
    const objects = ['ebs-csi-node', 'ebs-csi-node-windows'].map((name) => ({ kind: 'DaemonSet', name }));
    const { allowIdle } = adopt([release('disks', 'aws-ebs-csi-driver', { objects })]).refs[0].readiness;
    expect([...new Set(allowIdle)]).toEqual(['ebs-csi-node-windows']);
  });

  it('copies values only on request, and marks those that it left out', () => {
    const releases = [release('certs', 'cert-manager', { values: { token: 'hunter2', enabled: false } })];
    expect(JSON.stringify(adopt(releases))).not.toContain('hunter2');
    expect(adopt(releases).refs[0].valuesOmitted).toBe(true);
    const { recipe, refs } = adopt(releases, { withValues: true });
    expect([recipe.metadata.sensitive, refs[0].values, refs[0].valuesOmitted]).toEqual([
      true,
      releases[0].contents.values,
      undefined,
    ]);
    expect(inheritRecipe(catalog, recipe).recipe.componentRefs).toMatchObject([
      { releaseName: 'certs', values: refs[0].values },
    ]);
  });

  it('keeps the switches that its contract reads', () => {
    const values = { prometheus: { enabled: false, token: 'hunter2' }, other: true };
    const [ref] = adopt([release('mon', 'kube-prometheus-stack', { values })]).refs;
    expect([ref.values, ref.valuesOmitted]).toEqual([{ prometheus: { enabled: false } }, true]);
  });

  it('does not take the values of an Application for whole if some are in Git', () => {
    const { refs } = adopt([release('certs', 'cert-manager', { hasValuesFiles: true })], { withValues: true });
    expect(refs[0].valuesOmitted).toBe(true);
  });

  it.each([
    ['flux', '1.17.2+0123456789ab', 'v1.17.2'],
    ['flux', 'v1.17.2', 'v1.17.2'],
    ['helm', '1.17.2+own', '1.17.2+own'],
  ])('gives a release of %s at %s the version %s', (deployer, chartVersion, expected) => {
    expect(adopt([release('certs', 'cert-manager', { deployer, chartVersion })]).refs[0].version).toBe(expected);
  });

  it('says what Flux does to a release that a bundle would not', () => {
    const flux = (rest) =>
      adopt([release('certs', 'cert-manager', { deployer: 'flux', ...rest })], { withValues: true });
    expect([flux().refs[0].valuesOmitted, flux().errors]).toEqual([undefined, []]);
    expect(flux().notes).toContain('Flux manages cert-manager');
    expect(flux({ hasPostRenderers: true }).refs[0].valuesOmitted).toBe(true);
    expect(flux({ fluxForbidden: true }).errors).toEqual([expect.stringContaining('permission to list HelmReleases')]);
  });

  it('gives no source to a chart that is wrapped by one of the same name', () => {
    const dependencies = [{ name: 'cert-manager', version: 'v1.17.2' }];
    const [ref] = adopt([release('cert-manager', 'cert-manager', { dependencies })]).refs;
    expect([ref.version, ref.source]).toEqual(['v1.17.2', undefined]);
  });

  it("gives an Application's OCI repository the scheme that Helm needs", () => {
    const [ref] = adopt([release('kueue', 'kueue', { repository: 'registry.example/charts' })]).refs;
    expect(ref.source).toBe('oci://registry.example/charts');
  });

  it('takes a recorded repository, and assumes none for another chart', () => {
    const { refs, notes } = adopt([
      release('certs', 'cert-manager', { repository: 'oci://mirror.example.com' }),
      release('kueue', 'kueue-fork'),
    ]);
    expect(refs.map(({ source }) => source)).toEqual(['oci://mirror.example.com', undefined]);
    expect(notes).toContain("could not tell the repository of kueue's chart");
  });

  it('names the releases that it does not know, and includes one on request', () => {
    const releases = [release('certs', 'cert-manager'), release('my.shop', 'shop'), release('db', 'redis')];
    expect(adopt(releases).notes).toContain('did not recognise 2 releases: infra/my.shop (shop), infra/db (redis)');
    expect(adopt(releases, { include: ['my.shop'] }).refs[1]).toMatchObject({
      name: 'my-shop',
      releaseName: 'my.shop',
      chart: 'shop',
    });
    expect(() => adopt(releases, { include: ['my-shop'] })).toThrow('did you mean my.shop?');
    expect(() => adopt(releases.slice(1))).toThrow(/found none of the catalog's components.*\ndid not recognise 2/);
  });

  it('asks which of two releases is the component', () => {
    const releases = ['a', 'b'].map((namespace) => release('certs', 'cert-manager', { namespace }));
    expect(() => adopt(releases)).toThrow('Choose one with `include: NAMESPACE/NAME`');
    expect(() => adopt(releases, { include: ['certs'] })).toThrow('expected one of a/certs, b/certs');
    expect(adopt(releases, { include: ['b/certs'] }).refs).toMatchObject([{ name: 'cert-manager', namespace: 'b' }]);
  });

  it('is not written if a release could not be read, and keeps a component whose record is corrupt', () => {
    const broken = (kind) => ({
      origin: { source: 'helm', name: 'kueue', namespace: 'q' },
      namespace: 'q',
      problem: { kind, message: 'it broke' },
    });
    expect(() => adopt([release('certs', 'cert-manager'), broken('unread')])).toThrow(
      'could not read Helm release q/kueue',
    );
    expect(adopt([broken('corrupt')])).toMatchObject({
      errors: [expect.stringContaining('the version of kueue')],
      refs: [{ readiness: { namespace: 'q' }, valuesOmitted: true }],
    });
  });
});

describe('criteria', () => {
  const node = (providerID, labels, osImage = 'Ubuntu 24.04.2 LTS') => ({
    metadata: { name: 'n', labels },
    spec: { providerID },
    status: { nodeInfo: { osImage } },
  });
  const type = (name) => ({ 'node.kubernetes.io/instance-type': name });
  const product = (name) => ({ 'nvidia.com/gpu.present': 'true', 'nvidia.com/gpu.product': name });

  it.each([
    [node('aws:///us-east-1a/i-1', type('p5.48xlarge')), { service: 'eks', accelerator: 'h100', os: 'ubuntu' }],
    [node('aws:///us-east-1a/i-1', product('NVIDIA-GB200')), { service: 'eks', accelerator: 'gb200', os: 'ubuntu' }],
    [node('azure:///subscriptions/1', type('Standard_ND96isr_H100_v5')), { service: 'aks', accelerator: 'h100' }],
    [
      node(
        'gce://p/z/n',
        { 'cloud.google.com/gke-accelerator': 'nvidia-h100-mega-80gb' },
        'Container-Optimized OS from Google',
      ),
      { service: 'gke', accelerator: 'h100', os: 'cos' },
    ],
  ])('come from the GPU nodes: %#', (gpuNode, expected) => {
    expect(inferCriteria([gpuNode, node(undefined, {}, 'Bottlerocket OS 1.2')], catalog, {}).criteria).toMatchObject(
      expected,
    );
  });

  it.each([
    [[node('', product('NVIDIA-H100-80GB-HBM3')), node('', product('NVIDIA-GB200'))], 'the nodes have gb200, h100'],
    [[node('', product('Tesla-K80'))], 'the nodes have Tesla-K80, which the catalog does not know'],
    [[node('', {})], 'there are no GPU nodes'],
  ])('are not guessed: %#', (nodes, note) => {
    const { criteria, notes } = inferCriteria(nodes, catalog, {});
    expect(criteria.accelerator).toBeUndefined();
    expect(notes.join('\n')).toContain(note);
  });

  it('are an error if the nodes cannot be read, unless they are given', () => {
    const errorsWith = (given) => inferCriteria('nodes are forbidden', catalog, given).errors;
    expect(errorsWith({ service: 'eks' })).toEqual([expect.stringMatching(/forbidden.*pass `os`, `accelerator`/)]);
    expect(errorsWith({ service: 'eks', os: 'any', accelerator: 'h100' })).toEqual([]);
  });

  it('that are given win', () => {
    expect(inferCriteria([node('aws:///a/i', {})], catalog, { service: 'kind' }).criteria.service).toBe('kind');
  });
});
