import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  coversWorkload,
  daemonPodOn,
  daemonTolerations,
  formatTaint,
  objectsOf,
  parseField,
  parsePath,
  parseTaint,
  parseToleration,
  repels,
  summarisePod,
  TAINT_EFFECTS,
  testField,
  tolerates,
  valueAt,
  valuesAt,
} from '../src/index.ts';

it('reads back any path whose keys were escaped', () => {
  const property = fc.property(fc.array(fc.string({ minLength: 1 }), { minLength: 1 }), (keys) => {
    expect(parsePath(`${keys.map((key) => key.replace(/[\\.[\]]/g, '\\$&')).join('.')}[3]`)).toEqual([...keys, 3]);
  });
  fc.assert(property, { seed: 1 });
});

it.each(['', 'a..b', 'a[x]', 'a.', 'a[]', 'a[x=y]'])('refuses the path %j', (text) => {
  expect(() => parsePath(text)).toThrow(SyntaxError);
});

it.each([
  ['a["x.y"].b[1]', [2]],
  ['a.x*.b[]', [1, 2, 3]],
  ['a.x\\*', [undefined]],
  ['list[].v', [1, undefined]],
  ['list[name=one].v', [1]],
  ['list[name=three].v', [undefined]],
  ['nothing[].v', []],
  ['a..b[0]', [1, 3]],
  ['a..c', []],
])('selects %s', (field, expected) => {
  const data = { a: { 'x.y': { b: [1, 2] }, xz: { b: [3] }, z: 4 }, list: [{ name: 'one', v: 1 }, { name: 'two' }] };
  expect(valuesAt(data, parseField(field))).toEqual(expected);
});

it.each(['.a', '..a', '[0]', 'a...b', 'a[0]b', 'a[', 'a.[0]'])('refuses the field %j', (text) => {
  expect(() => parseField(text)).toThrow(SyntaxError);
});

it('finds no inherited value', () => {
  expect(valueAt({}, 'constructor')).toBeUndefined();
});

it.each([
  ['a\\.b[0]', true, '1'],
  ['a\\.b', false, 'something else'],
  ['empty', false, 'unset'],
  ['word', false, 'two'],
])('tests the field %s', (field, met, found) => {
  expect(testField({ 'a.b': [1], empty: null, word: 'two' }, { field, in: ['1'] })).toEqual({ met, found });
});

it('tolerates a taint by its own text, and reads that text back', () => {
  const taints = fc.record(
    {
      key: fc.constantFrom('a', 'x.io/b'),
      value: fc.constantFrom('1', 'v'),
      effect: fc.constantFrom(...TAINT_EFFECTS),
    },
    { requiredKeys: ['key', 'effect'] },
  );
  const property = fc.property(taints, (taint) => {
    expect(parseTaint(formatTaint(taint))).toEqual(taint);
    expect(tolerates(parseToleration(formatTaint(taint)), taint)).toBe(true);
    expect(tolerates(parseToleration(`${taint.key}=other`), taint)).toBe(false);
  });
  fc.assert(property, { seed: 1 });
});

it('lets a DaemonSet onto a cordoned node, but not past any other taint', () => {
  expect(repels({ key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' }, daemonTolerations())).toBe(false);
  expect(repels({ key: 'dedicated', effect: 'NoSchedule' }, daemonTolerations())).toBe(true);
});

it.each([
  ['PodReady', {}, 'Running'],
  ['PodNotReady', {}, 'Failed'],
  ['PodTerminating', { deletionTimestamp: '2026-01-03T00:00:00Z' }, 'Running'],
  ['PodPredatesNode', { creationTimestamp: '2025-01-01T00:00:00Z' }, 'Running'],
  ['NoPod', { ownerReferences: [] }, 'Running'],
])('gives %s for the pod of a DaemonSet', (reason, metadata, phase) => {
  const pod = summarisePod({
    metadata: { name: 'p', ownerReferences: [{ uid: 'u', controller: true }], ...metadata },
    status: { phase, conditions: [{ type: 'Ready', status: 'True' }] },
  });
  expect(daemonPodOn('u', [pod], Date.parse('2026-01-01')).reason).toBe(reason);
});

it.each([
  [{}, 'namespace'],
  [{ selector: 'app=web' }, 'selector'],
  [{ selector: { app: 'db' } }, undefined],
  [{ workloads: [{ kind: 'Deployment', name: 'web' }] }, 'name'],
  [{ workloads: [{ kind: 'Deployment', name: 'web', optional: true }] }, 'optional-name'],
  [{ workloads: [{ kind: 'DaemonSet', name: 'web' }] }, undefined],
])('%j covers a Deployment by %s', (set, how) => {
  expect(coversWorkload(set, 'Deployment', { name: 'web', labels: { app: 'web' } })).toBe(how);
});

it('unwraps Lists in a render', () => {
  const object = { metadata: { name: 'a' } };
  expect(objectsOf([object, { items: [object, null] }, {}])).toEqual([object, object]);
});
