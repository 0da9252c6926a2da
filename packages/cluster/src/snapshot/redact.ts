import { isDeepStrictEqual } from 'node:util';
import { LAST_APPLIED } from '@aicr/kube';
import {
  type FieldStep,
  isMap,
  MASKED,
  mapScalars,
  maskedValue,
  type Source,
  toYamlStream,
  type Values,
} from '@aicr/schema';
import { documentsOf, isJson } from './documents.ts';
import { isList } from './dump.ts';

/** These name objects and select them. One that only looks like a credential must still match. */
const NAMING_FIELDS = new Set<FieldStep>([
  'name',
  'generateName',
  'labels',
  'selector',
  'matchLabels',
  'nodeSelector',
  'valueFrom',
]);

function maskedText(scalar: unknown, path: readonly FieldStep[]): unknown {
  if (typeof scalar !== 'string' || path.some((step) => NAMING_FIELDS.has(step))) return scalar;
  return path.at(-1) === LAST_APPLIED ? MASKED : maskedValue(scalar, path);
}

/** Unlike the mask, an empty text is valid base64. */
const emptied = (data: unknown) => Object.fromEntries(Object.keys(data as Values).map((key) => [key, '']));

/** `kind` is that of the list, whose items may not have their own. */
function redacted(document: unknown, kind?: string): unknown {
  if (!isMap(document)) return document;
  // It has only the fields that a check reads.
  if (document.kind === 'ClusterSnapshot') return document;
  if (isList(document) && Array.isArray(document.items)) {
    const itemKind = document.kind.slice(0, -'List'.length);
    return { ...document, items: document.items.map((item) => redacted(item, itemKind)) };
  }
  const masked = mapScalars(document, [], maskedText) as Values;
  if ((document.kind ?? kind) !== 'Secret') return masked;
  for (const field of ['data', 'stringData']) {
    if (isMap(masked[field])) masked[field] = emptied(masked[field]);
  }
  return masked;
}

/**
 * A snapshot or dump without the data of Secrets, the values of environment variables, or whatever looks like a
 * credential. JSON stays JSON, and a file that has none of those keeps its text.
 */
export function redactedSnapshot(source: Source): string {
  const documents = documentsOf(source);
  const safe = documents.map((document) => redacted(document));
  if (isDeepStrictEqual(safe, documents)) return source.text;
  return isJson(source)
    ? safe.map((document) => `${JSON.stringify(document)}\n`).join('')
    : toYamlStream(safe as Values[]);
}
