import type { Resource } from '@aicr/cluster';
import { type ClusterPolicy, judgeClusterPolicy } from '../rules/cluster-policy.ts';
import { judged, skipped } from '../verdict.ts';
import type { Check } from './check.ts';

const CLUSTER_POLICY: Resource = {
  group: 'nvidia.com',
  version: 'v1',
  kind: 'ClusterPolicy',
  plural: 'clusterpolicies',
  namespaced: false,
};
const NAME = 'cluster-policy';

export const clusterPolicyReady: Check = {
  run: async ({ reader }) => [
    await judged('clusterPolicyReady', { kind: CLUSTER_POLICY.kind, name: NAME }, async () => {
      // Unlike a GET, a list tells a missing object from a kind that is not served.
      const policies = await reader.list<ClusterPolicy>(CLUSTER_POLICY);
      if (!policies) return skipped('not-served', 'the cluster does not serve clusterpolicies.nvidia.com');
      return judgeClusterPolicy(policies.find(({ metadata }) => metadata.name === NAME));
    }),
  ],
  access: () => [{ resource: CLUSTER_POLICY, verbs: ['list'] }],
};
