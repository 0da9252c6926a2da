import { RESOURCES } from '@aicr/cluster';
import { type ComponentRef, summarise } from '@aicr/schema';
import type { Workload } from '../objects.ts';
import type { Finding } from '../report.ts';
import { errored, failed, finding, unreadable, type Verdict } from '../verdict.ts';
import type { Check, CheckContext } from './check.ts';
import { listWorkloads, workloadFindings } from './workloads.ts';

/** The chart's name for the role. What comes before it depends on the chart's name and its overrides. */
export const KUBELET_PLUGIN_SUFFIX = '-kubelet-plugin';

const namespaceOf = (ref: ComponentRef) => ref.readiness?.namespace ?? ref.namespace;
const only = (verdict: Verdict) => [finding('draKubeletPluginReady', undefined, verdict)];

function judgePlugins(context: CheckContext, namespace: string, daemonSets: readonly Workload[]): Finding[] {
  const names = (workloads: readonly Workload[]) =>
    summarise(
      workloads.map(({ metadata }) => metadata.name),
      10,
    );
  const plugins = daemonSets.filter(({ metadata }) => metadata.name.endsWith(KUBELET_PLUGIN_SUFFIX));
  const [plugin] = plugins;
  if (!plugin) {
    return only(
      failed(
        'not-found',
        `no DaemonSet in ${namespace} ends in ${KUBELET_PLUGIN_SUFFIX}; it has ${names(daemonSets) || 'none'}`,
      ),
    );
  }
  if (plugins.length > 1) {
    return only(
      failed('ambiguous', `several DaemonSets in ${namespace} end in ${KUBELET_PLUGIN_SUFFIX}: ${names(plugins)}`),
    );
  }
  return workloadFindings(context, { kind: 'DaemonSet', namespace, name: plugin.metadata.name }, plugin).map(
    (result) => (result.check === 'workload' ? { ...result, check: 'draKubeletPluginReady' } : result),
  );
}

export const draKubeletPluginReady: Check = {
  async run(context, ref) {
    const namespace = namespaceOf(ref);
    if (!namespace) return only(errored('no-namespace', 'the component names no namespace to look for the plugin in'));
    return listWorkloads(context.reader, 'DaemonSet', namespace).then(
      (daemonSets) => judgePlugins(context, namespace, daemonSets),
      (error) => only(unreadable(error)),
    );
  },
  access(ref) {
    const namespace = namespaceOf(ref);
    return namespace ? [{ resource: RESOURCES.DaemonSet, verbs: ['get', 'list'], namespace }] : [];
  },
};
