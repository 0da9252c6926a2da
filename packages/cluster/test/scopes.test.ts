import fc from 'fast-check';
import { expect, it } from 'vitest';
import { commonLabels, covers, holdsObject, scopesAround } from '../src/snapshot/scopes.ts';

const terms = fc.subarray(['app=shop', 'tier=web', 'id=1', 'tier', '!old', 'zone in (a,b)']);
const scope = terms.map((some) => ({ namespace: 'shop', labelSelector: some.join(',') }));
const labels = fc.dictionary(fc.constantFrom('app', 'tier', 'id', 'zone'), fc.constantFrom('shop', 'web', '1', 'a'));

it('finds every scope that holds an object or covers a read', () => {
  const property = fc.property(fc.array(scope), scope, labels, (scopes, asked, labels) => {
    const around = scopesAround(scopes);
    const metadata = { namespace: 'shop', name: 'a', labels };
    const holding = scopes.filter((each) => holdsObject(each, { metadata }));
    expect(around(metadata)).toEqual(expect.arrayContaining(holding));
    const covering = scopes.filter((each) => covers(each, asked));
    expect(around({ ...asked, labels: commonLabels(asked) })).toEqual(expect.arrayContaining(covering));
  });
  fc.assert(property, { seed: 1 });
});

it("leaves out the scopes of other workloads' pods", () => {
  const scopes = ['1', '2', '3'].map((id) => ({ namespace: 'shop', labelSelector: `app=shop,id=${id}` }));
  expect(scopesAround(scopes)({ namespace: 'shop', labels: { app: 'shop', id: '2' } })).toEqual([scopes[1]]);
});
