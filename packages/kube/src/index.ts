export { coversWorkload, isNamespaceWide, selectedLabels, selectorPairs, type WorkloadSet } from './coverage.ts';
export { type FieldTest, listAt, namesKey, selectsItem, testField, textAt, valueAt, valuesAt } from './fields.ts';
export { hasRegistryHost, inRegistry, isInRegistry, qualifiedImage } from './images.ts';
export {
  formatLabelSelector,
  type LabelRequirement,
  type LabelSelector,
  matchesLabels,
  parseLabel,
  parseLabelSelector,
  requirementsOf,
} from './labels.ts';
export { objectsOf, type PolicyRule, roleWithBinding } from './manifests.ts';
export { isDnsLabel, isObjectName, LABEL, LABEL_KEY, LABEL_TEXT, SUBDOMAIN } from './names.ts';
export {
  type Condition,
  type ContainerStatus,
  conditionOf,
  controllerOf,
  describeObject,
  type KubeObject,
  LAST_APPLIED,
  type Namespace,
  type Node,
  type ObjectMeta,
  type Pod,
  type PodSpec,
  qualifiedName,
  timeOf,
  timestamp,
  type WithConditions,
  type Workload,
} from './objects.ts';
export { osRelease } from './os-release.ts';
export { type FieldPath, type PathStep, parseField, parsePath } from './paths.ts';
export {
  type DaemonPodReason,
  daemonPodOn,
  hasEnded,
  isPodActive,
  isPodReady,
  type PodSummary,
  summarisePod,
} from './pods.ts';
export { parseQuantity } from './quantity.ts';
export { matchesNode } from './scheduling.ts';
export { type PodSettings, RESTRICTED_CONTAINER, restrictedNamespace, restrictedPod } from './security.ts';
export {
  daemonTolerations,
  formatTaint,
  parseTaint,
  parseToleration,
  repels,
  sameTaint,
  TAINT_EFFECTS,
  type Taint,
  type Toleration,
  taintId,
  tolerates,
} from './taints.ts';
