/** The keys and indexes that lead to one value. */
export type FieldPath = readonly (string | number)[];

/** One step of a path that may select many values. */
export type PathStep =
  | { type: 'key'; key: string | number }
  | { type: 'prefix'; prefix: string }
  | { type: 'items'; where?: [key: string, value: string] }
  | { type: 'anyDepth' };

const MAX_STEPS = 64;
const STEP = /(^|\.\.?)((?:\\.|[^\\.[\]])+)|(?<!^)\[(?:"([^"]+)"|(\d{1,9})|([^"=\]]+)=([^\]]*))?\]/gsy;
/** Text that ends in a `*` which no backslash escapes. */
const WILDCARD = /^(?:\\.|[^\\])*\*$/s;

const keyStep = (key: string, isPrefix: boolean): PathStep =>
  isPrefix ? { type: 'prefix', prefix: key.slice(0, -1) } : { type: 'key', key };

function stepsOf([, dots, plain, quoted, index, whereKey, value = '']: RegExpMatchArray): PathStep[] {
  if (quoted) return [keyStep(quoted, quoted.endsWith('*'))];
  if (index) return [{ type: 'key', key: Number(index) }];
  if (!plain) return [{ type: 'items', ...(whereKey && { where: [whereKey, value] }) }];
  const step = keyStep(plain.replace(/\\(.)/gs, '$1'), WILDCARD.test(plain));
  return dots === '..' ? [{ type: 'anyDepth' }, step] : [step];
}

function notAPath(text: string): SyntaxError {
  return new SyntaxError(`found the path "${text}", expected one such as a.b[0].c, with \\. for a dot in a key`);
}

/**
 * Reads `a.b[0].c` and `a["b.c"]`, where a backslash makes the next character part of the key, and the steps that select
 * many values: `a[]`, `a[key=value]`, `a.prefix*` and, at any depth, `a..b`. Throws a `SyntaxError` for anything else.
 */
export function parseField(text: string): PathStep[] {
  const matches = [...text.matchAll(STEP)];
  if (!text || text.startsWith('.') || matches.map(([whole]) => whole).join('') !== text) throw notAPath(text);
  if (matches.length > MAX_STEPS) throw new SyntaxError(`the path is deeper than the limit of ${MAX_STEPS} levels`);
  return matches.flatMap(stepsOf);
}

/** Reads a path to one value, in which a `*` is an ordinary character. Throws a `SyntaxError` for anything else. */
export function parsePath(text: string): FieldPath {
  return parseField(text).map((step) => {
    if (step.type === 'key') return step.key;
    if (step.type === 'prefix') return `${step.prefix}*`;
    throw notAPath(text);
  });
}
