import type { Resource } from './reader.ts';

function resource(apiVersion: string, kind: string, plural: string, scope: 'namespaced' | 'cluster'): Resource {
  const [version = '', group = ''] = apiVersion.split('/').reverse();
  return { group, version, kind, plural, namespaced: scope === 'namespaced' };
}

/** Kinds that every cluster serves, so they need no discovery. */
export const RESOURCES = {
  ConfigMap: resource('v1', 'ConfigMap', 'configmaps', 'namespaced'),
  CustomResourceDefinition: resource(
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    'customresourcedefinitions',
    'cluster',
  ),
  DaemonSet: resource('apps/v1', 'DaemonSet', 'daemonsets', 'namespaced'),
  Deployment: resource('apps/v1', 'Deployment', 'deployments', 'namespaced'),
  Event: resource('v1', 'Event', 'events', 'namespaced'),
  Job: resource('batch/v1', 'Job', 'jobs', 'namespaced'),
  Lease: resource('coordination.k8s.io/v1', 'Lease', 'leases', 'namespaced'),
  Namespace: resource('v1', 'Namespace', 'namespaces', 'cluster'),
  Node: resource('v1', 'Node', 'nodes', 'cluster'),
  Pod: resource('v1', 'Pod', 'pods', 'namespaced'),
  Secret: resource('v1', 'Secret', 'secrets', 'namespaced'),
  StatefulSet: resource('apps/v1', 'StatefulSet', 'statefulsets', 'namespaced'),
} satisfies Record<string, Resource>;
