import { selectedLabels } from '@aicr/kube';
import { escapeMarkdown } from '@aicr/report';
import { type Catalog, listRecipes, loadCatalog, resolveRecipe } from '@aicr/resolver';
import { type Criteria, formatInterval, groupBy, loadUpgrades, plural, type RegistryEntry } from '@aicr/schema';

const OFFERS = [
  [
    'eks',
    'amazonlinux',
    'a100, b200, gb200, gb300, h100, h200, l40s',
    "The instance types of the AL2023 NVIDIA AMIs, in [EKS's guide](https://docs.aws.amazon.com/eks/latest/userguide/ml-eks-optimized-ami.html)",
  ],
  [
    'eks',
    'ubuntu',
    'a100, b200, gb200, gb300, h100, h200, l40s',
    'The GPU Operator supports Ubuntu 24.04 on EKS. No list by instance type was found',
  ],
  [
    'gke',
    'cos',
    'a100, b200, gb200, gb300, h100, h200',
    "Google's guides to GPU node pools and to A3 Ultra, A4, A4X and A4X Max clusters. No L40S machine was found",
  ],
  [
    'gke',
    'ubuntu',
    'a100, b200, h100, h200',
    "The same guides allow A4X, A4X Max and GPUDirect only on Container-Optimized OS. With `driver-installer`, H200 needs Google's R550 installer and B200 its R570 one. They neither list nor rule out B200 on Ubuntu",
  ],
  [
    'aks',
    'ubuntu',
    'a100, gb200, gb300, h100, h200',
    "Azure's lists of GPU VM sizes, in which no B200 or L40S size was found. On Kubernetes 1.34 the default is Ubuntu 22.04, so create the node pools with `--os-sku Ubuntu2404`",
  ],
];

const HELD_PINS = [
  [
    'aws-ebs-csi-driver',
    '2.68',
    'Its schema refuses any value that it does not know, and neither that schema nor the changelog could be read',
  ],
  [
    'network-operator',
    '26.10.1',
    'Our values still exist in 26.10, but its upgrade notes and Kubernetes range could not be read, and it manages drivers',
  ],
  ['kai-scheduler', 'v0.18.6', 'Neither the chart nor any notes of 0.18 could be read'],
  ['agentgateway', 'v1.7.0', 'v1.5.0 is the last release whose chart could be rendered from a nearby commit'],
  [
    'kube-prometheus-stack',
    '92',
    "Four major versions bring a new operator, a schema for Grafana's values and a token that never expires. None could be rendered",
  ],
  [
    'dynamo-platform',
    '1.6.2',
    'From 1.5 it migrates stored objects and needs other Grove and KAI settings. No such chart could be rendered',
  ],
  ['nfd', '0.20.1', 'Neither its chart nor its notes were read. Recipes get it as a subchart of gpu-operator'],
  ['grove', 'v0.1.0-alpha.14', 'It changes its CRDs for Dynamo 1.6'],
  ['nvsentinel', 'v1.38', 'No chart after August 2026 could be obtained, and the contract names its workloads'],
];

function coverage({ readiness, customChecks = [], crds = [] }: RegistryEntry): string {
  const labels = readiness && selectedLabels(readiness);
  return [
    labels && (Object.keys(labels).length > 0 ? 'selector' : 'whole namespace'),
    readiness?.workloads?.length && plural(readiness.workloads.length, 'named workload'),
    readiness?.resources?.map(({ kind }) => kind).join(', '),
    crds.length > 0 && plural(crds.length, 'CRD'),
    ...customChecks.map((name) => `\`${name}\``),
  ]
    .filter(Boolean)
    .join(', ');
}

function recordSpan(catalog: Catalog, { name, upgrades }: RegistryEntry): string {
  const { forward = [], document } = loadUpgrades(catalog, name) ?? {};
  const [first, last] = [forward[0]?.from[0], forward.at(-1)?.to.at(-1)];
  const parts = [
    first && last && `\`${formatInterval(first)}\` to \`${formatInterval(last)}\` (${forward.length})`,
    document?.replaces && `replaces ${document.replaces.component}`,
    document?.removal && 'removal',
    ...(upgrades?.allowlist ?? []).map(({ version, reason }) => `none for ${version}: ${escapeMarkdown(reason)}`),
  ];
  return parts.filter(Boolean).join('; ') || 'none';
}

const table = (header: string[], rows: string[][]) =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

const namesIn = (catalog: Catalog, criteria: Criteria) => resolveRecipe(catalog, criteria).deploymentOrder ?? [];

/** The cells of the columns Run, Rendered and Read. */
function backing(catalog: Catalog, names: readonly string[]): string[] {
  const byEvidence = groupBy([...names].sort(), (name) => catalog.registry.get(name)?.contractEvidence);
  return (['run', 'rendered', 'read'] as const).map((evidence) => byEvidence.get(evidence)?.join(', ') ?? '');
}

function hardwareNames(hardware: readonly Criteria[]): string {
  return [...groupBy(hardware, ({ service, os }) => `${service}, ${os}`)]
    .map(([place, same]) => `${place}: ${same.map(({ accelerator }) => accelerator).join(', ')}`)
    .join('<br>');
}

/** What every recipe has, and then what each kind of hardware, intent and platform adds to it. */
function recipeRows(catalog: Catalog): string[][] {
  const common = namesIn(catalog, {});
  const added = (criteria: Criteria) =>
    backing(
      catalog,
      namesIn(catalog, criteria).filter((name) => !common.includes(name)),
    );
  const all = listRecipes(catalog).map(({ criteria }) => criteria);
  const hardware = all.filter(({ intent, platform }) => intent === 'training' && platform === 'any');
  const alike = groupBy(hardware, (criteria) => added(criteria).join());
  const software = (['intent', 'platform'] as const).flatMap((name) =>
    [...new Set(all.map((criteria) => criteria[name]))]
      .map((value) => [`\`--${name} ${value}\``, ...added({ [name]: value })])
      .filter(([, ...cells]) => cells.some(Boolean)),
  );
  return [
    ['Every recipe', ...backing(catalog, common)],
    ...[...alike.values()].map((group) => [hardwareNames(group), ...added(group[0] ?? {})]),
    ...software,
  ];
}

export function componentTable(): string[] {
  const catalog = loadCatalog();
  const entries = [...catalog.registry.keys()].sort().flatMap((name) => catalog.registry.get(name) ?? []);
  const rows = entries.map((entry) => [
    entry.name,
    entry.helm?.defaultVersion ?? entry.kustomize?.defaultTag ?? entry.manifestVersion ?? '-',
    coverage(entry),
    [entry.contractEvidence ?? '-', entry.evidenceNote && escapeMarkdown(entry.evidenceNote)]
      .filter(Boolean)
      .join('. '),
    recordSpan(catalog, entry),
  ]);
  return [
    '# Components',
    'This page says what backs each built-in component and [recipe](recipes.md). **Nothing here has run on GPUs or on a cloud service.** Every upgrade verdict is model-labelled, from release notes and chart diffs.',
    table(
      ['Evidence', 'Meaning'],
      [
        [
          'run',
          'Rendered, and the checks were also tested with the real operator, on a real control plane with stand-in nodes',
        ],
        [
          'rendered',
          "Helm rendered the chart with each recipe's values, and the contract was compared with the result. The charts came from Git, not from published archives. A row names the source where the pin's own chart could not be obtained",
        ],
        ['read', 'Taken from source code and documentation only'],
      ],
    ),
    '## Each component',
    'The checks are those of the registry, and overlays add more. The last column gives the oldest version that a record starts from, the newest that one leads to, and the number of transitions, or why a pin has no record.',
    table(['Component', 'Pin', 'Checks', 'Evidence', 'Upgrade records'], rows),
    '## Each recipe',
    'A recipe is the first row, one row of hardware, and the rows of its intent and platform. The settings for each service, GPU and `gpuStack` value were read in the documentation of NVIDIA and the cloud providers and in Go AICR, and then rendered.',
    table(['Recipe', 'Run', 'Rendered', 'Read'], recipeRows(catalog)),
    '## Where each GPU is offered',
    '`aicr recipe` refuses any other combination. With `generic` and `kind` the hardware is your own.',
    table(['Service', 'OS', 'GPUs', 'Source, and limits'], OFFERS),
    '## Pins that are not the newest',
    "A pin moves past the last chart that could be rendered only if release notes or Go AICR's upgrade record say what changes, and a render of a nearby version still speaks for it. These stay:",
    table(['Pin', 'Newer', 'Why'], HELD_PINS),
  ];
}
