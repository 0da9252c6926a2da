import { compiled } from '../generated/node-rule.js';
import type { JsonSchema } from './document/json-schema.ts';
import { checkDocument, type DocumentType, duplicateFlaws } from './document/load.ts';
import type { NodeRule } from './documents/node-rule.ts';
import { parseDurationMs } from './duration.ts';
import { collecting, type FieldPath, type Flaw, InputError, type Problem } from './errors.ts';
import type { Source } from './source.ts';
import { isMap } from './values.ts';
import { locate } from './yaml/locate.ts';
import { parseYamlStream } from './yaml/parse.ts';

function specFlaws({ conditions = [], daemonSets = [], taint, nodeSelector }: NodeRule['spec']): Flaw[] {
  const flaws = [
    ...duplicateFlaws(conditions, ['conditions'], ({ type }) => type),
    ...duplicateFlaws(daemonSets, ['daemonSets'], ({ namespace, name }) => `${namespace}/${name}`),
  ];
  if (conditions.length + daemonSets.length === 0) {
    flaws.push({ path: [], message: 'needs at least one entry in conditions or daemonSets' });
  }
  if (taint.key.indexOf('/') > 253) {
    flaws.push({ path: ['taint', 'key'], message: 'its prefix has more than 253 characters' });
  }
  for (const [index, { maxAge }] of conditions.entries()) {
    // Heartbeats are stored in whole seconds.
    if (maxAge !== undefined && (parseDurationMs(maxAge) ?? 0) < 1000) {
      flaws.push({ path: ['conditions', index, 'maxAge'], message: `found "${maxAge}", expected at least 1s` });
    }
  }
  for (const [index, { operator, values = [] }] of (nodeSelector?.matchExpressions ?? []).entries()) {
    const takesValues = operator === 'In' || operator === 'NotIn';
    if (takesValues !== values.length > 0) {
      const message = `${operator} ${takesValues ? 'needs at least one value' : 'takes no values'}`;
      flaws.push({ path: ['nodeSelector', 'matchExpressions', index, 'values'], message });
    }
  }
  return flaws;
}

const under = (prefix: FieldPath, flaws: Flaw[]) => flaws.map((flaw) => ({ ...flaw, path: [...prefix, ...flaw.path] }));

export const NODE_RULE: DocumentType<NodeRule> = { compiled, rules: ({ spec }) => under(['spec'], specFlaws(spec)) };

/** Everything that is wrong with a rule. Its status is the controller's, and is not judged. */
export function checkNodeRule(value: unknown): Flaw[] {
  return checkDocument(NODE_RULE, isMap(value) ? { ...value, status: undefined } : value);
}

/** Each rule of a file, with where it stands: a document is one rule, or a list as `kubectl get -o yaml` writes it. */
function rulesIn(source: Source): { value: unknown; document: number; path: FieldPath }[] {
  const rule = NODE_RULE.compiled.schema;
  const ruleOrList: JsonSchema = { ...rule, properties: { ...rule.properties, items: { items: rule } } };
  return parseYamlStream(source, ruleOrList).flatMap((value, document) => {
    const items = isMap(value) && /^(NodeReadinessGateRule)?List$/.test(String(value.kind)) && value.items;
    if (!Array.isArray(items)) return [{ value, document, path: [] as FieldPath }];
    return items.map((item, index) => ({ value: item, document, path: ['items', index] }));
  });
}

/** Reads every rule of these files, or throws an InputError with every problem and its position. */
export function loadNodeRules(sources: readonly Source[]): NodeRule[] {
  const problems: Problem[] = [];
  const rules = new Map<string, NodeRule>();
  for (const source of sources) {
    const found = collecting(problems, () => rulesIn(source));
    if (found?.length === 0) problems.push({ file: source.name, message: 'holds no NodeReadinessGateRule' });
    for (const { value, document, path } of found ?? []) {
      const flaws = checkNodeRule(value);
      if (flaws.length === 0) {
        const { status: _, ...rule } = value as NodeRule;
        const { name } = rule.metadata;
        if (rules.has(name)) flaws.push({ path: ['metadata', 'name'], message: `an earlier rule is named "${name}"` });
        rules.set(name, rule);
      }
      for (const problem of locate(source, under(path, flaws), document)) problems.push(problem);
    }
  }
  if (problems.length > 0) throw new InputError(problems);
  return [...rules.values()];
}
