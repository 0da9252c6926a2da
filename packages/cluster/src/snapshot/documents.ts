import { InputError, parseYamlStream, type Source } from '@aicr/schema';
import { parseObject } from '../json.ts';

/** The top-level values of a run of JSON objects, or `undefined` if the text is anything else. */
function parseJsonRun({ name, text }: Source): unknown[] | undefined {
  const whole = parseObject(text);
  if (whole) return [whole];
  const documents: unknown[] = [];
  let start = 0;
  let depth = 0;
  for (let index = 0, inString = false; index < text.length; index++) {
    const character = text[index];
    if (inString && character === '\\') index++;
    else if (character === '"') inString = !inString;
    else if (!inString && character === '{') depth++;
    else if (!inString && character === '}' && --depth === 0) {
      documents.push(parseObject(text.slice(start, index + 1)));
      start = index + 1;
    }
  }
  if (depth > 0) throw new InputError([{ file: name, message: 'ends inside a JSON object; was it cut short?' }]);
  return documents.includes(undefined) || text.slice(start).trim() ? undefined : documents;
}

/** Cuts where one kubectl output was appended to another with no `---`: at a document's second `apiVersion`. */
function splitAppended({ name, text }: Source): { source: Source; offset: number }[] {
  const starts = [0];
  let seen = false;
  for (const { 0: marker, index } of text.matchAll(/^(?:---|apiVersion:)/gm)) {
    if (seen && marker !== '---') starts.push(index);
    seen = marker !== '---';
  }
  return starts.map((offset, piece) => ({ source: { name, text: text.slice(offset, starts[piece + 1]) }, offset }));
}

function parseYamlRun(whole: Source): unknown[] {
  return splitAppended(whole).flatMap(({ source, offset }) => {
    try {
      return parseYamlStream(source);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const linesBefore = whole.text.slice(0, offset).split('\n').length - 1;
      throw new InputError(
        error.problems.map((each) => (each.line ? { ...each, line: each.line + linesBefore } : each)),
      );
    }
  });
}

const parsed = new WeakMap<Source, unknown[]>();

/** Every document of a file. JSON takes its own parser, which is ten times faster, and a source is parsed only once. */
export function documentsOf(source: Source): unknown[] {
  const isJson = /^\s*\{\s*"/.test(source.text);
  const documents = parsed.get(source) ?? (isJson ? parseJsonRun(source) : undefined) ?? parseYamlRun(source);
  parsed.set(source, documents);
  return documents;
}
