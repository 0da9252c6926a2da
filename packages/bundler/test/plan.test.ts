import { PHASES } from '@aicr/schema';
import { describe, expect, it } from 'vitest';
import { parseSetting } from '../src/index.ts';
import { bundleOf } from './helpers.ts';
import { crd, widgetCatalog } from './widgets.ts';

const chart = (name, fields = {}) => ({
  name,
  namespace: name,
  source: 'https://charts.example.com',
  version: '1.0.0',
  ...fields,
});
const set = (...texts) => texts.map((text) => parseSetting(text));
const of = (componentRefs, { deploymentOrder = undefined, ...options } = {}) =>
  bundleOf({ recipe: { componentRefs, deploymentOrder }, ...options });
const needsOf = ({ releases }) =>
  Object.fromEntries(releases.map(({ name, needs }) => [name, needs.map((need) => need.name)]));

describe('order', () => {
  const refs = [chart('a', { dependencyRefs: ['c'] }), chart('b'), chart('c')];

  it.each([
    { when: 'is valid', stated: ['c', 'a', 'b'], order: ['c', 'a', 'b'] },
    { when: 'names a component that has gone', stated: ['c', 'gone', 'a', 'b'], order: ['c', 'a', 'b'] },
    { when: 'is missing', stated: undefined, order: ['b', 'c', 'a'] },
    { when: 'lacks a component', stated: ['c', 'a'], order: ['b', 'c', 'a'] },
    { when: 'breaks a dependency', stated: ['a', 'b', 'c'], order: ['b', 'c', 'a'] },
  ])('when deploymentOrder $when', ({ stated, order }) => {
    const bundle = of(refs, { deploymentOrder: stated });
    expect([bundle.names, bundle.yaml('recipe.yaml').deploymentOrder]).toEqual([order, order]);
  });

  it('puts migrations beside the component, and dependants after its last release', () => {
    expect(Object.entries(needsOf(bundleOf()))).toEqual([
      ['widget-operator-pre', []],
      ['widget-operator-premigrate', ['widget-operator-pre']],
      ['widget-operator', ['widget-operator-premigrate']],
      ['widget-operator-postmigrate', ['widget-operator']],
      ['widget-operator-post', ['widget-operator-postmigrate']],
      ['dials', ['widget-operator-post']],
    ]);
  });

  it.each([1, 3])('ships no migration at version %d, outside the range of its record', (major) => {
    expect(bundleOf({ files: widgetCatalog(major) }).names.join()).not.toContain('migrate');
  });

  it('lets nothing create a namespace after the release that declares it', () => {
    const preManifestFiles = ['components/widget-operator/manifests/namespace.yaml'];
    const bundle = of([
      chart('a', { namespace: 'x' }),
      chart('b', { namespace: 'x', preManifestFiles }),
      chart('c', { namespace: 'x' }),
    ]);
    expect(needsOf(bundle)).toEqual({ a: [], 'b-pre': ['a'], b: ['b-pre'], c: ['b-pre'] });
    expect(bundle.releases.map(({ createsNamespace }) => createsNamespace)).toEqual([true, true, false, false]);
  });
});

it("puts a component in the recipe's namespace, else the registry's, else one of its name", () => {
  const refs = [chart('dials'), ...['widget-operator', 'a'].map((name) => chart(name, { namespace: undefined }))];
  expect(
    of(refs)
      .yaml('recipe.yaml')
      .componentRefs.map(({ namespace }) => namespace),
  ).toEqual(['dials', 'widgets', 'a']);
});

describe('a manifest', () => {
  const chartOf = (text) =>
    of([{ name: 'a', manifestFiles: ['m.yaml'] }], { files: { 'components/a/values.yaml': '', 'm.yaml': text } })
      .releases[0].chart;

  it.each([
    ['kind: Namespace\nmetadata:\n  labels: {name: b}\n  name: a\n', true],
    ['{\n  "kind": "Namespace",\n  "metadata": {"name": "a"}\n}\n', true],
    ['{{ if .Values.a }}\nkind: Namespace\nmetadata:\n  name: {{ .Release.Namespace }}\n{{ end }}\n', true],
    ['kind: Namespace\nmetadata:\n  labels: {name: a}\n  name: b\n', false],
    ['{{ if .Values.a }}\r\nkind: Namespace\r\nmetadata: {name: b}\r\n{{ end }}\r\n', false],
    ['{"kind": "Policy", "match": {"kind": "Namespace"}}', false],
  ])("%j declares the release's namespace: %s", (text, declares) => {
    expect(chartOf(text).declaresNamespace).toBe(declares);
  });

  it('gives up its CRD when it is JSON', () => {
    expect([...chartOf(JSON.stringify(crd('Dial', []), null, 2)).files.keys()]).toContain('crds/01-m.yaml');
  });
});

describe('values', () => {
  it('merge as base file, overlay file, overrides and --set', () => {
    const files = {
      'components/a/values.yaml': { n: { base: 1, file: 1, overrides: 1, set: 1 }, list: [1, 1], gone: 1 },
      'more.yaml': { n: { file: 2, overrides: 2, set: 2 }, list: [2] },
    };
    const ref = chart('a', {
      valuesFile: 'more.yaml',
      overrides: { enabled: true, n: { overrides: 3, set: 3 }, gone: null },
    });
    expect(of([ref], { files, settings: set('a:n.set=4') }).yaml('001-a/values.yaml')).toEqual({
      n: { base: 1, file: 2, overrides: 3, set: 4 },
      list: [2],
      gone: null,
    });
  });

  it('take selectors and tolerations at the paths in the registry, under --set', () => {
    const [own, system, gpu] = ['own', 'system', 'nvidia.com/gpu'].map((key) => ({ key, operator: 'Exists' }));
    const files = {
      ...widgetCatalog(1),
      'components/widget-operator/values.yaml': { tolerations: [own], nodeSelector: { old: 'x' } },
    };
    const scheduling = {
      system: { selector: { pool: 'system' }, tolerations: [own, system] },
      accelerated: { selector: { pool: 'gpu' }, tolerations: [gpu] },
    };
    const bundle = bundleOf({ files, scheduling, settings: set('widgets:agent.nodeSelector.pool=h100') });
    expect(bundle.yaml('002-widget-operator/values.yaml')).toEqual({
      nodeSelector: { pool: 'system' },
      tolerations: [own, system, gpu],
      agent: { nodeSelector: { pool: 'h100' }, tolerations: [gpu] },
    });
  });
});

describe('a disabled component', () => {
  const refs = [chart('a', { dependencyRefs: ['b'] }), chart('b', { dependencyRefs: ['c'] }), chart('c')];

  it('leaves the releases and the embedded recipe, with its constraint, and the rest keep their order', () => {
    const constraints = ['a', 'b'].map((name) => ({ name: `Deployment.${name}.version`, value: '>= 1' }));
    const inEachPhase = (constraints) =>
      Object.fromEntries(['readiness', ...PHASES].map((phase) => [phase, { constraints }]));
    const recipe = { componentRefs: refs, validation: inEachPhase(constraints) };
    const bundle = bundleOf({ recipe, settings: set('b:enabled=false', 'b:x=1') });
    expect(needsOf(bundle)).toEqual({ c: [], a: ['c'] });
    expect(bundle.yaml('recipe.yaml')).toMatchObject({
      componentRefs: [{ name: 'a', dependencyRefs: ['c'] }, { name: 'c' }],
      validation: inEachPhase([constraints[0]]),
    });
    expect(bundle.notes).toEqual([
      expect.stringContaining('a depends on b'),
      expect.stringContaining('b:x changed nothing'),
      expect.stringContaining('the registry has no entry for a, c,'),
    ]);
  });

  it('leaves its CRDs to the chart that has a copy of them', () => {
    const ceded = (settings) => bundleOf({ settings }).releases.flatMap(({ cededCrds }) => cededCrds);
    expect([ceded([]), ceded(set('dials:enabled=false'))]).toEqual([['dials.example.com'], []]);
  });

  it('comes back with --set', () => {
    const off = [chart('a'), chart('b', { overrides: { enabled: false } })];
    expect(of(off).names).toEqual(['a']);
    expect(of(off, { settings: set('b:enabled=true') }).yaml('recipe.yaml').componentRefs[1].overrides).toEqual({
      enabled: true,
    });
  });
});

it.each([
  { refs: [chart('a', { dependencyRefs: ['b'] }), chart('b', { dependencyRefs: ['a'] })], message: 'form a cycle' },
  { refs: [chart('a', { overrides: { enabled: false } })], message: 'no enabled component' },
  { refs: [chart('a', { version: undefined })], message: 'a.version: found ""' },
  { refs: [chart('a', { version: '{{ exec "id" }}' })], message: 'a.version' },
  { refs: [chart('a', { chart: '--post-renderer=x' })], message: 'a.chart' },
  { refs: [chart('a', { source: 'https://me:secret@example.com' })], message: 'found "https://***@example.com"' },
  { refs: [{ name: 'a' }], message: 'nothing to install' },
  { refs: [{ name: 'a', chart: 'a', manifestFiles: ['registry.yaml'] }], message: 'a has no source' },
  { refs: [{ name: 'widget-operator', manifestFiles: ['registry.yaml'] }], message: 'widget-operator has no source' },
  { refs: [chart('a', { patches: ['x.yaml'] })], message: 'a has patches' },
  {
    refs: [chart('a', { valuesFile: 'x.yaml' }), chart('b', { manifestFiles: ['y.yaml'] })],
    message: /x\.yaml is not in.*\ny\.yaml/,
  },
  { refs: [chart('a'), chart('b', { namespace: 'a', releaseName: 'a' })], message: 'both be the release a in a' },
  { refs: [chart('a')], settings: set('a:b c=1000000'), message: 'set it with a string' },
  { refs: [chart('a')], imageRegistry: 'mirror.example', message: 'a cannot be pointed at the mirror' },
  { refs: [chart('a')], imageRegistry: 'https://mirror.example', message: 'expected a host' },
  { refs: [chart('a')], imageRegistry: 'me:secret@mirror.example', message: 'found "***@mirror.example"' },
  { refs: [chart('a')], imagePullSecrets: ['A b'], message: 'the name of a Secret' },
  { refs: [chart('a')], chartMirror: 'mirror.example', message: '`chartMirror`' },
  {
    refs: [chart('a'), chart('b', { chart: 'a', source: 'https://other.example' })],
    chartMirror: 'oci://mirror.example',
    message: 'a and b cannot be pointed at the mirror',
  },
  { refs: [chart('a'.repeat(54))], message: 'limit of 53' },
  { refs: [chart('a', { manifestFiles: ['registry.yaml'] }), chart('a-post')], message: 'a-post is both' },
  { refs: [chart('alpha'), chart('b')], settings: set('alhpa:x=1'), message: 'did you mean alpha?' },
  { refs: [chart('a')], settings: set('a:enabled=no'), message: 'expected true or false' },
  { refs: [chart('a')], deployer: 'argocd', appName: 'a', message: 'choose another `appName`' },
  { refs: [chart('a')], deployer: 'argocd', repo: 'https://token@example.com/x', message: 'no credentials' },
  { refs: [chart('a')], deployer: 'helm', repo: 'https://token@example.com/x', message: 'no credentials' },
  { refs: [chart('a')], deployer: 'flux', repoPath: 'a/../../b', message: 'a folder inside the repository' },
])('refuses: $message', ({ refs, message, ...options }) => {
  expect(() => of(refs, options)).toThrow(message);
});

describe('UPGRADING.md', () => {
  const record = (to, verdict) => ({
    from: `<${to}`,
    to,
    verdict,
    summary: `Reaches ${to}.`,
    ...(verdict === 'safe'
      ? { verifiedBy: 'x' }
      : { stepsByDeployer: [{ steps: [{ id: 'x', description: '# <b> `<b>` [a](b)' }] }] }),
  });
  function guideAt(major) {
    const files = widgetCatalog(major);
    const rollback = { ...record('1.5.0', 'manual'), from: '>=2.0.0' };
    files['upgrades/widget-operator.yaml'].transitions = [
      record('4.0.0', 'manual'),
      record('2.0.0', 'blocked'),
      record('3.0.0', 'safe'),
      record('5.0.0', 'manual'),
      rollback,
    ];
    return bundleOf({ files }).files.get('UPGRADING.md');
  }

  it('has every manual or blocked boundary up to the pin, lowest first', () => {
    expect(guideAt(4).match(/Reaches \d/g)).toEqual(['Reaches 2', 'Reaches 4']);
    expect(guideAt(1)).toBeUndefined();
  });

  it('keeps code spans and makes text of all other markup', () => {
    expect(guideAt(2)).toContain('1. \\# \\<b\\> `<b>` \\[a\\](b)');
  });
});

describe('an image mirror', () => {
  function valuesWith(images, values = {}, options = {}) {
    const files = { ...widgetCatalog(1), 'components/widget-operator/values.yaml': values };
    files['registry.yaml'].components[0].images = images;
    const mirror = { imageRegistry: 'mirror.example/gpu/', imagePullSecrets: ['pull'], ...options };
    return bundleOf({ files, ...mirror }).yaml('002-widget-operator/values.yaml');
  }
  const pullSecretPaths = { names: ['names'], objects: ['objects'], single: ['single'] };

  it("is set at the registry's paths, and keeps the path of an image that the values chose", () => {
    const repositoryPaths = { folder: 'nvcr.io/nvidia', host: 'quay.io', hub: 'busybox', chosen: 'quay.io/a' };
    const images = { registryPaths: ['a', 'b', 'c'], repositoryPaths, pullSecretPaths };
    expect(
      valuesWith(images, { b: 'ghcr.io/team', c: 'docker.io', chosen: 'ghcr.io/me/fork', names: ['own'] }),
    ).toEqual({
      a: 'mirror.example/gpu',
      b: 'mirror.example/gpu/team',
      c: 'mirror.example/gpu',
      folder: 'mirror.example/gpu/nvidia',
      host: 'mirror.example/gpu',
      hub: 'mirror.example/gpu/library/busybox',
      chosen: 'mirror.example/gpu/me/fork',
      names: ['own', 'pull'],
      objects: [{ name: 'pull' }],
      single: 'pull',
    });
  });

  it("fills the chart's version into a default that has a tag", () => {
    const images = { repositoryPaths: { cni: 'nvcr.io/cni:operator-v{version}' } };
    expect(valuesWith(images, {}, { imagePullSecrets: [] })).toEqual({ cni: 'mirror.example/gpu/cni:operator-v1.0.0' });
  });

  it.each([
    ['the part is off', { on: false }, {}],
    ['only a pull secret is added', { on: true }, { imageRegistry: undefined }],
  ])('allows a chart with images that no path redirects when %s', (_, values, options) => {
    expect(valuesWith({ missingIf: ['on'], pullSecretPaths }, values, options)).toMatchObject({ names: ['pull'] });
  });

  it('changes nothing in a chart with no images', () => {
    expect(valuesWith({})).toEqual({});
  });

  it.each([
    [{ chartVersions: '>=2.0.0' }, {}, 'are for chart versions >=2.0.0, not 1.0.0'],
    [{ registryPaths: ['a'] }, {}, 'where its chart takes pull secrets'],
    [{ pullSecretPaths: { missingIf: ['off', 'on'] } }, {}, 'the pods that on turns on take no pull secret'],
    [{ missingIf: ['off', 'on'] }, {}, 'no paths for the images that on turns on'],
    [{ pullSecretPaths }, { imagePullSecrets: ['a', 'b'] }, 'only one pull secret'],
  ])('is refused by name for %j', (images, options, message) => {
    expect(() => valuesWith(images, { off: false, on: true }, options)).toThrow(
      new RegExp(`^widget-operator cannot .*${message}`),
    );
  });
});
