import { expect, it } from 'vitest';
import { lostSettings } from '../src/resolve/settings.ts';

const part = (overrides) => ({ path: '', document: { spec: { componentRefs: [{ name: 'a', overrides }] } } });

it.each([
  ['the same path', { a: { b: 1 } }, [{ a: { b: 2 } }], ['a.b']],
  ['the same value', { a: { b: 1 } }, [{ a: { b: 1 } }], []],
  ['a value that comes back', { a: 1 }, [{ a: 2 }, { a: 1 }], []],
  ['a neighbour', { a: { b: 1 } }, [{ a: { bc: 2 } }], []],
  ['a value in place of its map', { a: { b: 1 } }, [{ a: null }], ['a']],
  ['a map in place of it', { a: 1 }, [{ a: { b: 1, c: 2 } }], ['a.b']],
  ['a key that has a dot', { 'a.b': 1 }, [{ a: 2 }], []],
])('tells whether a setting loses to %s', (_, first, later, winners) => {
  const parts = [first, ...later].map(part);
  expect(lostSettings(parts, (each) => each === parts[0]).map(({ winner }) => winner.name)).toEqual(winners);
});
