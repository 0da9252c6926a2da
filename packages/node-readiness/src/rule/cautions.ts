import type { NodeRule } from '@aicr/schema';

/** What is allowed in a rule, but may not be what its author meant. */
export function cautionsAbout({ taint, enforcementMode, gracePeriod }: NodeRule['spec']): string[] {
  const cautions: string[] = [];
  if (taint.effect === 'NoExecute') {
    cautions.push('a NoExecute taint evicts the running pods of each node that is not ready');
  }
  if (taint.key.startsWith('node.kubernetes.io/')) {
    cautions.push(`Kubernetes manages ${taint.key} itself, and this rule would remove it from each node that is ready`);
  }
  if (gracePeriod !== undefined && enforcementMode === 'bootstrap-only') {
    cautions.push('gracePeriod has no effect in bootstrap-only mode');
  }
  return cautions;
}
