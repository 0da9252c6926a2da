export { hasPluginGpus, usesDra } from './devices.ts';
export { notReadyFault } from './health.ts';
export { CORDONED, GPU_NODE_FIELDS, gpuFaults, type JudgeOptions, judgeGpuNodes } from './judge.ts';
export {
  gpuNodeSelectors,
  hasGpuLabel,
  INSTANCE_TYPE,
  isGpuNode,
  poolOf,
  productOf,
  unmarkedNodeSelectors,
} from './markers.ts';
export { driverUpgradePolicy, hasOperandLabels, isOptedOut, OPERAND_PREFIX } from './operator.ts';
export type { GpuNodeResult, NodeReason, NodeStatus, NodeVerdict } from './result.ts';
export { GPU_DRIVER, publishedDevices, RESOURCE_SLICE_FIELDS, type ResourceSlice, slicesByNode } from './slices.ts';
export { DEVICE_TAINT_RULE_FIELDS, type DeviceTaintRule, undecidedRule, withRuleTaints } from './taint-rules.ts';
export { GATE_ANNOTATION, isCordoned } from './taints.ts';
