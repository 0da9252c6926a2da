import { INSTANCE_TYPE, isGpuNode, productOf } from '@aicr/gpu-nodes';
import { type Node, osRelease } from '@aicr/kube';
import { type Catalog, knownValues, selectParts } from '@aicr/resolver';
import { CRITERIA, type Criteria, collectProblems, optionName, summarise } from '@aicr/schema';

/** The criteria that nodes show. Some accelerators exist only with an OS, so that comes first. */
const OF_NODES = ['service', 'os', 'accelerator'] as const;

/** Matched against a node's provider ID, its kubelet's version and the keys of its labels, each on a line. */
const SERVICES: [service: string, sign: RegExp][] = [
  ['eks', /^aws:|-eks-|^eks\.amazonaws\.com\//m],
  ['gke', /^gce:|-gke\.|^cloud\.google\.com\/gke-/m],
  ['aks', /^azure:|^kubernetes\.azure\.com\//m],
  ['oke', /^ocid1\.|^oci:/m],
  ['kind', /^kind:/m],
];

/** Instance types whose names do not have the GPU's in them. */
const GPUS_OF_INSTANCE_TYPES: [accelerator: string, types: RegExp][] = [
  ['a100', /^p4de?\.|^a2-/],
  ['h100', /^p5\.|^a3-(high|mega|edge)gpu/],
  ['h200', /^p5en?\.|^a3-ultragpu/],
  ['b200', /^a4-/],
  ['gb200', /^a4x-highgpu/],
  ['l40s', /^g6e\./],
];

/** Where a criterion's value is not the ID in /etc/os-release. */
const OS_NAMES: Record<string, string> = { amzn: 'amazonlinux', rhcos: 'rhel' };

function serviceOf({ metadata, spec, status }: Node): string | undefined {
  const signs = [spec?.providerID, status?.nodeInfo?.kubeletVersion, ...Object.keys(metadata.labels ?? {})].join('\n');
  return SERVICES.find(([, sign]) => sign.test(signs))?.[0];
}

/** The catalog's name for a node's GPU, or else the node's own. */
function acceleratorOf(node: Node, known: readonly string[]): string | undefined {
  const product = productOf(node);
  const instanceType = node.metadata.labels?.[INSTANCE_TYPE] ?? '';
  const words = `-${(product ?? instanceType).toLowerCase().replace(/[^a-z0-9]+/g, '-')}-`;
  const named = known.find((name) => words.includes(`-${name}-`));
  return named ?? product ?? GPUS_OF_INSTANCE_TYPES.find(([, types]) => types.test(instanceType))?.[0];
}

function osOf({ status }: Node): string | undefined {
  const id = status?.nodeInfo?.osImage && osRelease(status.nodeInfo.osImage).id;
  return id ? (OS_NAMES[id] ?? id) : undefined;
}

/** The criteria that the nodes show, where `given` does not set them, and a note for each that they do not show. */
export function inferCriteria(
  nodes: readonly Node[] | string,
  catalog: Catalog,
  given: Criteria,
): { criteria: Criteria; notes: string[]; errors?: string[] } {
  const criteria: Criteria = Object.fromEntries(CRITERIA.map((name) => [name, given[name]]));
  if (typeof nodes === 'string') {
    const flags = OF_NODES.filter((name) => !given[name]).map((name) => optionName(name));
    const error = `could not tell any criteria from the nodes: ${nodes}. To do without them, pass ${summarise(flags)}`;
    return { criteria, notes: [], errors: flags.length > 0 ? [error] : [] };
  }
  const gpuNodes = nodes.filter(isGpuNode);
  const accelerators = knownValues(catalog, 'accelerator');
  const observed = {
    service: nodes.map(serviceOf),
    accelerator: gpuNodes.map((node) => acceleratorOf(node, accelerators)),
    os: gpuNodes.map(osOf),
  };

  const notes: string[] = [];
  for (const name of OF_NODES) {
    if (criteria[name]) continue;
    const values = [...new Set(observed[name].filter((value) => value !== undefined))].sort();
    const [value] = values;
    let obstacle: string | undefined;
    if (!value) obstacle = name !== 'service' && gpuNodes.length === 0 ? 'there are no GPU nodes' : 'no node shows it';
    else if (values.length > 1) obstacle = `the nodes have ${summarise(values)}`;
    else if (!knownValues(catalog, name).includes(value))
      obstacle = `the nodes have ${value}, which the catalog does not know`;
    else if (!collectProblems([], () => selectParts(catalog, { ...criteria, [name]: value })))
      obstacle = `the nodes have ${value}, which the catalog does not have with the other criteria`;
    else criteria[name] = value;
    if (obstacle) notes.push(`could not tell the ${name}, because ${obstacle}; to set it, pass ${optionName(name)}`);
  }
  const unseen = (['intent', 'platform'] as const).filter((name) => !criteria[name]);
  if (unseen.length > 0) {
    notes.push(
      `could not tell the ${unseen.join(' or ')}, which nodes do not show; see ${unseen.map((name) => optionName(name)).join(' and ')}`,
    );
  }
  return { criteria, notes };
}
