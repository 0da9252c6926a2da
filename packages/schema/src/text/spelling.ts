/** Whether `a` becomes `b` in at most `edits` insertions, deletions, substitutions or swaps of neighbours. */
function within(a: string, b: string, edits: number): boolean {
  if (a === b) return true;
  if (edits === 0 || Math.abs(a.length - b.length) > edits) return false;
  let start = 0;
  while (a[start] === b[start]) start++;
  const after = (skipA: number, skipB: number) => within(a.slice(start + skipA), b.slice(start + skipB), edits - 1);
  const swapped = a[start] === b[start + 1] && a[start + 1] === b[start];
  return after(1, 1) || after(1, 0) || after(0, 1) || (swapped && after(2, 2));
}

const fold = (word: string) => word.toLowerCase().replace(/[-_]/g, '');

/** The known word that `word` was probably meant to be. */
export function nearMiss(word: string, known: readonly string[]): string | undefined {
  const folded = fold(word);
  for (const edits of [0, 1, 2]) {
    // Two edits are enough to reach another real word, as from podScheduling to nodeScheduling.
    const alike = known.filter((name) => name.length >= edits * 4 && (edits < 2 || fold(name)[0] === folded[0]));
    const match = alike.find((name) => within(folded, fold(name), edits));
    if (match) return match;
  }
  return undefined;
}

/** The end of a message about a word that is not among the known ones. */
export function expectedOneOf(word: string, known: readonly string[]): string {
  const meant = nearMiss(word, known);
  const choices = known.length === 1 ? `expected ${known[0]}` : `expected one of ${known.join(', ')}`;
  return meant && known.length > 1 ? `${choices} (did you mean ${meant}?)` : choices;
}

/** The end of a message about an unknown word, where the known ones are too many to list. It is empty if none is close. */
export function didYouMean(word: string, known: Iterable<string>): string {
  const meant = nearMiss(word, [...known]);
  return meant ? `; did you mean ${meant}?` : '';
}
