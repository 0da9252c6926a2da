import { ClusterError, type Connection, poll, RESOURCES } from '@aicr/cluster';
import { isGpuNode } from '@aicr/gpu-nodes';
import { conditionOf, type Node, type Pod, type WithConditions } from '@aicr/kube';
import {
  compareText,
  groupBy,
  mapConcurrent,
  NVIDIA_SMI_VALIDATOR,
  plural,
  READINESS_VALIDATOR,
  summarise,
} from '@aicr/schema';
import type { V1OwnerReference } from '@kubernetes/client-node';
import { buildReport, type Finding, nodeFinding, type Report } from '../../report.ts';
import { type CheckVerdict, errored, finding, unreadable } from '../../verdict.ts';
import { RUN_LABEL, VALIDATOR_LABEL } from '../render/names.ts';
import { CreatedObjects } from '../run/created-objects.ts';
import { followJob } from '../run/follow.ts';
import { defaultUser } from '../run/openshift.ts';
import { type NodeJobOptions, nodeJob } from './node-job.ts';
import { judgeNvidiaSmi } from './output.ts';
import { BUSY, GPU, holdsGpus, targetOf } from './targets.ts';

export interface NvidiaSmiOptions extends NodeJobOptions {
  /** The Job that runs this check. It owns the Job of each node. */
  job: string;
  /** How many nodes are tested at once. */
  concurrency: number;
  driverVersion?: string | undefined;
  /** Start only once the run's readiness Job has ended. */
  afterReadiness?: boolean | undefined;
  /** The nodes that have not been tested by then are errors. */
  signal: AbortSignal;
}

const READINESS_POLL_MS = 2000;
const CHECK = { kind: 'Check', name: NVIDIA_SMI_VALIDATOR };

async function awaitReadiness(connection: Connection, { namespace, runId, signal }: NvidiaSmiOptions): Promise<void> {
  const labelSelector = `${RUN_LABEL}=${runId},${VALIDATOR_LABEL}=${READINESS_VALIDATOR}`;
  const hasEnded = (job: WithConditions) =>
    ['Complete', 'Failed'].some((type) => conditionOf(job, type)?.status === 'True');
  for await (const _ of poll(READINESS_POLL_MS, [signal])) {
    const jobs = await connection.reader({ signal }).list<WithConditions>(RESOURCES.Job, { namespace, labelSelector });
    if (jobs?.every(hasEnded)) return;
  }
}

async function testNode(
  connection: Connection,
  node: Node,
  owner: V1OwnerReference,
  options: NvidiaSmiOptions,
): Promise<CheckVerdict[]> {
  const { signal, driverVersion: driver } = options;
  const target = targetOf(node);
  if ('status' in target) return [target];
  if (signal.aborted)
    return [errored('timeout', 'not tested: time ran out; raise the timeout in the validator catalog')];
  // Left to the scheduler, the test pod could preempt a pod of lower priority.
  const pods = await connection
    .reader({ signal })
    .list<Pod>(RESOURCES.Pod, { fieldSelector: `spec.nodeName=${node.metadata.name}` });
  if (pods?.some(holdsGpus)) return [BUSY];

  const job = nodeJob(node, target.request, owner, options);
  const created = new CreatedObjects(connection);
  try {
    await created.create([job], signal);
    const outcome = await followJob(connection, job, { signal });
    if (!('status' in outcome)) return judgeNvidiaSmi(outcome, { gpus: target.expected, driver });
    // Another pod took a GPU in the meantime.
    return [outcome.message.includes(`Insufficient ${GPU}`) ? BUSY : outcome];
  } finally {
    await created.remove();
  }
}

/** A failure is reported under its node. Other verdicts are the same for many nodes, so each is reported once. */
function findingsOf(results: readonly { node: string; verdict: CheckVerdict }[]): Finding[] {
  const failures = results.filter(({ verdict }) => verdict.status === 'failed');
  const others = groupBy(
    results.filter(({ verdict }) => verdict.status !== 'failed'),
    ({ verdict }) => verdict.message,
  );
  const findings = [
    ...failures.map(({ node, verdict }) => nodeFinding(NVIDIA_SMI_VALIDATOR, node, verdict)),
    ...[...others].map(([message, alike]) => {
      const nodes = alike.map(({ node }) => node);
      return finding(NVIDIA_SMI_VALIDATOR, CHECK, {
        ...(alike[0]?.verdict as CheckVerdict),
        message: `${summarise(nodes)}: ${message}`,
        nodes,
      });
    }),
  ];
  if (findings.some(({ status }) => status !== 'skipped')) return findings;
  const why =
    results.length > 0
      ? `none of ${plural(results.length, 'GPU node')} could be tested`
      : 'the cluster has no GPU node';
  return [...findings, finding(NVIDIA_SMI_VALIDATOR, CHECK, errored('nothing-checked', why))];
}

async function testNodes(connection: Connection, given: NvidiaSmiOptions): Promise<Finding[]> {
  if (given.afterReadiness) await awaitReadiness(connection, given);
  const reader = connection.reader(given);
  const [nodes = [], own, user] = await Promise.all([
    reader.list<Node>(RESOURCES.Node),
    reader.get(RESOURCES.Job, given.job, given.namespace),
    given.runAsUser ?? defaultUser(reader),
  ]);
  if (!own?.metadata.uid) throw new ClusterError('not-found', `Job ${given.namespace}/${given.job} does not exist`);
  const owner = { apiVersion: 'batch/v1', kind: 'Job', name: given.job, uid: own.metadata.uid };
  const options = { ...given, runAsUser: user };
  const gpuNodes = nodes.filter(isGpuNode).sort((a, b) => compareText(a.metadata.name, b.metadata.name));
  const results = await mapConcurrent(gpuNodes, options.concurrency, async (node) => {
    const verdicts = await testNode(connection, node, owner, options).catch((error) => [unreadable(error)]);
    return verdicts.map((verdict) => ({ node: node.metadata.name, verdict }));
  });
  return findingsOf(results.flat());
}

/** Runs `nvidia-smi` over all the GPUs of each idle GPU node. This is what the `check-nvidia-smi` Job does. */
export async function checkNvidiaSmi(connection: Connection, options: NvidiaSmiOptions): Promise<Report> {
  const findings = await testNodes(connection, options).catch((error) => [
    finding(NVIDIA_SMI_VALIDATOR, CHECK, unreadable(error)),
  ]);
  return buildReport(connection.context, findings, []);
}
