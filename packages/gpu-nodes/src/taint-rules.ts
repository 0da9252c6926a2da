import type { KubeObject } from '@aicr/kube';
import { type DeviceTaint, GPU_DRIVER, isBlocking, type ResourceSlice } from './slices.ts';

interface DeviceSelector {
  driver?: string;
  pool?: string;
  device?: string;
  /** These two are only in the alpha API of Kubernetes 1.33 and 1.34. Both come down to CEL. */
  deviceClassName?: string;
  selectors?: unknown[];
}

export interface DeviceTaintRule extends KubeObject {
  spec?: { deviceSelector?: DeviceSelector; taint?: DeviceTaint };
}

export const DEVICE_TAINT_RULE_FIELDS = ['spec.deviceSelector', 'spec.taint'];

const usesCel = ({ spec }: DeviceTaintRule) =>
  Boolean(spec?.deviceSelector?.deviceClassName || spec?.deviceSelector?.selectors?.length);

/** Whether the names in a rule's selector fit a device. A rule with no selector taints nothing. */
function selects({ spec: rule }: DeviceTaintRule, { spec }: ResourceSlice, name: string): boolean {
  if (!rule?.deviceSelector) return false;
  const { driver = spec?.driver, pool = spec?.pool?.name, device = name } = rule.deviceSelector;
  return driver === spec?.driver && pool === spec?.pool?.name && device === name;
}

/** The slices as the scheduler sees them, since a rule's taint is never written into one. Rules that use CEL are left out. */
export function withRuleTaints(slices: readonly ResourceSlice[], rules: readonly DeviceTaintRule[]): ResourceSlice[] {
  const plain = rules.filter((rule) => !usesCel(rule));
  if (plain.length === 0) return [...slices];
  return slices.map((slice) => {
    const devices = slice.spec?.devices?.map(({ name, basic, ...details }) => {
      const { attributes, taints } = basic ?? details;
      const added = plain.filter((rule) => selects(rule, slice, name)).flatMap(({ spec }) => spec?.taint ?? []);
      return { name, attributes, taints: [...(taints ?? []), ...added] };
    });
    return { ...slice, spec: { ...slice.spec, devices } };
  });
}

/** A rule that keeps pods off a GPU in these slices if its CEL matches, which is not evaluated here. */
export function undecidedRule(
  slices: readonly ResourceSlice[],
  rules: readonly DeviceTaintRule[],
): DeviceTaintRule | undefined {
  const ofGpus = slices.filter(({ spec }) => spec?.driver === GPU_DRIVER);
  return rules
    .filter((rule) => usesCel(rule) && isBlocking(rule.spec?.taint))
    .find((rule) => ofGpus.some((slice) => slice.spec?.devices?.some(({ name }) => selects(rule, slice, name))));
}
