import { DEPLOYERS } from '@aicr/schema';
import { describe, expect, it } from 'vitest';
import { parseSetting } from '../src/index.ts';
import { bundleOf } from './helpers.ts';
import { widgetCatalog } from './widgets.ts';

const GIT = { repo: 'https://git.example.com/fleet.git', repoPath: 'clusters/lab' };

function withOciChart() {
  const files = widgetCatalog(2);
  const ref = {
    name: 'meter',
    namespace: 'meter',
    source: 'oci://registry.example/charts/',
    chart: 'meter',
    version: 'v1.10.0',
  };
  files['overlays/base.yaml'].spec.componentRefs.push(ref);
  return files;
}

it.each(DEPLOYERS)('writes the golden bundle for %s', async (deployer) => {
  const { files } = bundleOf({ files: withOciChart(), deployer, ...(!deployer.startsWith('helm') && GIT) });
  // What real programs run in other tests is only listed.
  const shown =
    /^(deploy\.sh|helmfile\.yaml|app-of-apps\.yaml|kustomization\.yaml|README\.md|UPGRADING\.md|bundle-info\.yaml|sources\/)|(application|helmrelease)\.yaml$|\.env$/;
  const paths = [...files.keys()].sort();
  const isShown = (path) => shown.test(path) && !(deployer === 'argocd-helm' && path.endsWith('/application.yaml'));
  const text = [
    `${paths.join('\n')}\n`,
    ...paths.filter(isShown).map((path) => `==> ${path}\n${files.get(path)}`),
  ].join('\n');
  await expect(text).toMatchFileSnapshot(`golden/${deployer}.txt`);
});

it.each([
  ['helm', ['repo', 'repoPath', 'appName']],
  ['flux', ['appName']],
  ['argocd', []],
])('notes the Git flags that %s does not use', (deployer, flags) => {
  expect(bundleOf({ deployer, ...GIT, appName: 'lab' }).notes).toEqual(
    flags.map((flag) => `\`${flag}\` has no effect with \`deployer: ${deployer}\``),
  );
});

describe('flux', () => {
  it.each([
    [
      'git@example.com:org/fleet.git',
      'refs/tags/v1',
      { url: 'ssh://git@example.com/org/fleet.git', ref: { name: 'refs/tags/v1' }, secretRef: {} },
    ],
    ['https://example.com/x', 'a'.repeat(40), { ref: { commit: 'a'.repeat(40) } }],
    ['https://example.com/x', 'v1.2.3', { ref: { tag: 'v1.2.3' } }],
    ['https://example.com/x', 'release-1.2', { ref: { branch: 'release-1.2' } }],
  ])('follows %s at %s', (repo, targetRevision, spec) => {
    expect(bundleOf({ deployer: 'flux', repo, targetRevision }).yaml('sources/aicr-bundle.yaml').spec).toMatchObject(
      spec,
    );
  });

  it.each([
    ['HEAD', 'cannot follow HEAD'],
    ['v1.2', 'could be a tag or a branch'],
    ['7b1eb12', 'full hash'],
  ])('refuses to guess what %s is', (targetRevision, message) => {
    expect(() => bundleOf({ deployer: 'flux', ...GIT, targetRevision })).toThrow(message);
  });

  it("never overwrites another component's CRD, and lets the chart upgrade its own", () => {
    const specOf = (options) =>
      bundleOf({ deployer: 'flux', ...options }).yaml('widget-operator/helmrelease.yaml').spec;
    expect(specOf({})).toMatchObject({
      install: { crds: 'Create', serverSideApply: false },
      upgrade: { crds: 'Create', serverSideApply: 'disabled' },
      values: { upgradeCRD: true },
    });
    expect(specOf({ settings: [parseSetting('dials:enabled=false')] }).upgrade.crds).toBe('CreateReplace');

    const files = widgetCatalog(2);
    delete files['registry.yaml'].components[0].crdUpgradeValue;
    expect(() => specOf({ files })).toThrow('without overwriting dials.example.com');
  });

  it('gives a large number a targetPath, and no inline value to override it', () => {
    const settings = ['a.n=10000000', 'a.small=5', 'list[0].n=2000000'].map((text) => parseSetting(`widgets:${text}`));
    const bundle = bundleOf({ deployer: 'flux', settings });
    const { values, valuesFrom } = bundle.yaml('widget-operator/helmrelease.yaml').spec;
    const { data, metadata } = bundle.yaml('widget-operator/integers.yaml');
    expect([values.a, values.list]).toEqual([{ small: 5 }, undefined]);
    expect(
      valuesFrom.map(({ name, targetPath, valuesKey = 'values.yaml' }) => [name, targetPath, data[valuesKey]]),
    ).toEqual([
      [metadata.name, undefined, 'list:\n  - "n": 2000000\n'],
      [metadata.name, 'a.n', '10000000'],
      [metadata.name, 'list[0].n', '2000000'],
    ]);
    expect(bundle.yaml('kustomization.yaml').resources).toContain('widget-operator/integers.yaml');
  });

  it('reads generated charts from the bootstrap repository when none is named', () => {
    expect(bundleOf({ deployer: 'flux' }).yaml('dials/helmrelease.yaml').spec.chart.spec.sourceRef.name).toBe(
      'flux-system',
    );
  });
});

describe('argocd', () => {
  it("leaves a child's finalizers alone, and retries with the newest commit", () => {
    expect(bundleOf({ deployer: 'argocd' }).yaml('app-of-apps.yaml').spec).toMatchObject({
      ignoreDifferences: [{ group: 'argoproj.io', kind: 'Application', jsonPointers: ['/metadata/finalizers'] }],
      syncPolicy: { syncOptions: ['RespectIgnoreDifferences=true'], retry: { refresh: true } },
    });
  });

  it('leaves the fields alone that the registry names, unless a value sets them', () => {
    const files = widgetCatalog(2);
    const secret = { kind: 'Secret', jsonPointers: ['/data/password'] };
    Object.assign(files['registry.yaml'].components[0], {
      sharedCRDs: [],
      ignoreDifferences: [{ ...secret, unlessSet: 'password' }],
    });
    const specOf = (...settings) =>
      bundleOf({ deployer: 'argocd', files, settings }).yaml('003-widget-operator/application.yaml').spec;
    expect(specOf().ignoreDifferences).toEqual([secret]);
    expect(specOf().syncPolicy.syncOptions).toContain('RespectIgnoreDifferences=true');
    expect(specOf(parseSetting('widgets:password=x')).ignoreDifferences).toBeUndefined();
  });

  it('does not prune what is in crds/', () => {
    const { metadata } = bundleOf({ deployer: 'argocd' }).yaml('006-dials/crds/01-dials.yaml');
    expect(metadata.annotations['argocd.argoproj.io/sync-options']).toBe('Prune=false');
  });
});

it.each([
  ['helm', '003-widget-operator/install.sh', "release='my.widgets'"],
  ['helmfile', 'helmfile.yaml', '- widgets/my.widgets\n'],
  ['argocd', '003-widget-operator/application.yaml', 'releaseName: my.widgets'],
  ['argocd-helm', '003-widget-operator/application.yaml', 'releaseName: my.widgets'],
  ['flux', 'widget-operator/helmrelease.yaml', 'releaseName: my.widgets'],
])('installs a component under its releaseName with %s', (deployer, path, text) => {
  const files = widgetCatalog(2);
  files['overlays/base.yaml'].spec.componentRefs[0].releaseName = 'my.widgets';
  const bundle = bundleOf({ deployer, files });
  expect(bundle.files.get(path)).toContain(text);
  expect(bundle.yaml('bundle-info.yaml').layout.releases[2]).toMatchObject({
    name: 'my.widgets',
    component: 'widget-operator',
  });
});
