import { expect, it } from 'vitest';
import { ObjectIndex } from '../src/object-index.ts';

const pod = (name, labels, namespace = 'shop') => ({ metadata: { name, namespace, labels } });

it('selects by label, also after objects change', () => {
  const web = { app: 'shop', tier: 'web' };
  const index = new ObjectIndex([pod('a', web), pod('b', { tier: 'web' }), pod('c'), pod('d', web, 'other')]);
  const selected = () =>
    index.list({ namespace: 'shop', labelSelector: 'app=shop,tier=web,!old' }).map(({ metadata }) => metadata.name);
  expect(selected()).toEqual(['a']);
  index.set(pod('c', web));
  expect(selected()).toEqual(['a', 'c']);
  index.set(pod('a', { ...web, old: '' }));
  expect(selected()).toEqual(['c']);
  index.delete(pod('c'));
  expect(selected()).toEqual([]);
});
