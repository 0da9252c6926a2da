import type { KubeObject } from '@aicr/cluster';
import type { Taint } from '../rule/taint.ts';
import { BOOTSTRAP_PREFIX, MARKS_ANNOTATION } from './marks.ts';

export interface ApiCondition {
  type: string;
  status: string;
  lastHeartbeatTime?: string | null;
  lastTransitionTime?: string | null;
}

export interface ApiNode extends KubeObject {
  spec?: { taints?: Taint[] };
  status?: { conditions?: ApiCondition[] };
}

/** All that is kept of a node. */
export interface GatedNode {
  name: string;
  uid: string | undefined;
  resourceVersion: string | undefined;
  /** In milliseconds since the epoch. */
  createdAt: number | undefined;
  labels: Record<string, string> | undefined;
  taints: Taint[];
  marks: string | undefined;
  /** The keys of its bootstrap annotations. */
  completed: Set<string>;
  /** Their times are in seconds, which V8 stores in place, where milliseconds would each need an object. */
  conditions: { type: string; status: string; heartbeatSec: number | undefined; changedSec: number | undefined }[];
}

/** As a time, later than any other; as a delay, without end. */
export const NEVER = Number.POSITIVE_INFINITY;

export const timeOf = (text: string | null | undefined) => (text ? Date.parse(text) || undefined : undefined);

/** As the API server writes a time. */
export const timestamp = (ms: number) => new Date(ms).toISOString().replace(/\.\d+Z$/, 'Z');

function secondsOf(text: string | null | undefined): number | undefined {
  const ms = timeOf(text);
  return ms && Math.floor(ms / 1000);
}

/** V8 keeps one copy of a string that has been a property's name, so every node can share it. */
const shared = (text: string) => Object.keys({ [text]: true })[0] as string;

export function slimNode({ metadata, spec, status }: ApiNode): GatedNode {
  const annotations = metadata.annotations ?? {};
  const isCompletion = (key: string) => key.startsWith(BOOTSTRAP_PREFIX) && annotations[key] === 'true';
  return {
    name: metadata.name,
    uid: metadata.uid,
    resourceVersion: metadata.resourceVersion,
    createdAt: timeOf(metadata.creationTimestamp),
    labels: metadata.labels,
    taints: spec?.taints ?? [],
    marks: annotations[MARKS_ANNOTATION],
    completed: new Set(Object.keys(annotations).filter(isCompletion)),
    conditions: (status?.conditions ?? []).map((condition) => ({
      type: shared(condition.type),
      status: condition.status,
      heartbeatSec: secondsOf(condition.lastHeartbeatTime),
      changedSec: secondsOf(condition.lastTransitionTime),
    })),
  };
}
