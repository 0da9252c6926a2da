import { InputError, parseJson, parseYamlStream, type Source } from '@aicr/schema';

const MAX_JSON_DEPTH = 500;

/** Where each outermost JSON value ends. JSON.parse has no limit of its own, and takes gigabytes for a file of brackets. */
function endsOfValues({ name, text }: Source): number[] {
  const ends: number[] = [];
  let depth = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '"') inString = !inString;
    else if (character === '\\') index++;
    else if (inString) continue;
    else if ((character === ']' || character === '}') && --depth === 0) ends.push(index + 1);
    else if ((character === '[' || character === '{') && ++depth > MAX_JSON_DEPTH) {
      throw new InputError([{ file: name, message: `nests deeper than the limit of ${MAX_JSON_DEPTH} levels` }]);
    }
  }
  return ends;
}

/** One JSON value, or several that were appended, with or without `---` between them. */
function parseJsonRun(source: Source): unknown[] {
  const ends = endsOfValues(source);
  const pieces = [0, ...ends].map((start, index) => source.text.slice(start, ends[index]).replace(/^\s*(---\s*)?/, ''));
  const values = pieces.filter(Boolean).map(parseJson);
  if (!values.includes(undefined)) return values;
  throw new InputError([{ file: source.name, message: 'is not valid JSON; was it cut short, or edited by hand?' }]);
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

/** The start of a Kubernetes object or of a snapshot, in block or flow style. */
const CLUSTER_CONTENT = /^[ {"']{0,8}apiVersion["']?:(?! *["']?aicr\.)|\bClusterSnapshot\b/m;

function parseYamlRun(whole: Source): unknown[] {
  // With a schema, a file has the limit of a recipe. Only a cluster's objects are worth reading beyond that.
  const schema = CLUSTER_CONTENT.test(whole.text) ? undefined : {};
  return splitAppended(whole).flatMap(({ source, offset }) => {
    try {
      return parseYamlStream(source, schema);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const linesBefore = whole.text.slice(0, offset).split('\n').length - 1;
      throw new InputError(
        error.problems.map((each) => (each.line ? { ...each, line: each.line + linesBefore } : each)),
      );
    }
  });
}

export const isJson = ({ text }: Source) => /^\s*\{\s*"/.test(text);

const parsed = new WeakMap<Source, unknown[]>();

/** Every document of a file. JSON takes its own parser, which is ten times faster, and a source is parsed only once. */
export function documentsOf(source: Source): unknown[] {
  const documents = parsed.get(source) ?? (isJson(source) ? parseJsonRun(source) : parseYamlRun(source));
  parsed.set(source, documents);
  return documents;
}
