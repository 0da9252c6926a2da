import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { listDecoder } from '../src/live/items.ts';

const isList = ({ kind }) => kind === 'NodeList';
const listOf = (items) => ({ kind: 'NodeList', metadata: { continue: 'next' }, items });
const item = (name, spec = {}) => ({ metadata: { name }, spec });

/** What the decoder makes of the pieces, and the most text that it held. */
function decode(pieces, slim = (object) => object) {
  const decoder = listDecoder(isList, slim);
  let [text, held] = ['', 0];
  for (const piece of pieces) {
    text = decoder.append(text, piece);
    held = Math.max(held, text.length);
  }
  return { list: decoder.decode({ text }), held };
}

const cutAt = (text, places) => {
  const bounds = [0, ...places.map((place) => place % text.length).sort((a, b) => a - b), text.length];
  return bounds.slice(1).map((end, index) => text.slice(bounds[index], end));
};

describe('a list that is parsed as it arrives', () => {
  const lookalikes = [[item('a'), item('b')], { template: item('a') }, JSON.stringify([item('a'), item('b')])];
  const items = fc.array(fc.tuple(fc.string(), fc.constantFrom({}, ...lookalikes)).map((args) => item(...args)));
  const texts = fc
    .tuple(items, fc.constantFrom({}, { after: [item('a'), item('b')] }), fc.constantFrom(0, 0, 2))
    .map(([all, more, indent]) => JSON.stringify({ ...listOf(all), ...more }, null, indent));

  it('is the list that was sent, wherever its pieces end', () => {
    const property = fc.property(texts, fc.array(fc.nat(), { maxLength: 30 }), (text, places) => {
      expect(decode(cutAt(text, places)).list).toEqual(JSON.parse(text));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('is no list at all if it is cut short', () => {
    const property = fc.property(texts, fc.array(fc.nat(), { minLength: 1 }), (text, places) => {
      expect(decode(cutAt(text, places).slice(0, -1)).list).toBeUndefined();
    });
    fc.assert(property, { seed: 1 });
  });

  it('holds one item at a time, when each comes in a piece of its own as from the API server', () => {
    const all = Array.from({ length: 100 }, (_, index) => item(`node-${index}`, { bulk: 'x'.repeat(1000) }));
    const pieces = JSON.stringify(listOf(all)).split(/(?=\{"metadata":\{"name")/);
    const { list, held } = decode(pieces, ({ metadata }) => ({ metadata }));
    expect(list).toEqual(listOf(all.map(({ metadata }) => ({ metadata }))));
    expect(held).toBeLessThan(1200);
  });

  it('is refused if it is of another kind', () => {
    const text = JSON.stringify({ ...listOf([item('a'), item('b')]), kind: 'PodList' });
    expect(decode([text]).list).toBeUndefined();
  });
});
