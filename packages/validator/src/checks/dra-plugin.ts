import { RESOURCE_SLICE, RESOURCES, type Reader } from '@aicr/cluster';
import { publishedDevices, slicesByNode } from '@aicr/gpu-nodes';
import { isPodReady, type Workload } from '@aicr/kube';
import { summarise } from '@aicr/schema';
import { listSlices, SLICE_READ } from '../nodes/read.ts';
import type { Finding } from '../report.ts';
import { skipAdvice } from '../settings.ts';
import { type CheckVerdict, errored, failed, finding, passed, unreadable } from '../verdict.ts';
import type { Check, CheckContext } from './check.ts';
import { homeOf } from './namespace.ts';
import { daemonPodsByNode } from './workloads/pods.ts';
import { listWorkloads, workloadFindings, workloadRead } from './workloads/workload.ts';

/** The chart's name for the role. What comes before it depends on the chart's name and its overrides. */
export const KUBELET_PLUGIN_SUFFIX = '-kubelet-plugin';

const DRIVER_OF_CONTAINER = new Map([
  ['compute-domains', 'compute-domain.nvidia.com'],
  ['gpus', 'gpu.nvidia.com'],
]);

const only = (verdict: CheckVerdict) => [finding('draKubeletPluginReady', undefined, verdict)];

/** A restart of the kubelet can remove a node's slice while the plugin's pod stays ready. */
async function checkSlices(reader: Reader, plugin: Workload): Promise<CheckVerdict | undefined> {
  const [pods, slices] = await Promise.all([daemonPodsByNode(reader, plugin), listSlices(reader)]);
  if (!slices) return failed('not-served', 'the cluster does not serve resourceslices.resource.k8s.io');
  const running = [...pods].filter(([, some]) => some.some(isPodReady)).map(([node]) => node);
  const slicesOf = slicesByNode(slices);
  const drivers = (plugin.spec?.template?.spec?.containers ?? []).flatMap(
    ({ name = '' }) => DRIVER_OF_CONTAINER.get(name) ?? [],
  );
  function publishes(node: string): boolean {
    const hasDevices = (driver: string) => publishedDevices(slicesOf.get(node) ?? [], driver).length > 0;
    return drivers.length > 0 ? drivers.every(hasDevices) : [...DRIVER_OF_CONTAINER.values()].some(hasDevices);
  }
  const nodes = running.filter((node) => !publishes(node)).sort();
  if (nodes.length === 0)
    return running.length > 0
      ? passed('slices-published', 'each of its nodes publishes a ResourceSlice with devices')
      : undefined;
  const message = `publishes no ResourceSlice with devices on ${summarise(nodes, 3)}; restart its pod there`;
  return { ...failed('no-slices', message), ...(nodes.length < running.length && { nodes }) };
}

async function checkPlugin(context: CheckContext, namespace: string): Promise<Finding[]> {
  if (!context.settings.skipNodes) {
    // Which pods matter is known only once the DaemonSet arrives, a round trip later.
    context.reader.prefetch(RESOURCES.Pod, 0, namespace);
    context.reader.prefetch(RESOURCE_SLICE);
  }
  const daemonSets = await listWorkloads(context.reader, 'DaemonSet', namespace);
  const plugins = daemonSets.filter(({ metadata }) => metadata.name.endsWith(KUBELET_PLUGIN_SUFFIX));
  const [plugin] = plugins;
  const names = (plugin ? plugins : daemonSets).map(({ metadata }) => metadata.name).join(', ');
  const ending = `in ${namespace} whose name ends in ${KUBELET_PLUGIN_SUFFIX}`;
  if (!plugin) return only(failed('not-found', `there is no DaemonSet ${ending}; it has ${names || 'none'}`));
  if (plugins.length > 1) return only(failed('ambiguous', `there is more than one DaemonSet ${ending}: ${names}`));

  const ref = { kind: 'DaemonSet', namespace, name: plugin.metadata.name } as const;
  const needsSlices = !context.settings.skipNodes && plugin.status?.numberReady;
  const [ofPods, ofSlices] = await Promise.all([
    workloadFindings(context, ref, plugin),
    needsSlices
      ? checkSlices(context.reader, plugin).catch((error) => unreadable(error, skipAdvice('skipNodes')))
      : undefined,
  ]);
  const findings = [...ofPods, ...(ofSlices ? [finding('workload', ref, ofSlices)] : [])];
  return findings.map((result) =>
    result.check === 'workload' ? { ...result, check: 'draKubeletPluginReady' } : result,
  );
}

export const draKubeletPluginReady: Check = {
  reads(ref, _recipe, { skipNodes }) {
    const namespace = homeOf(ref);
    return namespace ? [workloadRead('DaemonSet', namespace), ...(skipNodes ? [] : [SLICE_READ])] : [];
  },
  async run(context, ref) {
    const namespace = homeOf(ref);
    if (!namespace) return only(errored('no-namespace', 'the component names no namespace to look for the plugin in'));
    return checkPlugin(context, namespace).catch((error) => only(unreadable(error)));
  },
};
