import { RESOURCES, type Read, type Reader } from '@aicr/cluster';
import { type Node, osRelease, type Workload } from '@aicr/kube';
import {
  type ComponentRef,
  constrainedDeployment,
  enabledComponents,
  nearMiss,
  ownerOf,
  type Recipe,
  SERVER_VERSION,
} from '@aicr/schema';
import { namespacesOf } from '../checks/namespace.ts';
import { workloadRead } from '../checks/workloads/workload.ts';
import { type CheckVerdict, errored, failed } from '../verdict.ts';

/** A fact's value in one place. `value` is unset where the API does not expose it. */
export interface Observation {
  node?: string;
  value: string | undefined;
}

export interface Fact {
  /** The fact's values, or the verdict if there is nothing to read them from. */
  read(reader: Reader): Promise<Observation[] | CheckVerdict>;
  reads: Read[];
}

const GPU_NODES = 'nvidia.com/gpu.present=true';

function nodeFact(
  field: 'osImage' | 'kernelVersion',
  pick: (text: string) => string | undefined = (text) => text,
): Fact {
  return {
    reads: [{ resource: RESOURCES.Node, labelSelector: GPU_NODES, fields: [`status.nodeInfo.${field}`] }],
    async read(reader) {
      const nodes = (await reader.list<Node>(RESOURCES.Node, { labelSelector: GPU_NODES })) ?? [];
      if (nodes.length === 0) return failed('no-gpu-nodes', `no node has the label ${GPU_NODES}`);
      return nodes.map(({ metadata, status }) => ({
        node: metadata.name,
        value: status?.nodeInfo?.[field] ? pick(status.nodeInfo[field]) : '',
      }));
    },
  };
}

const FACTS = new Map<string, Fact>([
  [SERVER_VERSION, { reads: [], read: async (reader) => [{ value: await reader.serverVersion() }] }],
  ['OS.release.ID', nodeFact('osImage', (image) => osRelease(image).id)],
  ['OS.release.VERSION_ID', nodeFact('osImage', (image) => osRelease(image).versionId)],
  ['OS.release.PRETTY_NAME', nodeFact('osImage')],
  ['OS.sysctl./proc/sys/kernel/osrelease', nodeFact('kernelVersion')],
]);

function deploymentVersion({ metadata, spec }: Workload): string {
  const containers = spec?.template?.spec?.containers ?? [];
  const { image = '' } = containers.find(({ name }) => name === metadata.name) ?? containers[0] ?? {};
  return metadata.labels?.['app.kubernetes.io/version'] ?? /:([^:/]+)$/.exec(image.replace(/@.*/, ''))?.[1] ?? '';
}

function deploymentFact(name: string, owners: readonly ComponentRef[]): Fact {
  const namespaces = [...new Set(owners.flatMap(namespacesOf))];
  return {
    reads: namespaces.map((namespace) => workloadRead('Deployment', namespace, [name])),
    async read(reader) {
      if (namespaces.length === 0)
        return errored('no-namespace', `the recipe names no namespace to look for Deployment ${name} in`);
      const found = await Promise.all(
        namespaces.map((namespace) => reader.get<Workload>(RESOURCES.Deployment, name, namespace)),
      );
      const versions = found.flatMap((deployment) => (deployment ? [{ value: deploymentVersion(deployment) }] : []));
      return versions.length > 0
        ? versions
        : failed('not-found', `there is no Deployment ${name} in ${namespaces.join(', ')}`);
    },
  };
}

/** The fact that an unknown name was probably meant to be. */
export function factMeantBy(name: string): string | undefined {
  // A field of os-release in its own right, though two letters from VERSION_ID.
  if (name === 'OS.release.VERSION') return undefined;
  const [, first = '', deployment, last = ''] = /^([^.]+)\.([a-z0-9][-a-z0-9.]*)\.([^.]+)$/i.exec(name) ?? [];
  if (deployment && nearMiss(first, ['Deployment']) && nearMiss(last, ['version']))
    return `Deployment.${deployment.toLowerCase()}.version`;
  return nearMiss(name, [...FACTS.keys()]);
}

/** How to read the fact that a constraint names, or `undefined` if the Kubernetes API never exposes it. */
export function factNamed(name: string, recipe: Recipe): Fact | undefined {
  const deployment = constrainedDeployment({ name });
  if (!deployment) return FACTS.get(name);
  const owner = ownerOf({ name }, recipe);
  return deploymentFact(deployment, owner ? [owner] : enabledComponents(recipe));
}
