export type { KubeObject } from '@aicr/kube';
export { backOffMs, joinSignals, onAbort, pause, poll } from './abort.ts';
export {
  type Connection,
  type ConnectOptions,
  connect,
  connector,
  type WatchHandlers,
  type WatchOptions,
  type Writer,
} from './connection.ts';
export {
  ClusterError,
  type ClusterErrorReason,
  type ListOptions,
  orFailure,
  type Reader,
  type ReadOptions,
  type Resource,
} from './reader.ts';
export { declaredReader } from './reads/declared.ts';
export { presenceOf } from './reads/fields.ts';
export { prefetchReads } from './reads/prefetch.ts';
export type { Read, ReadKind } from './reads/read.ts';
export { type ReadRule, rbacRules } from './reads/rules.ts';
export { apiVersionOf, kindKey, NODEWRIGHT, RESOURCE_SLICE, RESOURCES, SKYHOOK } from './resources.ts';
export { isSnapshot, MAX_SNAPSHOT_BYTES, type OpenedSnapshot, openSnapshot } from './snapshot/open.ts';
export { redactedSnapshot } from './snapshot/redact.ts';
export { takeSnapshot } from './snapshot/take.ts';
export { WatchedCluster, type WatchSource } from './watched/watched.ts';
