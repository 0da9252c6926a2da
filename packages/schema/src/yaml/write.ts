import { stringify } from 'yaml';

/** YAML that version 1.1 readers (Helm, kubectl) and 1.2 readers take the same way, with no aliases or folded lines. */
export function toYaml(value: unknown): string {
  return stringify(value, { compat: 'yaml-1.1', aliasDuplicateObjects: false, lineWidth: 0 });
}

export function toYamlStream(documents: readonly unknown[]): string {
  return documents.map(toYaml).join('---\n');
}
