import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadCatalog, resolveRecipe } from '@aicr/resolver';
import { DEPLOYERS, effectiveValues, readArtifact, toYaml } from '@aicr/schema';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { folderWith } from '../../../tools/scratch/index.ts';
import {
  buildBundle,
  bundleArtifact,
  parseSetting,
  readValuesFile,
  releasesOf,
  uncopiedValuesNotes,
} from '../src/index.ts';
import { documentsOf } from './helpers.ts';
import { widgetCatalog } from './widgets.ts';

const catalog = loadCatalog({ data: folderWith(widgetCatalog(2)), standalone: true });
const recipe = resolveRecipe(catalog, {});
const version = '9.8.7';
const set = (...texts) => texts.map((text) => parseSetting(text));
const gpu = { key: 'nvidia.com/gpu', operator: 'Exists' };
const scheduling = { system: { selector: { pool: 'system' } }, accelerated: { tolerations: [gpu] } };

const build = (options) => buildBundle(recipe, catalog, { deployer: 'helm', version, ...options });
const saved = ({ files }, edits = {}) => readArtifact(folderWith({ ...Object.fromEntries(files), ...edits }));
const again = (bundle, options = {}) => bundleArtifact(saved(bundle), catalog, { version, ...options });
const operatorOf = (releases) => releases.find(({ id }) => id === 'widget-operator');
const valuesFile = (values) => readValuesFile(`widgets=${join(folderWith({ 'mine.yaml': values }), 'mine.yaml')}`);

describe('bundling from a bundle', () => {
  const flags = {
    scheduling,
    valuesFiles: [valuesFile({ owner: 'file', sizes: [1, 2] })],
    settings: [
      ...set('widgets:nodeSelector.zone=a', 'widgets:tolerations[0].effect=NoExecute', 'widgets:limit=10000000'),
      parseSetting('widgets:extra={"size":1}', 'set-json'),
    ],
    chartMirror: 'oci://mirror.example/charts',
    imageRegistry: 'mirror.example',
    imagePullSecrets: ['mirror'],
  };

  it.each(DEPLOYERS)('with no flags gives the same files for %s', (deployer) => {
    const git = !deployer.startsWith('helm') && {
      repo: 'https://git.example.com/x',
      repoPath: 'a',
      targetRevision: 'b',
    };
    const first = build({ deployer, ...flags, ...git });
    expect(again(first).files).toEqual(first.files);
  });

  it('changes only what the new flags name', () => {
    const next = again(build(flags), {
      deployer: 'flux',
      settings: set('widgets:owner=new'),
      scheduling: { accelerated: { selector: { pool: 'gpu' } } },
      chartMirror: 'https://other.example',
    });
    expect(operatorOf(next.releases)).toMatchObject({
      chart: { repository: 'https://other.example' },
      values: {
        owner: 'new',
        limit: 10000000,
        nodeSelector: { pool: 'system', zone: 'a' },
        agent: { nodeSelector: { pool: 'gpu' }, tolerations: [gpu] },
      },
    });
    expect(saved(next).bundle.info.build.settings.upstreamSources).toEqual({
      'widget-operator': 'https://charts.example.com/stable',
    });
  });

  it('names each edited cluster-values.yaml that stays behind', () => {
    const artifact = saved(build(), { '003-widget-operator/cluster-values.yaml': 'a: 1\n' });
    const { folder } = artifact.bundle;
    expect(uncopiedValuesNotes(artifact, `${folder}/.`)).toEqual([]);
    expect(uncopiedValuesNotes(artifact, join(folderWith(), 'new'))).toEqual([
      expect.stringContaining('003-widget-operator/cluster-values.yaml has values for one cluster'),
    ]);
  });

  it.each([
    ['helm', '003-widget-operator/values.yaml', (values) => values],
    ['flux', 'widget-operator/helmrelease.yaml', (values) => ({ spec: { values } })],
  ])('keeps the --set values that aicr 0.1.0 did not record, for %s', (deployer, path, holding) => {
    const plain = build({ deployer, version: '0.1.0', scheduling });
    const values = { ...operatorOf(plain.releases).values, owner: 'me' };
    const old = saved(plain, {
      'bundle-info.yaml': plain.files.get('bundle-info.yaml').replace(/ *setPaths: .*\n/, ''),
      [path]: holding(values),
    });
    const next = bundleArtifact(old, catalog, { version });
    expect(operatorOf(next.releases).values).toEqual(values);
    expect(next.notes.at(-1)).toMatch(/differs from its recipe: widget-operator:owner$/);
  });
});

describe("a bundle's recipe", () => {
  it('has the values of any --values and --set flags, with pinned values or without', () => {
    const key = fc.constantFrom('owner', 'extra', 'enabled2', 'a');
    const value = fc.oneof(
      fc.constantFrom(1, 'x', null, false, [1]),
      fc.dictionary(key, fc.nat(3), { noNullPrototype: true }),
    );
    const setting = fc.tuple(fc.array(key, { minLength: 1, maxLength: 2 }), value);
    const unpinned = { componentRefs: recipe.componentRefs.map(({ values, valuesOrigin, ...ref }) => ref) };
    const files = fc.array(fc.dictionary(key, value, { noNullPrototype: true }), { maxLength: 2 });
    const property = fc.property(
      fc.constantFrom(recipe, unpinned),
      files,
      fc.array(setting, { maxLength: 3 }),
      (given, files, pairs) => {
        const flag = { label: 'flag', component: 'widgets' };
        const settings = pairs.map(([path, value]) => ({ ...flag, path, value }));
        const valuesFiles = files.map((values) => ({ ...flag, values }));
        let bundle;
        try {
          bundle = buildBundle(given, catalog, { deployer: 'helm', version, settings, valuesFiles });
        } catch (error) {
          fc.pre(!error.message.includes('is a list'));
          throw error;
        }
        const ref = documentsOf(bundle.files.get('recipe.yaml'))[0].componentRefs.find(
          ({ name }) => name === 'widget-operator',
        );
        expect(effectiveValues(ref, catalog.files)).toEqual(operatorOf(bundle.releases).values);
      },
    );
    fc.assert(property, { seed: 6, numRuns: 60 });
  });

  it('leaves the values out of bundle-info.yaml', () => {
    expect(build({ settings: set('widgets:password=hunter2') }).files.get('bundle-info.yaml')).not.toContain('hunter2');
  });
});

describe('--values', () => {
  it('merges files in order over the recipe, under the scheduling flags and --set', () => {
    const valuesFiles = [
      valuesFile({ extra: { a: 1, b: 1, c: 1 }, nodeSelector: { old: 'x' } }),
      valuesFile(`\ufeff${toYaml({ extra: { b: 2, c: 2 }, owner: null }).replaceAll('\n', '\r\n')}---\r\n`),
    ];
    expect(
      operatorOf(build({ valuesFiles, scheduling, settings: set('widgets:extra.c=3') }).releases).values,
    ).toMatchObject({
      extra: { enabled: false, a: 1, b: 2, c: 3 },
      owner: null,
      nodeSelector: { pool: 'system' },
    });
  });

  it('supplies the values that a recipe from a cluster was written without', () => {
    const adopted = {
      ...recipe,
      componentRefs: recipe.componentRefs.map((ref) => ({ ...ref, valuesOmitted: ref.name !== 'dials' })),
    };
    const bundle = (options) => buildBundle(adopted, catalog, { deployer: 'helm', version, ...options });
    for (const valuesFiles of [[], [valuesFile('')]]) {
      expect(() => bundle({ valuesFiles })).toThrow('`valuesFiles: widget-operator=FILE`');
    }
    expect(operatorOf(again(bundle({ valuesFiles: [valuesFile({ a: 1 })] })).releases).values.a).toBe(1);
  });

  it.each([
    [() => readValuesFile('values.yaml'), 'expected component=file'],
    [() => readValuesFile('a=missing.yaml'), 'missing.yaml: cannot be read'],
    [() => valuesFile('- a'), 'expected a map of Helm values'],
    [() => valuesFile({ enabled: false }), 'use --set widgets:enabled=false'],
    [() => build({ valuesFiles: [{ ...valuesFile({}), component: 'dails' }] }), 'did you mean dials?'],
  ])('is refused: %$', (action, message) => {
    expect(action).toThrow(message);
  });
});

it("gives a bundle's releases with the values of its cluster-values.yaml", () => {
  const artifact = saved(build({ settings: set('widgets:a=10000000', 'widgets:b=20000000') }));
  writeFileSync(join(artifact.bundle.folder, '003-widget-operator/cluster-values.yaml'), 'a: 1\n');
  expect(operatorOf(releasesOf(artifact, catalog))).toMatchObject({
    values: { a: 1, b: 20000000, owner: 'lab' },
    integers: [{ name: 'b' }],
  });
});
