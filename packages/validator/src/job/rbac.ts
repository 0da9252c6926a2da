import { RESOURCES } from '@aicr/cluster';
import { type AccessRule, compareText, groupBy, type Recipe, type Validator } from '@aicr/schema';
import type { KubernetesObject, V1PolicyRule } from '@kubernetes/client-node';
import { requiredAccess } from '../access.ts';
import type { Access } from '../checks/check.ts';
import { isReadiness } from './select.ts';

const RBAC = 'rbac.authorization.k8s.io';

/** In a rule's `namespaces`, the namespace of the Job. */
const OWN_NAMESPACE = '$(AICR_NAMESPACE)';

const sorted = (words: readonly string[]) => [...new Set(words)].sort(compareText);

/** Rules that allow the recipe's reads, and nothing more. */
function readinessRules(recipe: Recipe, components: readonly string[] | undefined): AccessRule[] {
  const reads = requiredAccess(recipe, { components });
  // With these, `podReader` can tell a namespace that is missing from one that is forbidden.
  const namespaces = reads.flatMap(({ namespace }): Access[] =>
    namespace ? [{ resource: RESOURCES.Namespace, verbs: ['get'], names: [namespace] }] : [],
  );
  // A rule allows each of its names for each of its resources, so reads by name share a rule only within one resource.
  const alike = groupBy([...reads, ...namespaces], ({ namespace, resource, verbs, names }) =>
    JSON.stringify([namespace, resource.group, verbs, names && resource.plural]),
  );
  return [...alike.values()].map((some) => {
    const { namespace, resource, verbs, names } = some[0] as Access;
    return {
      apiGroups: [resource.group],
      resources: sorted(some.map((read) => read.resource.plural)),
      resourceNames: names && sorted(some.flatMap((read) => read.names ?? [])),
      verbs,
      namespaces: namespace ? [namespace] : undefined,
    };
  });
}

interface Account {
  name: string;
  namespace: string;
  labels?: Record<string, string>;
}

/**
 * A service account, with the roles and bindings that a validator needs: for readiness, only the reads of the recipe's
 * checks, or of those of `components`; for any other, the rules that its catalog entry declares.
 */
export function renderAccess(
  validator: Validator,
  recipe: Recipe,
  account: Account,
  components?: readonly string[],
): KubernetesObject[] {
  const { name, namespace: home, labels } = account;
  const rules = isReadiness(validator) ? readinessRules(recipe, components) : (validator.rules ?? []);
  const placed = rules.flatMap(({ namespaces = [undefined], apiGroups, resources, resourceNames, verbs }) =>
    namespaces.map((namespace) => ({
      namespace: namespace === OWN_NAMESPACE ? home : namespace,
      rule: { apiGroups, resources, ...(resourceNames && { resourceNames }), verbs } satisfies V1PolicyRule,
    })),
  );
  // Roles live outside the account's namespace, where its name alone need not be unique.
  const roleName = `aicr:${home}:${name}`;
  const grants = [...groupBy(placed, ({ namespace }) => namespace)].flatMap(([namespace, here]) => {
    const kind = namespace ? 'Role' : 'ClusterRole';
    const metadata = { name: roleName, ...(namespace && { namespace }), labels };
    return [
      { apiVersion: `${RBAC}/v1`, kind, metadata, rules: here.map(({ rule }) => rule) },
      {
        apiVersion: `${RBAC}/v1`,
        kind: `${kind}Binding`,
        metadata,
        roleRef: { apiGroup: RBAC, kind, name: roleName },
        subjects: [{ kind: 'ServiceAccount', name, namespace: home }],
      },
    ];
  });
  return [{ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace: home, labels } }, ...grants];
}
