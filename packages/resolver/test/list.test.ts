import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { listRecipes, loadCatalog, resolveRecipe, unusedCriteria } from '../src/index.ts';
import { anEntry, catalogOf } from './fixtures.ts';

const catalog = catalogOf({
  components: [anEntry('a')],
  overlays: {
    base: { componentRefs: [{ name: 'a' }] },
    cloud: {
      criteria: { service: 'cloud' },
      profile: { name: 'stack', default: 'two', values: { one: { description: 'The first.' }, two: {} } },
    },
    small: { criteria: { service: 'cloud', accelerator: 'small' } },
    big: { criteria: { service: 'cloud', accelerator: 'big', os: 'own' } },
    lab: { criteria: { service: 'lab' } },
    'small-lab': { criteria: { service: 'lab', accelerator: 'small' } },
    site: { criteria: { service: 'site' } },
    linux: { criteria: { os: 'linux' } },
  },
});

describe('a combination of criteria', () => {
  it.each([
    [
      { service: 'lab', accelerator: 'big' },
      'accelerator: there is no recipe for big with service lab; expected small.',
    ],
    [{ service: 'lab', os: 'own' }, 'os: there is no recipe for own with service lab; expected linux.'],
    [{ accelerator: 'big', os: 'linux' }, 'accelerator: there is no recipe for big with os linux; expected small.'],
    [{ service: 'cloud', accelerator: 'big' }, 'os: big on cloud needs an OS; expected own.'],
  ])('is refused if it does not exist: %j', (query, message) => {
    expect(() => resolveRecipe(catalog, query)).toThrow(message);
  });

  it.each([
    ['is whole', { service: 'cloud', accelerator: 'big', os: 'own' }],
    ['is part of one that exists', { accelerator: 'small' }],
    ['leaves a criterion open', { service: 'cloud', accelerator: 'small', os: 'any' }],
    ['has a service that names no hardware', { service: 'site', accelerator: 'big' }],
  ])('resolves if it %s', (_, query) => {
    expect(resolveRecipe(catalog, query).componentRefs).toHaveLength(1);
  });
});

describe('the list of recipes', () => {
  const listed = (filter) =>
    listRecipes(catalog, filter).map(({ criteria: { service, accelerator, os } }) => `${service} ${accelerator} ${os}`);

  it('has each whole combination once', () => {
    expect(listed()).toEqual(['cloud big own', 'cloud small linux', 'lab small linux', 'site any linux']);
  });

  it('is narrowed by criteria', () => {
    expect(listed({ accelerator: 'small', os: 'any' })).toEqual(['cloud small linux', 'lab small linux']);
    expect(listed({ service: 'cloud', accelerator: 'big' })).toEqual(['cloud big own']);
    expect(() => listed({ service: 'clod' })).toThrow('did you mean cloud?');
  });

  it('gives the choices of the profile', () => {
    expect(listRecipes(catalog)[0].profile).toEqual({
      name: 'stack',
      default: 'two',
      values: [{ name: 'one', description: 'The first.' }, { name: 'two' }],
    });
  });

  it('offers each GPU only with the services and operating systems that have it', () => {
    const offered = {};
    for (const { criteria } of listRecipes(loadCatalog(), { intent: 'training', platform: 'kueue' })) {
      const where = `${criteria.service} ${criteria.os}`;
      offered[where] = [...(offered[where] ?? []), criteria.accelerator].sort();
    }
    const all = ['a100', 'b200', 'gb200', 'gb300', 'h100', 'h200', 'l40s'];
    expect(offered).toEqual({
      'aks ubuntu': ['a100', 'gb200', 'gb300', 'h100', 'h200'],
      'eks amazonlinux': all,
      'eks ubuntu': all,
      'generic ubuntu': all,
      'gke cos': ['a100', 'b200', 'gb200', 'gb300', 'h100', 'h200'],
      'gke ubuntu': ['a100', 'b200', 'h100', 'h200'],
      'kind ubuntu': ['h100'],
    });
  });
});

it('lists exactly the combinations in which each criterion has an effect and no further one would', () => {
  const NAMES = ['service', 'accelerator', 'os'];
  const choices = ['any', 'x', 'y'];
  const every = choices.flatMap((service) =>
    choices.flatMap((accelerator) =>
      choices.map((os) => ({ service, accelerator, os, intent: 'any', platform: 'any' })),
    ),
  );
  const property = fc.property(fc.subarray(every, { maxLength: 6 }), (chosen) => {
    const overlays = Object.fromEntries(chosen.map((criteria, index) => [`o${index}`, { criteria }]));
    const own = catalogOf({ components: [anEntry('a')], overlays });
    const exists = (query) => unusedCriteria(own, query).length === 0;
    const isOpen = (query, name) =>
      query[name] === 'any' && ['x', 'y'].some((value) => exists({ ...query, [name]: value }));
    expect(listRecipes(own).map(({ criteria }) => criteria)).toEqual(
      every.filter((query) => exists(query) && !NAMES.some((name) => isOpen(query, name))),
    );
  });
  fc.assert(property, { seed: 3, numRuns: 60 });
});
