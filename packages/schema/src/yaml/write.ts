import { stringify } from 'yaml';
import { unicodeEscape } from '../text.ts';

const OPTIONS = { compat: 'yaml-1.1', aliasDuplicateObjects: false, lineWidth: 0 } as const;

// The library writes these as they are, but a 1.1 reader refuses them or takes them for line breaks.
const UNWRITABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** YAML that version 1.1 readers (Helm, kubectl) and 1.2 readers take the same way, with no aliases or folded lines. */
export function toYaml(value: unknown): string {
  const text = stringify(value, OPTIONS);
  if (text.search(UNWRITABLE) < 0) return text;
  return stringify(value, { ...OPTIONS, defaultStringType: 'QUOTE_DOUBLE' }).replace(UNWRITABLE, unicodeEscape);
}

export function toYamlStream(documents: readonly unknown[]): string {
  return documents.map(toYaml).join('---\n');
}
