import type { KubeObject } from '@aicr/kube';
import type { DeviceTaint, ResourceSlice } from './slices.ts';

export interface DeviceTaintRule extends KubeObject {
  spec?: { deviceSelector?: { driver?: string; pool?: string; device?: string }; taint: DeviceTaint };
}

export const DEVICE_TAINT_RULE_FIELDS = ['spec.deviceSelector', 'spec.taint'];

/**
 * The slices as the scheduler sees them, since a rule's taint is never written into one. A rule with no selector taints nothing.
 * The alpha API of Kubernetes 1.33 and 1.34 can narrow a rule with CEL, which is taken to match.
 */
export function withRuleTaints(slices: readonly ResourceSlice[], rules: readonly DeviceTaintRule[]): ResourceSlice[] {
  return slices.map((slice) => {
    const { spec } = slice;
    const forPool = rules.flatMap(({ spec: rule }) => {
      if (!rule?.deviceSelector) return [];
      const { driver = spec?.driver, pool = spec?.pool?.name, device } = rule.deviceSelector;
      return driver === spec?.driver && pool === spec?.pool?.name ? { device, taint: rule.taint } : [];
    });
    if (forPool.length === 0) return slice;
    const devices = spec?.devices?.map(({ name, basic, ...details }) => {
      const { attributes, taints = [] } = basic ?? details;
      const added = forPool.filter(({ device = name }) => device === name).map(({ taint }) => taint);
      return { name, attributes, taints: [...taints, ...added] };
    });
    return { ...slice, spec: { ...spec, devices } };
  });
}
