import { parseExpected } from '../json.ts';
import type { Decoder } from './answers.ts';

/** How the API server starts an object of a built-in kind in a list. A quote cannot stand like this inside a string. */
const ITEM_START = '{"metadata":{"name":';
/** More than etcd stores for one object. Past it, the items start in some other way, and looking on would only copy text. */
const MAX_ITEM_LENGTH = 2 * 1024 * 1024;

/**
 * Parses a list's items as they arrive, while the server is still writing the rest, and keeps only what `slim` returns.
 * A cut is taken only if the text before it closes into a valid list, so a list of any other form is parsed whole at its end.
 */
export function listDecoder<Item, List extends { items: Item[] | null }>(
  isExpected: (body: Partial<List>) => boolean,
  slim: (item: Item) => Item,
): Decoder<List> {
  const items: Item[] = [];
  let canCut = true;

  function keep(list: List): void {
    for (const item of list.items ?? []) items.push(slim(item));
  }

  return {
    append(text, added) {
      const cut = canCut && text.length < MAX_ITEM_LENGTH ? added.lastIndexOf(ITEM_START) : -1;
      if (cut < 0) return text + added;
      const before = text + added.slice(0, cut);
      if (!before.endsWith('},')) return text + added;
      const list = parseExpected(`${before.slice(0, -1)}]}`, isExpected);
      canCut = list !== undefined && Object.keys(list).at(-1) === 'items';
      if (!list || !canCut) return text + added;
      keep(list);
      return JSON.stringify({ ...list, items: [] }).slice(0, -']}'.length) + added.slice(cut);
    },
    decode({ text }) {
      const list = parseExpected(text, isExpected);
      if (list) keep(list);
      return list && { ...list, items };
    },
  };
}
