import type { ComponentRef, CustomCheck } from '@aicr/schema';
import type { Check } from './check.ts';
import { clusterPolicyReady } from './cluster-policy.ts';
import { draKubeletPluginReady } from './dra-plugin.ts';
import { expectedResourcesCheck } from './expected-resources.ts';
import { crdCheck, namespaceCheck } from './objects.ts';
import { skyhookReady } from './tunings.ts';
import { readinessCheck } from './workloads.ts';

const CUSTOM_CHECK_TABLE: Record<CustomCheck, Check> = { clusterPolicyReady, skyhookReady, draKubeletPluginReady };

export function checksOf({ customChecks = [] }: ComponentRef): Check[] {
  return [
    namespaceCheck,
    readinessCheck,
    expectedResourcesCheck,
    crdCheck,
    ...customChecks.map((key) => CUSTOM_CHECK_TABLE[key]),
  ];
}
