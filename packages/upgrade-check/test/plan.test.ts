import { effectiveValues, loadDocument, RECIPE } from '@aicr/schema';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkUpgrade, planUpgrade, recipeFiles, recipeStack } from '../src/index.ts';
import { catalogOf, guidance, recipeOf, transition as t } from './fixtures.ts';

/** One record for each major version, up to `last`. `more` adds fields to the record that leads to a version. */
const chain = (last, more = {}) => ({
  transitions: Array.from({ length: last - 1 }, (_, index) =>
    t(`${index + 1}.x`, `${index + 2}.0.0`, 'manual', more[index + 2]),
  ),
});
const ranges = (...pairs) =>
  pairs.map(([min, max], index) => ({ versions: `${index + 1}.x`, min: `1.${min}`, max: `1.${max}` }));

async function planFor(records, from, to, { fromKubernetes, kubernetes } = {}) {
  const catalog = catalogOf(records);
  const [source, target] = [recipeOf(from), recipeOf(to)];
  const side = (name, recipe) => ({ name, recipe, stack: recipeStack(recipe, catalog) });
  const sides = {
    catalog,
    from: { ...side('old', source), kubernetes: fromKubernetes },
    to: side('new', target),
    deployer: 'helm',
  };
  const result = await planUpgrade({ ...sides, kubernetes });
  const recipes = [...recipeFiles(result)].map(([name, text]) => loadDocument(RECIPE, { name, text }));
  const moves = result.plan.stages.map(({ changes, kubernetes, kubernetesFrom }) =>
    kubernetesFrom ? kubernetes : changes.map(({ component, to }) => `${component} ${to?.[0] ?? 'removed'}`).join(', '),
  );
  return { ...result.plan, recipes, moves, catalog, source, target, side };
}

const after = (version, ...dependencyRefs) => ({ version, dependencyRefs });

describe('the stages', () => {
  it.each([
    ['nothing changes', { a: chain(2) }, { a: '1.0.0' }, { a: '1.0.0' }, []],
    [
      'components are unrelated',
      { a: chain(3), b: chain(2) },
      { a: '1.0.0', b: '1.0.0' },
      { a: '3.0.0', b: '2.0.0' },
      ['a 2, b 2', 'a 3'],
    ],
    [
      'one depends on another',
      { z: chain(4), b: chain(3) },
      { z: '1.0.0', b: '1.0.0' },
      { z: '4.0.0', b: after('3.0.0', 'z') },
      ['z 2, b 2', 'z 3', 'z 4, b 3'],
    ],
    [
      'two are coupled',
      { a: chain(3, { 3: { affectedComponents: ['b'] } }), b: chain(2) },
      { a: '1.0.0', b: '1.0.0' },
      { a: '3.0.0', b: '2.0.0' },
      ['a 2', 'a 3, b 2'],
    ],
    [
      'one leaves that another needed',
      { a: chain(3) },
      { a: after('1.0.0', 'old'), old: '1.0.0' },
      { a: '3.0.0' },
      ['a 2', 'a 3, old removed'],
    ],
    [
      'a record lands on a later patch of the source',
      { a: { transitions: [t('1.x', '2.0.3', 'manual')] } },
      { a: '2.0.1' },
      { a: '2.0.3' },
      ['a 2'],
    ],
    ['one has no record', {}, { a: '1.0.0' }, { a: '5.0.0' }, ['a 5']],
    ['the target is a patch past the records', { a: chain(3) }, { a: '1.0.0' }, { a: '3.0.1' }, ['a 2', 'a 3']],
    [
      'one is renamed',
      { b: { ...chain(3), replaces: { component: 'a', renamed: true, ...guidance('manual') } } },
      { a: '1.0.0' },
      { b: { version: '3.0.0', chart: 'a', namespace: 'a' } },
      ['b 2', 'b 3'],
    ],
  ])('when %s', async (_, records, from, to, expected) => {
    expect((await planFor(records, from, to)).moves).toEqual(expected);
  });

  it('puts the control plane first when that saves stages, and otherwise last', async () => {
    const records = { a: chain(3), b: { ...chain(3), kubernetes: ranges([30, 35], [31, 35], [31, 35]) } };
    const plan = await planFor(records, { a: '1.0.0', b: '1.0.0' }, { a: '3.0.0', b: '3.0.0' }, { kubernetes: '1.32' });
    expect(plan.moves).toEqual(['1.31', 'a 2, b 2', 'a 3, b 3', '1.32']);
    expect(plan.notes).toContainEqual(expect.stringContaining('assumes that the control plane runs Kubernetes 1.30'));
    expect(plan.recipes[0].constraints).toEqual([{ name: 'K8s.server.version', value: '>= 1.31' }]);
  });

  it('climbs out of a range that the cluster has already left', async () => {
    const records = { a: { ...chain(3), kubernetes: ranges([28, 30], [29, 31], [30, 35]) } };
    const plan = await planFor(
      records,
      { a: '1.0.0' },
      { a: '3.0.0' },
      { fromKubernetes: 'v1.34.2-eks-1', kubernetes: '1.35' },
    );
    expect(plan.moves).toEqual(['a 2', 'a 3', '1.35']);
  });

  it('says how far back one can go', async () => {
    const { stages } = await planFor(
      { a: chain(4, { 3: { reversible: false, reversibleNotes: 'No.' } }) },
      { a: '1.0.0' },
      { a: '4.0.0' },
    );
    expect(stages.map(({ backTo }) => backTo)).toEqual([0, 2, 2]);
  });
});

describe("a stage's recipe", () => {
  it("has the source's values until the target, less those that a record rules out", async () => {
    const records = { a: chain(4, { 3: { requires: [{ value: 'old.key', absent: true }] } }) };
    const from = { a: { version: '1.0.0', overrides: { old: { key: 1 }, mine: 2 } } };
    const { recipes, catalog } = await planFor(records, from, { a: { version: '4.0.0', overrides: { fresh: 3 } } });
    expect(recipes.map(({ componentRefs: [ref] }) => effectiveValues(ref, catalog.files))).toEqual([
      { old: { key: 1 }, mine: 2 },
      { mine: 2 },
      { fresh: 3 },
    ]);
  });

  it("is marked as sensitive while it has a sensitive source's values", async () => {
    const { catalog, side, source, target } = await planFor({ a: chain(3) }, { a: '1.0.0' }, { a: '3.0.0' });
    const from = side('old', { ...source, metadata: { sensitive: true } });
    const { recipes } = await planUpgrade({ catalog, from, to: side('new', target) });
    expect(recipes.map(({ metadata }) => metadata?.sensitive)).toEqual([true, undefined]);
  });

  it('keeps the old chart and namespace until the record that moves them', async () => {
    const records = { a: chain(4, { 3: { moves: ['chart', 'namespace'] } }) };
    const from = { a: { version: '1.0.0', chart: 'former', namespace: 'before', source: 'https://old.example.com' } };
    const { recipes } = await planFor(records, from, { a: { version: '4.0.0', readiness: { namespace: 'a' } } });
    expect(recipes.slice(0, 2).map(({ componentRefs: [ref] }) => ref)).toMatchObject([
      { chart: 'former', namespace: 'before', source: 'https://old.example.com', readiness: { namespace: 'before' } },
      { chart: 'a', namespace: 'a', source: 'https://charts.example.com', readiness: { namespace: 'a' } },
    ]);
  });

  it('requires no workload or CRD that only the target has', async () => {
    const contract = (...names) => ({
      readiness: { namespace: 'a', workloads: names.map((name) => ({ kind: 'Deployment', name })) },
      crds: names.map((name) => `${name}s.example.com`),
    });
    const { recipes } = await planFor(
      { a: chain(3) },
      { a: { version: '1.0.0', ...contract('one') } },
      { a: { version: '3.0.0', ...contract('one', 'two') } },
    );
    expect(recipes[0].componentRefs[0]).toMatchObject({
      crds: ['ones.example.com'],
      readiness: { workloads: [{ name: 'one' }, { name: 'two', optional: true }] },
    });
  });
});

it.each([
  ['the source is older than the records', chain(3), '0.5.0', '3.0.0', {}, /No upgrade record starts at 0.5.0/],
  [
    'the target is newer than the records',
    chain(3),
    '1.0.0',
    '5.0.0',
    {},
    /No upgrade record leads from 3.0.0 to 5.0.0/,
  ],
  [
    'a record blocks the way',
    { transitions: [t('1.x', '2.0.0', 'blocked')] },
    '1.0.0',
    '2.0.0',
    {},
    /from 1.0.0 to 2.0.0 is blocked/,
  ],
  [
    'it cannot go back',
    chain(2, { 2: { reversible: false, reversibleNotes: 'No.' } }),
    '2.0.0',
    '1.0.0',
    {},
    /is blocked/,
  ],
  ['a version is a branch', chain(2), 'main', '2.0.0', {}, /is not a version/],
  [
    'Kubernetes is too old',
    { ...chain(2), kubernetes: ranges([30, 33], [33, 35]) },
    '1.0.0',
    '2.0.0',
    { fromKubernetes: '1.31' },
    /needs Kubernetes 1.33.*pass `kubernetes: 1.33`/,
  ],
  [
    'the ranges do not meet',
    { ...chain(2), kubernetes: ranges([30, 31], [33, 35]) },
    '1.0.0',
    '2.0.0',
    { kubernetes: '1.34' },
    /1.0.0 supports Kubernetes up to 1.31/,
  ],
])('has no plan when %s', async (_, a, from, to, options, message) => {
  const plan = await planFor({ a }, { a: from }, { a: to }, options);
  expect(plan).toMatchObject({ status: 'no-plan', stages: [], recipes: [] });
  expect(plan.gaps[0]).toEqual({ component: 'a', message: expect.stringMatching(message) });
});

it('never has a blocked step, never leaves a Kubernetes range, and plans the rest from any stage', async () => {
  const NAMES = ['a', 'b', 'c', 'd'];
  const component = fc.record({
    // How far each version's lowest and highest Kubernetes lie above those of the version before.
    rises: fc.array(fc.tuple(fc.nat(1), fc.nat(2)), { maxLength: 4 }),
    slack: fc.integer({ min: 1, max: 5 }),
    needs: fc.subarray(NAMES),
    partner: fc.option(fc.constantFrom(...NAMES)),
  });
  let planned = 0;
  const property = fc.asyncProperty(
    fc.array(component, { minLength: 4, maxLength: 4 }),
    fc.nat(4),
    async (all, minors) => {
      const [records, from, to, bounds] = [{}, {}, {}, {}];
      for (const [index, { rises, slack, needs, partner }] of all.entries()) {
        const [name, last] = [NAMES[index], rises.length + 1];
        let [min, max] = [30, 30 + slack];
        bounds[name] = [[0, 0], ...rises].map(([up, top]) => {
          [min, max] = [min + up, max + up + top];
          return [min, max];
        });
        const coupling = partner && partner !== name ? { [last]: { affectedComponents: [partner] } } : {};
        records[name] = { ...chain(last, coupling), kubernetes: ranges(...bounds[name]) };
        from[name] = '1.0.0';
        to[name] = after(`${last}.0.0`, ...needs.filter((other) => other < name));
      }
      const goal = 30 + minors;
      const plan = await planFor(records, from, to, { fromKubernetes: '1.30', kubernetes: `1.${goal}` });
      // Neighbouring ranges overlap here, and only last hops are coupled.
      const fits = NAMES.every((name) => bounds[name].at(-1)[0] <= goal && goal <= bounds[name].at(-1)[1]);
      if (!fits || all.every(({ partner }) => !partner)) expect(plan.status).toBe(fits ? 'planned' : 'no-plan');
      if (plan.status !== 'planned' || plan.stages.length === 0) return;
      planned++;

      expect(plan.recipes.at(-1)).toEqual(plan.target);
      expect(plan.stages.flatMap(({ kubernetesFrom }) => kubernetesFrom ?? [])).toEqual(
        Array.from({ length: minors }, (_, index) => `1.${30 + index}`),
      );
      for (const [index, { kubernetes, changes, versions }] of plan.stages.entries()) {
        const [before, recipe] = [plan.recipes[index - 1] ?? plan.source, plan.recipes[index]];
        const sides = { from: plan.side('before', before), to: plan.side('after', recipe) };
        const { components } = await checkUpgrade({ catalog: plan.catalog, ...sides, deployer: 'helm', kubernetes });
        expect(components.map(({ component, verdict, reason }) => [component, verdict, reason]).sort()).toEqual(
          changes.map(({ component }) => [component, 'manual', 'recorded']).sort(),
        );
        for (const { name, version } of recipe.componentRefs) {
          const [min, max] = bounds[name][Number(version[0]) - 1];
          expect(Number(kubernetes.slice(2))).toSatisfy((minor) => min <= minor && minor <= max);
        }
        const rest = await planFor(records, versions, to, { fromKubernetes: kubernetes, kubernetes: `1.${goal}` });
        expect(rest.stages.length).toBeLessThanOrEqual(plan.stages.length - index - 1);
        expect(rest.status).toBe('planned');
      }
    },
  );
  await fc.assert(property, { seed: 16, numRuns: 80 });
  expect(planned).toBeGreaterThan(10);
});
