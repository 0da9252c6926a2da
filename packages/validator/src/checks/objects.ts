import { RESOURCES } from '@aicr/cluster';
import type { ComponentRef } from '@aicr/schema';
import { judgeCrd, judgeNamespace } from '../rules/objects.ts';
import { judged } from '../verdict.ts';
import type { Check } from './check.ts';

const { Namespace, CustomResourceDefinition } = RESOURCES;

export function namespacesOf({ namespace, readiness }: ComponentRef): string[] {
  return [...new Set([namespace, readiness?.namespace].filter((name) => name !== undefined))];
}

export const namespaceCheck: Check = {
  run: ({ reader }, ref) =>
    Promise.all(
      namespacesOf(ref).map((name) =>
        judged('namespace', { kind: Namespace.kind, name }, async () =>
          judgeNamespace(await reader.get(Namespace, name)),
        ),
      ),
    ),
  access: (ref) => namespacesOf(ref).map((name) => ({ resource: Namespace, verbs: ['get'], names: [name] })),
};

// By name and not as a list: a cluster's CRDs run to many megabytes.
export const crdCheck: Check = {
  run: ({ reader }, { crds = [] }) =>
    Promise.all(
      crds.map((name) =>
        judged('crd', { kind: CustomResourceDefinition.kind, name }, async () =>
          judgeCrd(await reader.get(CustomResourceDefinition, name)),
        ),
      ),
    ),
  access: ({ crds = [] }) =>
    crds.map((name) => ({ resource: CustomResourceDefinition, verbs: ['get'], names: [name] })),
};
