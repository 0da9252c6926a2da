import { RULES } from '../rule/gate.ts';
import { EVENT_NAMESPACE, manifest, NAME } from './names.ts';

const RBAC = 'rbac.authorization.k8s.io';
const READ = ['get', 'list', 'watch'];

const allow = (group: string, resource: string, verbs: string[]) => ({
  apiGroups: [group],
  resources: [resource],
  verbs,
});

/** The service account, and exactly the requests that the controller makes. */
export function access(home: string) {
  function grant(name: string, namespace: string | undefined, rules: object[]) {
    const kind = namespace ? 'Role' : 'ClusterRole';
    const subjects = [{ kind: 'ServiceAccount', name: NAME, namespace: home }];
    return [
      manifest(`${RBAC}/v1`, kind, { name, namespace }, { rules }),
      manifest(
        `${RBAC}/v1`,
        `${kind}Binding`,
        { name, namespace },
        { roleRef: { apiGroup: RBAC, kind, name }, subjects },
      ),
    ];
  }
  return [
    manifest('v1', 'ServiceAccount', { namespace: home }),
    ...grant(NAME, undefined, [
      allow('', 'nodes', [...READ, 'patch']),
      allow('', 'pods', READ),
      allow('apps', 'daemonsets', READ),
      // The patch is for the finalizer.
      allow(RULES.group, RULES.plural, ['list', 'watch', 'patch']),
      allow(RULES.group, `${RULES.plural}/status`, ['patch']),
    ]),
    ...grant(`${NAME}-lease`, home, [
      // RBAC cannot limit a create by name.
      allow('coordination.k8s.io', 'leases', ['create']),
      { ...allow('coordination.k8s.io', 'leases', ['get', 'update']), resourceNames: [NAME] },
    ]),
    ...grant(`${NAME}-events`, EVENT_NAMESPACE, [allow('', 'events', ['create'])]),
  ];
}
