import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  effectiveValues,
  formatDiagnostic,
  fromLeaves,
  isEnabled,
  leavesOf,
  loadDocument,
  mergeValues,
  RECIPE,
  recipeApiVersion,
  toYaml,
} from '@aicr/schema';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  catalogNotices,
  explainComponent,
  hydrateRecipe,
  lintCatalog,
  loadCatalog,
  resolveRecipe,
} from '../src/index.ts';
import { anEntry, catalogFolder, catalogOf, component, reloaded } from './fixtures.ts';

const deployments = (...names) => names.map((name) => ({ kind: 'Deployment', name }));
const workloadNames = (ref) => ref.readiness.workloads.map(({ name }) => name);

describe('releaseName', () => {
  const readiness = { namespace: 'widget', workloads: deployments('widget', 'widget-webhook', 'widgets', 'operand') };
  const resolve = (ref, entry = {}) =>
    resolveRecipe(
      catalogOf({
        components: [anEntry('widget', { readiness, ...entry })],
        overlays: {
          base: {
            constraints: [{ name: 'Deployment.widget.version', value: '>= 1' }],
            componentRefs: [{ name: 'widget', ...ref }],
          },
        },
      }),
      {},
    );

  it.each([
    ['another name', { releaseName: 'w' }, {}, ['w-widget', 'w-widget-webhook']],
    ["a name with the chart's in it", { releaseName: 'widget-2' }, {}, ['widget-2', 'widget-2-webhook']],
    [
      'fullnameOverride',
      { releaseName: 'w', overrides: { fullnameOverride: 'widget' } },
      {},
      ['widget', 'widget-webhook'],
    ],
    [
      "a subchart's fullnameOverride",
      { releaseName: 'w', overrides: { hook: { fullnameOverride: 'widget-webhook' } } },
      {},
      ['w-widget', 'widget-webhook'],
    ],
    ['a chart with fixed names', { releaseName: 'w' }, { workloadNames: 'fixed' }, ['widget', 'widget-webhook']],
    ['a chart that uses the bare name', { releaseName: 'w' }, { workloadNames: 'release' }, ['w', 'w-webhook']],
  ])('gives the contract and constraints their names with %s', (_, ref, entry, expected) => {
    const recipe = resolve(ref, entry);
    expect(workloadNames(recipe.componentRefs[0])).toEqual([...expected, 'widgets', 'operand']);
    expect(recipe.constraints[0].name).toBe(`Deployment.${expected[0]}.version`);
  });

  it('leaves a contract that was written beside it', () => {
    expect(resolve({ releaseName: 'w', readiness }).componentRefs[0].readiness).toEqual(readiness);
  });

  it('is followed by hydration', () => {
    const catalog = catalogOf({ components: [anEntry('widget', { readiness })] });
    const recipe = { componentRefs: [{ name: 'widget', releaseName: 'w', source: 'https://charts.example.com' }] };
    expect(workloadNames(hydrateRecipe(recipe, catalog).componentRefs[0])[0]).toBe('w-widget');
  });

  it('gives the recipe a version that older readers refuse', () => {
    const versionWith = (ref) => recipeApiVersion({ componentRefs: [{ name: 'widget', ...ref }] });
    expect([{}, { releaseName: 'w' }].map(versionWith)).toEqual(['aicr.run/v1', 'aicr.run/v2alpha1']);
  });

  it.each(['Upper', 'x'.repeat(54)])('refuses %s, as Helm would', (releaseName) => {
    expect(() => resolve({ releaseName })).toThrow(/releaseName/);
  });
});

it("moves a built-in overlay's contract with the namespace that the user gives", () => {
  const data = catalogFolder({ overlays: { site: { componentRefs: [{ name: 'gpu-operator', namespace: 'gpus' }] } } });
  expect(component(resolveRecipe(loadCatalog({ data }), {}), 'gpu-operator').readiness.namespace).toBe('gpus');
});

describe('enabled', () => {
  it.each([
    [[{ enabled: false }], false],
    [[{ enabled: false }, {}], false],
    [[{ enabled: false }, { enabled: true }], true],
    [[{ overrides: { enabled: false } }, { enabled: true }], true],
    [[{ overrides: { install: false } }], false],
  ])('after %j in overlays is %s', ([base, site = {}], expected) => {
    const overlays = {
      base: { componentRefs: [{ name: 'a', ...base }] },
      site: { componentRefs: [{ name: 'a', ...site }] },
    };
    expect(
      isEnabled(reloaded(resolveRecipe(catalogOf({ components: [anEntry('a')], overlays }), {})).componentRefs[0]),
    ).toBe(expected);
  });

  it('works in a recipe', () => {
    const { componentRefs } = reloaded({ componentRefs: [{ name: 'a', enabled: false }, { name: 'b' }] });
    expect(componentRefs.map(isEnabled)).toEqual([false, true]);
  });
});

describe('pinned values', () => {
  const site = (files = {}, entry = undefined) =>
    catalogFolder({
      components: entry && [{ name: 'cert-manager', ...entry }],
      overlays: { site: { componentRefs: [{ name: 'cert-manager', overrides: { replicaCount: 2 } }] } },
      files: { 'components/cert-manager/values.yaml': 'a: 1\nb: 2\n', ...files },
    });
  const check = (recipe, data, use = 'deploy') => loadCatalog({ data }).checkRecipe(recipe, use);

  it('give the recipe a version that is refused by readers that would ignore them', () => {
    expect(reloaded(resolveRecipe(loadCatalog(), {})).apiVersion).toBe('aicr.run/v2alpha1');
  });

  it('are the same under another catalog', () => {
    const recipe = reloaded(resolveRecipe(loadCatalog({ data: site() }), {}));
    expect(effectiveValues(component(recipe, 'cert-manager'), loadCatalog().files)).toEqual({
      a: 1,
      b: 2,
      replicaCount: 2,
    });
    expect(() => check(recipe, undefined, 'resolve')).toThrow(/needs overlays\/site.yaml.*pass `data`/);
  });

  it.each([
    ['an edited values file', 'components/cert-manager/values.yaml', 'a: 3\nb: 2\n'],
    ['a new values file', 'components/gpu-operator/values.yaml', 'a: 3\n'],
    ['a removed overlay', 'overlays/site.yaml', undefined],
    [
      'a new pin',
      'registry.yaml',
      'apiVersion: aicr.run/v1\nkind: ComponentRegistry\ncomponents: [{name: cert-manager, helm: {defaultVersion: v9.0.0}}]\n',
    ],
  ])('are out of date after %s', (_, path, text) => {
    const recipe = resolveRecipe(loadCatalog({ data: site() }), {});
    const data = site({ [path]: text ?? '' });
    if (!text) rmSync(join(data, path));
    expect(() => check(recipe, data)).toThrow(`has changed since the recipe was made: ${path}`);
    expect(check(recipe, data, 'compare')).toEqual([]);
  });

  it('are not out of date after a comment, or a file that the recipe does not use', () => {
    const data = site({ 'components/kueue/values.yaml': 'x: 1\n' });
    const recipe = resolveRecipe(loadCatalog({ data }), {});
    writeFileSync(join(data, 'components/cert-manager/values.yaml'), '# Ours.\r\nb: 2\r\na: 1\r\n');
    writeFileSync(join(data, 'components/kueue/values.yaml'), 'x: 2\n');
    expect(check(recipe, data)).toEqual([]);
  });

  it("cannot do without the user's records", () => {
    const data = site({
      'upgrades/cert-manager.yaml': 'apiVersion: aicr.run/v1beta1\nkind: ComponentUpgrades\ncomponent: cert-manager\n',
    });
    const recipe = resolveRecipe(loadCatalog({ data }), {});
    expect(check(recipe, data)).toEqual([]);
    for (const use of ['deploy', 'compare'])
      expect(() => check(recipe, undefined, use)).toThrow('needs upgrades/cert-manager.yaml');
  });

  it.each(['deploy', 'compare'])('need --data to %s, since the folder may have gained a record', (use) => {
    const unrelated = catalogFolder({ files: { 'components/kueue/values.yaml': 'x: 1\n' } });
    const notesFor = (data) => check(reloaded(resolveRecipe(loadCatalog({ data }), {})), undefined, use);
    expect(() => notesFor(unrelated)).toThrow('may have upgrade records; pass `data`');
    expect(notesFor(undefined)).toEqual([]);
  });

  it.each(['deploy', 'compare', 'resolve'])('are missed in an older recipe, to %s without --data', (use) => {
    const recipe = { metadata: { appliedOverlays: ['base'] }, componentRefs: [{ name: 'cert-manager' }] };
    expect(check(recipe, undefined, use)).toEqual([expect.stringContaining('if it was made with `data`')]);
  });

  it('refuse a valuesFile that would be ignored', () => {
    const text = toYaml(resolveRecipe(loadCatalog(), {})).replace('components/cert-manager/values.yaml', 'mine.yaml');
    expect(() => loadDocument(RECIPE, { name: 'r.yaml', text })).toThrow(/r.yaml:\d+.*valuesFile has no effect/);
  });

  it('are taken apart and put together without loss', () => {
    const values = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }));
    fc.assert(
      fc.property(values, (given) => {
        expect(fromLeaves(leavesOf(given))).toEqual(mergeValues({}, given));
      }),
      { seed: 1 },
    );
  });
});

describe('notices', () => {
  const noticesFor = (content, query = {}) => {
    const catalog = loadCatalog({ data: catalogFolder(content) });
    return catalogNotices(catalog, [resolveRecipe(catalog, query)]).map(formatDiagnostic);
  };
  const eks = { service: 'eks', accelerator: 'h100', os: 'ubuntu', intent: 'training' };
  const storage = (spec) => ({
    overlays: { site: { ...spec, constraints: [{ name: 'OS.release.ID', value: 'rhel' }] } },
  });

  it('name what a replaced values file drops, in the lint too', () => {
    const content = { files: { 'components/cert-manager/values.yaml': 'a: 1\n' } };
    const expected = [
      expect.stringMatching(
        /replaces \(built-in\) components\/cert-manager\/values.yaml whole, and so drops .*fullnameOverride/,
      ),
    ];
    expect(noticesFor(content)).toEqual(expected);
    const { problems, notes } = lintCatalog({ data: catalogFolder(content) });
    expect([problems, notes.map(formatDiagnostic)]).toEqual([[], expected]);
  });

  it('name what a replaced record drops', () => {
    const files = {
      'upgrades/cert-manager.yaml': 'apiVersion: aicr.run/v1beta1\nkind: ComponentUpgrades\ncomponent: cert-manager\n',
    };
    expect(noticesFor({ files })).toEqual([expect.stringMatching(/and so drops the \w+ record from/)]);
  });

  it('name a setting that loses to a built-in overlay, and none that wins', () => {
    expect(noticesFor(storage({}), eks)).toEqual([
      expect.stringMatching(/site.yaml:\d+.*OS.release.ID loses to \(built-in\)/),
    ]);
    expect(noticesFor(storage({ criteria: eks }), eks)).toEqual([]);
  });
});

it('explains each value and constraint with its file and line', () => {
  const catalog = catalogOf({
    components: [anEntry('a'), anEntry('b')],
    files: { 'components/a/values.yaml': 'kept: 1\nnested:\n  x.y: old\n' },
    overlays: {
      base: {
        constraints: ['K8s.server.version', 'Deployment.a.version', 'Deployment.b.version'].map((name) => ({
          name,
          value: '>= 1',
        })),
        componentRefs: [{ name: 'a' }, { name: 'b' }],
      },
      site: { componentRefs: [{ name: 'a', version: '2.0.0', overrides: { nested: { 'x.y': 'new' } } }] },
    },
  });
  const file = (name) => expect.stringContaining(name);
  const { fields, values, constraints } = explainComponent(catalog, resolveRecipe(catalog, {}), 'a');
  expect(fields.find(({ name }) => name === 'version')).toMatchObject({
    file: file('site.yaml'),
    replaces: [{ value: '1.0.0', file: file('registry.yaml') }],
  });
  expect(values).toMatchObject([
    { name: 'kept', value: 1, file: file('values.yaml'), line: 1, replaces: [] },
    { name: 'nested.x\\.y', value: 'new', file: file('site.yaml'), replaces: [{ value: 'old', line: 3 }] },
  ]);
  expect(constraints).toMatchObject([
    { name: 'Deployment.a.version', file: file('base.yaml') },
    { name: 'K8s.server.version' },
  ]);
});
