import type { KubeObject } from '@aicr/kube';

export interface DeviceTaint {
  key: string;
  effect?: string;
}

interface DeviceDetails {
  attributes?: { type?: { string?: string } };
  taints?: DeviceTaint[];
}

/** The v1beta1 API nests a device's details under `basic`. */
type Device = DeviceDetails & { name: string; basic?: DeviceDetails };

export interface ResourceSlice extends KubeObject {
  spec?: {
    driver?: string;
    nodeName?: string;
    pool?: { name?: string; generation?: number; resourceSliceCount?: number };
    devices?: Device[];
  };
}

export const RESOURCE_SLICE_FIELDS = [
  ...['driver', 'nodeName', 'pool', 'devices[].name'].map((field) => `spec.${field}`),
  ...['', 'basic.'].flatMap((nested) => [`spec.devices[].${nested}attributes.type`, `spec.devices[].${nested}taints`]),
];

export const GPU_DRIVER = 'gpu.nvidia.com';

/** The devices of one node's slices, from the pools whose newest generation has all its slices. */
export function publishedDevices(slices: readonly ResourceSlice[], driver: string): Device[] {
  const specs = slices.flatMap(({ spec }) => (spec?.driver === driver ? [spec] : []));
  return [...new Set(specs.map(({ pool }) => pool?.name))].flatMap((name) => {
    const inPool = specs.filter(({ pool }) => pool?.name === name);
    const newest = Math.max(...inPool.map(({ pool }) => pool?.generation ?? 0));
    const current = inPool.filter(({ pool }) => (pool?.generation ?? 0) === newest);
    const isWhole = current.length === (current[0]?.pool?.resourceSliceCount ?? 1);
    return isWhole ? current.flatMap(({ devices }) => devices ?? []) : [];
  });
}

export const isBlocking = (taint?: DeviceTaint) => taint?.effect === 'NoSchedule' || taint?.effect === 'NoExecute';

const typeOf = (device: Device) => (device.basic ?? device).attributes?.type?.string ?? 'gpu';

/** The GPUs that DRA offers on a node, and the taints that keep pods off some of them. */
export function draGpus(slices: readonly ResourceSlice[]) {
  const all = publishedDevices(slices, GPU_DRIVER);
  // A GPU that can be passed through is listed twice.
  const forContainers = all.filter((device) => typeOf(device) !== 'vfio');
  const devices = forContainers.length > 0 ? forContainers : all;
  const blocked = devices.flatMap((device) => {
    const taint = (device.basic ?? device).taints?.find(isBlocking);
    return taint ? `${device.name} has the taint ${taint.key}` : [];
  });
  return { count: devices.length, blocked, hasMig: devices.some((device) => typeOf(device) === 'mig') };
}

export function slicesByNode(slices: readonly ResourceSlice[]): Map<string, ResourceSlice[]> {
  const byNode = new Map<string, ResourceSlice[]>();
  for (const slice of slices) {
    const name = slice.spec?.nodeName ?? '';
    byNode.set(name, [...(byNode.get(name) ?? []), slice]);
  }
  return byNode;
}
