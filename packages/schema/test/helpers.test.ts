import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  canonicalJson,
  deploymentOrder,
  formatDuration,
  fromLeaves,
  mergeValues,
  nearMiss,
  parseDurationMs,
  printable,
} from '../src/index.ts';

describe('durations', () => {
  it.each([
    ['0', 0],
    ['250ms', 250],
    ['90s', 90_000],
    ['1.5h', 5_400_000],
    ['2m30s', 150_000],
  ])('reads %s', (text, ms) => {
    expect(parseDurationMs(text)).toBe(ms);
  });

  it.each(['', '5', '-1s', '1d', 's', '1 s', '1e3s', '5s\n'])('refuses %j', (text) => {
    expect(parseDurationMs(text)).toBeUndefined();
  });

  it('reads back what it writes', () => {
    fc.assert(
      fc.property(fc.nat(500_000), (seconds) => parseDurationMs(formatDuration(seconds * 1000)) === seconds * 1000),
      { seed: 5 },
    );
  });

  it('gives any text a whole number of milliseconds or a refusal', () => {
    const text = fc.string({ unit: fc.constantFrom(...'019.-msh ') });
    fc.assert(
      fc.property(text, (duration) => Number.isSafeInteger(parseDurationMs(duration) ?? 0)),
      { seed: 6, numRuns: 2000 },
    );
  });
});

describe('mergeValues', () => {
  it('merges maps, replaces lists, and keeps a null for Helm', () => {
    expect(mergeValues({ a: { b: 1, c: [1], d: { e: 1 } } }, { a: { c: [2], d: null } })).toEqual({
      a: { b: 1, c: [2], d: null },
    });
  });

  it('changes neither side, and applying a layer twice adds nothing', () => {
    const key = fc.constantFrom('a', 'b', '__proto__');
    const { map } = fc.letrec((tie) => ({
      map: fc.dictionary(key, fc.oneof({ maxDepth: 3 }, fc.integer(), fc.constant(null), tie('map'))),
    }));
    fc.assert(
      fc.property(map, map, (base, over) => {
        const before = JSON.stringify([base, over]);
        const merged = mergeValues(base, over);
        expect(JSON.stringify(mergeValues(merged, over))).toBe(JSON.stringify(merged));
        expect(JSON.stringify([base, over])).toBe(before);
      }),
      { seed: 7 },
    );
  });
});

describe('deploymentOrder', () => {
  it('takes the alphabetically first component whose dependencies are placed', () => {
    const components = [{ name: 'c' }, { name: 'a', dependencyRefs: ['c'] }, { name: 'd' }, { name: 'b' }];
    expect(deploymentOrder(components)).toEqual({ order: ['b', 'c', 'a', 'd'], stuck: [] });
  });

  it('reports a cycle', () => {
    const components = [{ name: 'a', dependencyRefs: ['b'] }, { name: 'b', dependencyRefs: ['a'] }, { name: 'c' }];
    expect(deploymentOrder(components)).toEqual({ order: ['c'], stuck: ['a', 'b'] });
  });
});

it.each([
  ['readines', 'readiness'],
  ['Readiness', 'readiness'],
  ['raediness', 'readiness'],
  ['crd', 'crds'],
  ['podScheduling', undefined],
  ['patches', undefined],
])('takes %s for %s', (word, meant) => {
  expect(nearMiss(word, ['readiness', 'crds', 'nodeScheduling', 'path'])).toBe(meant);
});

it('keeps hostile text as text', () => {
  expect(printable('a\u001b[31m\nb\u202e\u009b')).toBe('a\\u001b[31m b\\u202e\\u009b');
});

it('builds from leaves what merging them one by one gives', () => {
  const leaf = fc.record({
    path: fc.array(fc.constantFrom('a', 'b', '__proto__'), { minLength: 1, maxLength: 3 }),
    value: fc.constantFrom(1, null, [], {}, { a: 2 }),
  });
  const nested = ({ path, value }) => path.reduceRight((inner, key) => ({ [key]: inner }), value);
  fc.assert(
    fc.property(fc.array(leaf), (leaves) => {
      expect(canonicalJson(fromLeaves(leaves))).toBe(canonicalJson(leaves.map(nested).reduce(mergeValues, {})));
    }),
    { seed: 7, numRuns: 500 },
  );
});
