import { openSnapshot, takeSnapshot } from '@aicr/cluster';
import { effectiveValues, formatDiagnostic, HIDDEN_VALUE, testValue } from '@aicr/schema';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { helmRevision } from '../../../tools/stack/releases.ts';
import { lintUpgrades, planUpgrade, recipeStack } from '../src/index.ts';
import { testRequirement } from '../src/requires/requires.ts';
import {
  catalogOf,
  compare,
  compareCluster,
  guidance,
  readerOf,
  recipeOf,
  rowOf,
  transition as t,
  upgradesOf,
} from './fixtures.ts';

const WIDGETS = { group: 'example.com', kind: 'Widget' };
const widget = (spec) => ({ apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'w' }, spec });
const requiring = (...requires) => ({ transitions: [t('1.x', '2.0.0', 'safe', { requires })] });

async function fromSnapshot(requirement, reader) {
  const snapshot = await takeSnapshot(reader, [(recorder) => testRequirement(requirement, { reader: recorder })]);
  const text = JSON.stringify(snapshot);
  return { text, result: await testRequirement(requirement, openSnapshot({ name: 'snapshot.json', text })) };
}

describe('an operator', () => {
  it.each([
    [{ present: true }, [0, ''], [undefined, null]],
    [{ notIn: ['a'] }, ['b', undefined], ['a']],
    [{ matches: '^a+$' }, ['aa'], ['ab', undefined, ['a']]],
    [{ notMatches: 'b' }, ['aa', undefined], ['abc']],
    [
      { version: '>=1.8' },
      ['v1.8.0-gke.1', 'containerd://2.0', '10.0.0.1:5000/a:v1.10.2@sha256:0'],
      ['1.7.9', undefined],
    ],
    [{ atMostOneOf: ['x', 'y'] }, [{ x: 1, z: 1 }, { x: 1, y: '' }, undefined], [{ x: 1, y: false }]],
  ])('%j passes %j, and fails %j', (operator, passing, failing) => {
    const results = (all) => all.map((a) => testValue({ value: 'a', ...operator }, { a }));
    expect([results(passing), results(failing)]).toEqual([passing.map(() => true), failing.map(() => false)]);
  });

  it.each([
    [{ value: 'a', version: '>=1' }, 'latest'],
    [{ value: 'a', notMatches: 'x' }, HIDDEN_VALUE],
    [{ value: 'a[name=x]', absent: true }, HIDDEN_VALUE],
    [{ value: 'a.x', absent: true }, 'x: {{ .Values.x'],
  ])('cannot tell %j of %s', (test, a) => {
    expect(testValue(test, { a })).toBeUndefined();
  });

  it('answers a pattern that a backtracking matcher would never finish', () => {
    expect(testValue({ value: 'a', matches: '^(a+)+$' }, { a: `${'a'.repeat(5000)}!` })).toBe(false);
  });
});

describe('objects', () => {
  it('leave a version that cannot be read unchecked, and unmet beside one that is too old', async () => {
    const requirement = { ...WIDGETS, field: 'spec.tags[]', version: '>=2' };
    const test = (...tags) => testRequirement(requirement, { reader: readerOf([widget({ tags })]) });
    expect(await test('2.0', 'latest')).toMatchObject({
      status: 'not-checked',
      message: expect.stringContaining('latest'),
    });
    expect(await test('latest', '1.0')).toMatchObject({ status: 'unmet', objects: [{ found: '1.0' }] });
  });

  it.each([
    [{ field: 'spec.key', absent: true }, 'unmet'],
    [{ field: 'spec', atMostOneOf: ['key', 'url'] }, 'unmet'],
    [{ field: 'spec.url', matches: '^https' }, 'error'],
    [{ field: 'spec.password', in: ['x'] }, 'error'],
  ])('keep their credentials out of the report and the snapshot of %j', async (test, status) => {
    const requirement = { ...WIDGETS, ...test };
    const reader = readerOf([widget({ key: 'hunter2', password: 'hunter2', url: 'http://me:hunter2@host' })]);
    const [live, saved] = [await testRequirement(requirement, { reader }), await fromSnapshot(requirement, reader)];
    expect([live.status, saved.result.status]).toEqual(['unmet', status]);
    expect(saved.result.message.includes('check the cluster itself')).toBe(status === 'error');
    expect(JSON.stringify(live) + saved.text).not.toContain('hunter2');
  });

  it('give the same result from a snapshot, whatever the path', async () => {
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof(
        { maxDepth: 4, depthSize: 'large' },
        fc.constantFrom(0, 1, null),
        fc.dictionary(fc.constantFrom('a', 'b', 'ab'), tie('tree'), { noNullPrototype: true }),
        fc.array(tie('tree'), { maxLength: 2 }),
      ),
    }));
    const step = fc.constantFrom('.a', '.b', '.a*', '.*', '..a', '..b*', '[]', '[0]', '[a=1]');
    const test = fc
      .tuple(
        fc.array(step, { minLength: 1, maxLength: 3 }),
        fc.constantFrom({ absent: true }, { present: true }, { in: [1] }, { notIn: [1] }, { atMostOneOf: ['a', 'b'] }),
      )
      .map(([steps, operator]) => ({ field: `spec${steps.join('')}`, ...operator }));
    const property = fc.asyncProperty(tree, test, fc.array(test, { maxLength: 1 }), async (spec, own, where) => {
      const [requirement, reader] = [{ ...WIDGETS, ...own, where }, readerOf([widget(spec)])];
      const { result } = await fromSnapshot(requirement, reader);
      expect(result.status).toBe((await testRequirement(requirement, { reader })).status);
    });
    await fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describe('unless', () => {
  const requirement = { ...WIDGETS, absent: true, unless: [{ value: 'off', in: [true] }] };
  const forbidden = readerOf([widget({})], () => 'forbidden');

  it.each([
    ['waives a test without reading the cluster', forbidden, { off: true }, 'met'],
    ['leaves a fault where it does not hold', readerOf([widget({})]), {}, 'unmet'],
    ['leaves a fault open where it is not known', readerOf([widget({})]), undefined, 'not-checked'],
    ['does not hide a failed read', forbidden, undefined, 'error'],
  ])('%s', async (_, reader, values, status) => {
    expect((await testRequirement(requirement, { reader, values })).status).toBe(status);
  });
});

describe("another component's version", () => {
  const catalog = catalogOf({ widget: requiring({ component: 'base', version: '>=2.0.0' }), base: undefined });

  it.each([
    ['is that of the target', '1.0.0', '2.0.0', 'helm', 'met'],
    ['may be too low there', '2.0.0', '1.0.0', 'helm', 'unmet'],
    ['is that of the source if Helm leaves it installed', '1.0.0', undefined, 'helm', 'unmet'],
    ['does not matter if Flux removes it', '1.0.0', undefined, 'flux', 'met'],
    ['is not known for a branch', '2.0.0', 'main', 'helm', 'not-checked'],
    ['is not known if neither recipe has it', undefined, undefined, 'helm', 'not-checked'],
  ])('%s', async (_, from, to, deployer, status) => {
    const side = (own, base) => ({ widget: own, ...(base && { base }) });
    const report = await compare(catalog, side('1.0.0', from), side('2.0.0', to), { deployer });
    expect(rowOf(report).requires).toMatchObject([{ status }]);
  });

  it.each([
    [[], 'safe'],
    [[helmRevision({ name: 'base', version: '1.0.0' })], 'blocked'],
  ])('comes from the cluster if the target lacks it', async (others, verdict) => {
    const reader = readerOf([helmRevision({ name: 'widget', version: '1.0.0' }), ...others]);
    expect(rowOf(await compareCluster(catalog, reader, { widget: '2.0.0' })).verdict).toBe(verdict);
  });
});

describe('a plan', () => {
  const chain = (requires) => ({
    transitions: [t('1.x', '2.0.0', 'manual', { requires }), t('2.x', '3.0.0', 'manual')],
  });

  async function plan(records, from, to) {
    const catalog = catalogOf(records);
    const side = (components) => ({
      name: 'side',
      recipe: recipeOf(components),
      stack: recipeStack(recipeOf(components), catalog),
    });
    return { catalog, ...(await planUpgrade({ catalog, from: side(from), to: side(to), deployer: 'helm' })) };
  }
  const both = (version) => ({ a: version, b: version });

  it('holds a hop back until the component that it needs has arrived', async () => {
    const {
      plan: { stages },
    } = await plan({ a: chain([{ component: 'b', version: '>=3' }]), b: chain() }, both('1.0.0'), both('3.0.0'));
    expect(stages.map(({ versions }) => `${versions.a} ${versions.b}`)).toEqual([
      '1.0.0 2.0.0',
      '2.0.0 3.0.0',
      '3.0.0 3.0.0',
    ]);
  });

  it.each([
    ['the target never meets it', { a: chain([{ component: 'b', version: '>=4' }]), b: chain() }, 'must be >=4'],
    [
      'each waits for the other',
      { a: chain([{ component: 'b', version: '>=3' }]), b: chain([{ component: 'a', version: '>=3' }]) },
      'together with b >=3',
    ],
  ])('names the gap if %s', async (_, records, message) => {
    const result = await plan(records, both('1.0.0'), both('3.0.0'));
    expect(result.plan.gaps[0]).toEqual({ component: 'a', message: expect.stringContaining(message) });
  });

  it.each([
    ['gates[name=old]', { gates: [{ name: 'old' }, { name: 'mine' }] }, { gates: [{ name: 'mine' }] }],
    ['config.old', { config: 'old: 1\nmine: 1' }, { config: 'mine: 1' }],
  ])("takes the target's whole value where a hop rules out %s", async (value, before, after) => {
    const { recipes, catalog } = await plan(
      { a: chain([{ value, absent: true }]) },
      { a: { version: '1.0.0', overrides: { ...before, size: 1 } } },
      { a: { version: '3.0.0', overrides: after } },
    );
    expect(effectiveValues(recipes[0].componentRefs[0], catalog.files)).toEqual({ ...after, size: 1 });
  });
});

describe('a mistake in a test', () => {
  it.each([
    [{ ...WIDGETS, field: 'a', in: [1], matches: 'a' }, 'found {group, kind, field, in, matches}'],
    [{ ...WIDGETS, absent: true, where: [{ field: 'a' }] }, 'expected {field, OPERATOR}'],
    [{ value: 'a', absent: true, selector: 'a' }, 'found {value, absent, selector}'],
    [{ value: 'a', absent: true, unless: [{ component: 'b' }] }, 'unless[0]: found {component}'],
    [{ ...WIDGETS, kind: ['Widget', 'widgets'], absent: true }, 'a kind such as'],
    [{ ...WIDGETS, absent: true, selector: 'a in b' }, 'label selector'],
    [{ value: ['a', 'b['], absent: true }, 'found the path "b["'],
    [{ component: 'b', version: 'latest' }, 'expected a version range'],
  ])('is refused on loading: %j', (requirement, message) => {
    expect(() => upgradesOf(requiring(requirement).transitions)).toThrow(message);
  });

  it.each([
    [{ value: 'a', matches: '(a)\\1' }, 'is not RE2'],
    [{ value: 'a', absent: true, unless: [{ component: 'widgit', version: '1.x' }] }, 'did you mean widget?'],
  ])('is found by the lint: %j', (requirement, message) => {
    const catalog = catalogOf({ widget: { removal: { ...guidance('manual'), requires: [requirement] } } });
    expect(lintUpgrades(catalog, []).map(formatDiagnostic)).toEqual([expect.stringContaining(message)]);
  });
});
