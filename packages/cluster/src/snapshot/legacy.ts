import { namesKey } from '@aicr/kube';
import { parseReadField } from '../reads/fields.ts';

// A snapshot whose scopes list no fields is from aicr 0.1, which kept every field but these, at any depth.
const DROPPED_EVERYWHERE = ['args', 'command', 'env', 'httpHeaders', 'managedFields'];
const DROPPED_BY_KIND: Record<string, string[]> = {
  Application: ['helm', 'plugin', 'kustomize', 'directory', 'manifests', 'info', 'message'],
  HelmRelease: ['values', 'postRenderers'],
  NodeWright: ['configMap'],
  Skyhook: ['configMap'],
  CustomResourceDefinition: ['schema'],
  Node: ['images'],
};
const KEPT =
  /\b(labels|matchLabels|nodeSelector|annotations)\b|\.env\[name=RUNTIME_REQUIRED_TAINT\]|\.helm\.releaseName$/;

export function wasDropped(kind: string, field: string): boolean {
  const dropped = [...DROPPED_EVERYWHERE, ...(DROPPED_BY_KIND[kind] ?? [])];
  const steps = parseReadField(field).filter((step) => step.type !== 'presence');
  return !KEPT.test(field) && steps.some((step) => dropped.some((key) => namesKey(step, key)));
}
