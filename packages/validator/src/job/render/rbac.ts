import { RESOURCES, type Read, rbacRules } from '@aicr/cluster';
import { roleWithBinding } from '@aicr/kube';
import { type AccessRule, groupBy, type Recipe, type Validator } from '@aicr/schema';
import type { KubernetesObject } from '@kubernetes/client-node';
import { readinessReads } from '../../reads.ts';
import { isNvidiaSmi, isReadiness } from '../catalog/validators.ts';
import { NVIDIA_SMI_RULES } from '../nvidia-smi/access.ts';
import type { JobSettings } from './plan.ts';

/** In a rule's `namespaces`, the namespace of the Job. */
const OWN_NAMESPACE = '$(AICR_NAMESPACE)';

interface Account {
  name: string;
  namespace: string;
  labels?: Record<string, string>;
}

/**
 * A service account, with the roles and bindings that a validator needs: for readiness, only the reads of the recipe's
 * checks under `scope`, which is the Job's settings or just its components; for one from a catalog, the rules declared there.
 */
export function renderAccess(
  validator: Validator,
  recipe: Recipe,
  account: Account,
  scope: JobSettings | readonly string[] = {},
): KubernetesObject[] {
  const settings: JobSettings = 'length' in scope ? { components: scope } : scope;
  if (isReadiness(validator))
    return accountForReads(readinessReads(recipe, settings), account, { watch: Boolean(settings.wait) });
  return accountWith(isNvidiaSmi(validator) ? NVIDIA_SMI_RULES : (validator.rules ?? []), account);
}

/** A service account that may make these reads, and no others. */
export function accountForReads(reads: readonly Read[], account: Account, { watch = false } = {}): KubernetesObject[] {
  // With these, `podReader` can tell a namespace that is missing from one that is forbidden.
  const names = reads.flatMap(({ namespace }) => namespace ?? []);
  return accountWith(rbacRules([...reads, { resource: RESOURCES.Namespace, names }], { watch }), account);
}

function accountWith(rules: readonly AccessRule[], account: Account): KubernetesObject[] {
  const { name, namespace: home, labels } = account;
  const placed = rules.flatMap(({ namespaces = [undefined], apiGroups, resources, resourceNames, verbs }) =>
    namespaces.map((namespace) => ({
      namespace: namespace === OWN_NAMESPACE ? home : namespace,
      rule: { apiGroups, resources, ...(resourceNames && { resourceNames }), verbs },
    })),
  );
  // Roles live outside the account's namespace, where its name alone need not be unique.
  const roleName = `aicr:${home}:${name}`;
  const grants = [...groupBy(placed, ({ namespace }) => namespace)].flatMap(([namespace, here]) =>
    roleWithBinding(
      { name: roleName, namespace, labels },
      here.map(({ rule }) => rule),
      account,
    ),
  );
  return [{ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace: home, labels } }, ...grants];
}
