import { ClusterError, type Connection, poll, RESOURCES, type Reader } from '@aicr/cluster';
import type { Pod, WithConditions } from '@aicr/kube';
import type { V1Job } from '@kubernetes/client-node';
import { hasTrait } from '../../reasons.ts';
import { type CheckVerdict, errored, unreadable } from '../../verdict.ts';
import { CONTAINER_NAME } from '../render/job.ts';
import type { Exit } from './exit.ts';
import { hasStarted, type JobState, jobState, type KubeEvent } from './job-state.ts';

export interface FollowOptions {
  signal?: AbortSignal;
  /** Called when what the Job is doing changes. */
  onChange?(doing: string): void;
  /** Called before each poll. */
  onTick?(): Promise<void>;
}

const MIN_INTERVAL_MS = 100;
const MAX_INTERVAL_MS = 1500;

// Lets the Job controller be the one to enforce the deadline, when it is running.
const DEADLINE_SLACK_MS = 15_000;

const LOG_LINES = 1000;

async function readState(reader: Reader, name: string, namespace: string | undefined): Promise<JobState> {
  // The Job first: once it has ended, a later list is sure to show how its pod did.
  const job = await reader.get<WithConditions>(RESOURCES.Job, name, namespace);
  const labelSelector = `batch.kubernetes.io/controller-uid=${job?.metadata.uid}`;
  const [pod] = (await reader.list<Pod>(RESOURCES.Pod, { namespace, labelSelector })) ?? [];
  if (hasStarted(pod)) return jobState(job, pod, []);
  const fieldSelector = `involvedObject.uid=${(pod ?? job)?.metadata.uid}`;
  // Events only explain, so the run goes on without the right to read them.
  const events = await reader.list<KubeEvent>(RESOURCES.Event, { namespace, fieldSelector }).catch(() => []);
  return jobState(job, pod, events ?? []);
}

function whileUnreachable(error: unknown): JobState {
  if (error instanceof ClusterError && hasTrait(error.reason, 'transient'))
    return { is: 'under-way', doing: error.message };
  return { is: 'lost', verdict: unreadable(error) };
}

/** Why aicr stopped waiting: the signal's reason, or else the Job's own deadline. */
export function abortVerdict(signal: AbortSignal | undefined, doing: string): CheckVerdict {
  return !signal?.aborted || signal.reason?.name === 'TimeoutError'
    ? errored('timeout', `time ran out (${doing})`)
    : errored('interrupted', `the run was interrupted (${doing})`);
}

/** Waits for a created Job. Resolves to how its container ended, or to why there will be no answer. */
export async function followJob(
  connection: Connection,
  job: V1Job,
  options: FollowOptions = {},
): Promise<Exit | CheckVerdict> {
  const { name = '', namespace = connection.namespace } = job.metadata ?? {};
  const { signal } = options;
  const start = performance.now();
  const deadline = start + (job.spec?.activeDeadlineSeconds ?? Number.POSITIVE_INFINITY) * 1000 + DEADLINE_SLACK_MS;
  let stuckSince: number | undefined;
  let doing = 'created';

  // Quick for a short Job, and light on the API server for a long one.
  const intervalMs = () => Math.min(MAX_INTERVAL_MS, MIN_INTERVAL_MS + (performance.now() - start) / 10);

  for await (const _ of poll(intervalMs, signal ? [signal] : [])) {
    if (performance.now() >= deadline) break;
    await options.onTick?.();
    const state = await readState(connection.reader({ signal }), name, namespace).catch(whileUnreachable);
    if (signal?.aborted) break;
    if (state.is === 'expired') return errored('timeout', `it did not finish within the catalog's timeout (${doing})`);
    if (state.is === 'lost') return state.verdict;
    if (state.is === 'exited') {
      const log = await connection
        .logs(state.pod, namespace, { container: CONTAINER_NAME, tailLines: LOG_LINES, signal })
        .catch((error) => `${state.exit.log}\nits log is unreadable: ${unreadable(error).message}`);
      return { ...state.exit, log };
    }

    const now = performance.now();
    stuckSince = state.is === 'stuck' ? (stuckSince ?? now) : undefined;
    if (state.is === 'stuck' && now - (stuckSince ?? now) >= state.graceMs) return state.verdict;
    const latest = state.is === 'stuck' ? state.verdict.message : state.doing;
    if (latest !== doing) options.onChange?.(latest);
    doing = latest;
  }
  return abortVerdict(signal, doing);
}
