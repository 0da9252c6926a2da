import jsYaml from 'js-yaml';
import { InputError } from '../load/errors.ts';
import { declaredField, fieldSchema, type JsonSchema, wantsText } from '../load/json-schema.ts';
import type { Source } from '../load/source.ts';
import { refuseFalseIndent } from './false-indent.ts';
import { KUBERNETES_YAML, UnquotedScalar } from './scalars.ts';
import { isMap, type Values } from './values.ts';

const MAX_DEPTH = 100;
const MAX_ALIAS_GROWTH = 1_000_000;
const MAX_MERGED_KEYS = 200_000;
// Of a values file or one of aicr's own documents, keys included. A recipe has a few thousand.
const MAX_VALUES = 500_000;
const VERSION_KEY = /(?:version|^tag|[a-z]Tag)$/i;

/** Copies parsed YAML into plain data, reading each unquoted scalar as what its field holds, within the alias limits. */
function toPlainData(root: unknown, rootSchema: JsonSchema | undefined, source: Source): unknown {
  let budget = 2 * source.text.length + MAX_ALIAS_GROWTH;
  const refuse = (message: string) => new InputError([{ file: source.name, message }]);

  function visit(value: unknown, schema: JsonSchema | undefined, key: string, depth: number): unknown {
    budget -= 1 + key.length + (typeof value === 'string' ? value.length : 0);
    if (budget < 0) throw refuse(`its YAML aliases expand by more than the limit of ${MAX_ALIAS_GROWTH} characters`);
    if (depth > MAX_DEPTH) throw refuse(`its YAML aliases nest deeper than the limit of ${MAX_DEPTH} levels`);
    if (value === null || typeof value === 'string') return value;
    if (typeof value !== 'object' || value instanceof UnquotedScalar) {
      if (schema && wantsText(schema)) return String(value);
      if (!(value instanceof UnquotedScalar)) return value;
      if ([schema?.type].flat().includes('string')) return value.text;
      return typeof value.value === 'number' && !schema?.type && VERSION_KEY.test(key) ? value.text : value.value;
    }
    if (Array.isArray(value)) return value.map((item) => visit(item, schema?.items, '', depth + 1));
    const fields: [string, unknown][] = [];
    for (const [name, field] of Object.entries(value)) {
      refuseFalseIndent(source, name);
      // A declared field with nothing after its colon is unset, as it is for Kubernetes.
      if (field === null && declaredField(schema, name)) continue;
      fields.push([name, visit(field, fieldSchema(schema, name), name, depth + 1)]);
    }
    return Object.fromEntries(fields);
  }
  return visit(root, rootSchema, '', 0);
}

/** What to do about a syntax error on the last of these lines, where js-yaml's own words would not tell. */
function syntaxHint(lines: readonly string[]): string {
  const last = lines.slice(-2);
  if (last.join('').includes('\u00a0')) return '; replace the non-breaking space on this line or the one before';
  if (lines[0]?.startsWith('```')) return '; remove the Markdown fence around the text';
  if (/^\s*\/\//.test(lines[0] ?? '')) return '; remove the // comment, which neither JSON nor YAML allows';
  const [, sign] = /[:-] +(>|!=)=? *\w/.exec(lines.at(-1) ?? '') ?? [];
  return sign ? `; put quotes around a value that starts with ${sign}` : '';
}

// Several steps may ask for one file, and finding out again would take as long each time.
const overLimit = new WeakSet<Source>();

function loadAll(source: Source, { lastKeyWins = false, maxValues = Number.POSITIVE_INFINITY }): unknown[] {
  let values = overLimit.has(source) ? MAX_VALUES : 0;
  function listener(event: string): void {
    if (event !== 'open' || ++values <= maxValues) return;
    overLimit.add(source);
    throw new InputError([{ file: source.name, message: `has more than the limit of ${maxValues} keys and values` }]);
  }
  try {
    const options = {
      schema: KUBERNETES_YAML,
      maxDepth: MAX_DEPTH,
      maxTotalMergeKeys: MAX_MERGED_KEYS,
      json: lastKeyWins,
      listener,
    };
    return jsYaml.loadAll(source.text, null, options).filter((document) => document !== null);
  } catch (error) {
    if (!(error instanceof jsYaml.YAMLException)) throw error;
    const position = error.mark && { line: error.mark.line + 1, column: error.mark.column + 1 };
    const hint = position ? syntaxHint(source.text.split('\n', position.line)) : '';
    throw new InputError([{ file: source.name, ...position, message: `invalid YAML: ${error.reason}${hint}` }], {
      cause: error,
    });
  }
}

/** Every non-empty document of a YAML or JSON file. With a schema, a number or boolean in a text field keeps its text. */
export function parseYamlStream(source: Source, schema?: JsonSchema): unknown[] {
  return toPlainData(
    loadAll(source, { maxValues: schema && MAX_VALUES }),
    schema && { items: schema },
    source,
  ) as unknown[];
}

/** The maps in a chart's own file, or in its render. Charts repeat keys, and Helm takes the last. */
export function parseChartYaml(source: Source): Values[] {
  return (toPlainData(loadAll(source, { lastKeyWins: true }), undefined, source) as unknown[]).filter(isMap);
}

/** The one document of a YAML or JSON file, or `undefined` if it is empty. */
export function parseYaml(source: Source, schema?: JsonSchema): unknown {
  const documents = parseYamlStream(source, schema);
  if (documents.length > 1) {
    throw new InputError([{ file: source.name, message: `has ${documents.length} YAML documents; expected one` }]);
  }
  return documents[0];
}

/** A Helm values file. An empty one sets nothing. */
export function parseValues(source: Source): Values {
  const values = parseYaml(source, { type: 'object' }) ?? {};
  if (!isMap(values)) throw new InputError([{ file: source.name, message: 'expected a map of Helm values' }]);
  return values;
}
