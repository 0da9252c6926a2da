import { describe, expect, it } from 'vitest';
import { helmRevision } from '../../../tools/stack/releases.ts';
import { checkUpgrade, loadSides, readInputs, recipeStack } from '../src/index.ts';
import {
  catalogOf,
  compare,
  compareCluster,
  guidance,
  readerOf,
  recipeOf,
  rowOf,
  transition as t,
} from './fixtures.ts';

const pinned = (name, defaultVersion) => ({
  helm: { defaultRepository: 'https://charts.example.com', defaultChart: name, defaultVersion },
});
const catalog = catalogOf(
  {
    widget: {
      kubernetes: [
        { versions: '1.0.x', min: '1.30', max: '1.33' },
        { versions: '1.1.x', min: '1.32.4', max: '1.35' },
      ],
      transitions: [t('1.0.x', '1.1.0', 'safe')],
    },
    gizmo: { replaces: { component: 'doodad', renamed: true, ...guidance('manual') } },
  },
  { entries: { widget: pinned('widget', '1.1.0'), bare: pinned('bare', '2.0.0'), gizmo: pinned('gizmo', '1.0.0') } },
);
const at = (version, releases) => ({ ...readerOf(releases), serverVersion: async () => version });
const release = (name, version, more) => helmRevision({ name, version, ...more });

describe("a record's Kubernetes range", () => {
  it.each([
    ['v1.31.9', 'blocked', 'kubernetes-too-old'],
    ['v1.32.3-gke.1', 'blocked', 'kubernetes-too-old'],
    ['v1.32.4-eks-4096722', 'safe', 'recorded'],
    ['v1.35.12+k3s1', 'safe', 'recorded'],
    ['v1.36.0', 'unknown', 'kubernetes-untested'],
  ])('judges an upgrade and an addition on %s', async (version, verdict, reason) => {
    const report = await compareCluster(
      catalog,
      at(version, [release('widget', '1.0.0')]),
      { widget: '1.1.0' },
      { allowUnknown: true },
    );
    expect(rowOf(report)).toMatchObject({ verdict, reason, failsRun: verdict !== 'safe' });
    const added = await compare(
      catalog,
      { bare: '1.0.0' },
      { bare: '1.0.0', widget: '1.1.0' },
      { kubernetes: version },
    );
    expect(rowOf(added).reason).toBe(verdict === 'safe' ? undefined : reason);
  });

  it('only notes a version that already runs outside it', async () => {
    const report = await compareCluster(catalog, at('v1.34.0', [release('widget', '1.0.0')]), { widget: '1.0.0' });
    expect(report).toMatchObject({
      status: 'pass',
      unchanged: [{ notes: [expect.stringContaining('up to Kubernetes 1.33')] }],
    });
  });

  it('is reported as not checked with no cluster', async () => {
    expect((await compare(catalog, { widget: '1.0.0' }, { widget: '1.1.0' })).notes).toEqual([
      expect.stringContaining('`kubernetes`'),
    ]);
  });
});

it.each([
  ['>= 1.33', '1.33', undefined],
  ['>= 1.33', '1.32', 'kubernetes-too-old'],
  ['> 1.33', '1.33', 'kubernetes-too-old'],
  ['1.33 || 1.34', '1.32', 'kubernetes-too-old'],
  ['>= 1.30 < 1.33', '1.33', 'kubernetes-untested'],
  ['>= soon', '1.33', 'kubernetes-untested'],
])("checks the recipe's constraint %s on %s, even if nothing changes", async (value, kubernetes, reason) => {
  const recipe = { ...recipeOf({ bare: '1.0.0' }), constraints: [{ name: 'K8s.server.version', value }] };
  const side = { name: 'recipe', recipe, stack: recipeStack(recipe, catalog) };
  expect(rowOf(await checkUpgrade({ catalog, from: side, to: side, kubernetes }), 'bare')?.reason).toBe(reason);
});

describe('a cluster with no target', () => {
  async function check(objects, kubernetes) {
    const cluster = { reader: () => at('v1.33.0', objects) };
    return checkUpgrade(await loadSides(readInputs({ catalog, from: 'cluster' }), { cluster, kubernetes }));
  }
  const handInstall = release('prod', '1.0.0', {
    namespace: 'team',
    chart: { name: 'widget' },
    values: { replicas: 2 },
  });

  it("is compared with the catalog's versions, under its own names and values", async () => {
    const report = await check([handInstall, release('bare', '2.0.0'), release('unrelated', '1.0.0')]);
    expect(report).toMatchObject({
      status: 'pass',
      notCompared: undefined,
      unchanged: [{ component: 'bare' }],
      components: [{ component: 'widget', from: '1.0.0', to: '1.1.0', verdict: 'safe' }],
    });
  });

  it('is not behind where it is ahead', async () => {
    expect(await check([release('bare', '3.0.0')])).toMatchObject({
      status: 'pass',
      notes: [expect.stringContaining('newer')],
    });
  });

  it('is shown a renamed component, with the steps of the deployer that was found', async () => {
    const report = await check([release('doodad', '1.0.0')]);
    expect([report.needsDeployer, report.components]).toMatchObject([
      undefined,
      [{ component: 'gizmo', change: 'replaced', deployer: 'helm', steps: [{}] }],
    ]);
  });

  it('gives no verdict if it has nothing of the catalog', async () => {
    await expect(check([release('unrelated', '1.0.0')])).rejects.toThrow('nothing to check');
  });

  it.each([
    ['1.33', 'pass', []],
    ['1.34', 'fail', [{ component: 'widget', change: 'kubernetes', to: '1.0.0', reason: 'kubernetes-untested' }]],
  ])('keeps its versions, to check them against Kubernetes %s', async (kubernetes, status, components) => {
    expect(await check([handInstall, release('bare', '1.0.0')], kubernetes)).toMatchObject({
      status,
      components,
      withoutKubernetesRange: ['bare'],
    });
  });

  it('does not pass a Kubernetes version for which no record has a range', async () => {
    expect((await check([release('bare', '1.0.0')], '1.34')).status).toBe('fail');
  });
});
