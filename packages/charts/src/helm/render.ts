import { objectsOf } from '@aicr/kube';
import { parseChartYaml, toYaml, type Values } from '@aicr/schema';
import type { ChartObject } from '../compare/objects.ts';
import type { LocalChart } from './chart.ts';
import { runProgram } from './program.ts';

export interface TemplateOptions {
  releaseName: string;
  namespace: string;
  values: Values;
  /** Numbers that Helm must read as integers, by their paths as --set takes them. */
  integers?: readonly { name: string; value: number }[];
  /** The Kubernetes version and the API versions that the templates see. The default is Helm's own. */
  kubeVersion?: string;
  apiVersions?: readonly string[];
  isUpgrade?: boolean;
  signal?: AbortSignal;
}

/** What a chart installs, in the three groups that Helm treats differently. Tests are left out. */
export interface Render {
  /** The release's own objects, which Helm stores, upgrades and deletes. */
  objects: ChartObject[];
  /** From crds/ folders. Helm creates them on install, and never upgrades or deletes them. */
  crds: ChartObject[];
  hooks: ChartObject[];
}

const SOURCE_LINE = /^---\n# Source: (.*)$/m;
const IN_CRDS_FOLDER = /^[^/]+\/(charts\/[^/]+\/)*crds\//;

/** Reads the output of `helm template`, or a release's stored manifest. */
export function parseRender(name: string, text: string): Render {
  const render: Render = { objects: [], crds: [], hooks: [] };
  const parts = ['', ...text.split(SOURCE_LINE)];
  for (let index = 0; index < parts.length; index += 2) {
    const [file = '', body = ''] = [parts[index], parts[index + 1]];
    for (const object of objectsOf(parseChartYaml({ name, text: body })) as ChartObject[]) {
      if (IN_CRDS_FOLDER.test(file)) render.crds.push(object);
      else render[object.metadata.annotations?.['helm.sh/hook'] ? 'hooks' : 'objects'].push(object);
    }
  }
  return render;
}

/** Renders with the user's helm, which reaches no cluster for it. Rejects with a ChartError. */
export async function renderChart({ folder, label }: LocalChart, options: TemplateOptions): Promise<Render> {
  const { releaseName, namespace, values, integers = [], kubeVersion, apiVersions = [], isUpgrade, signal } = options;
  const flags = [
    ...[`--namespace=${namespace}`, '--include-crds', '--skip-tests', '--values=-'],
    ...integers.map(({ name, value }) => `--set=${name}=${value}`),
    ...(kubeVersion ? [`--kube-version=${kubeVersion}`] : []),
    ...apiVersions.map((version) => `--api-versions=${version}`),
    ...(isUpgrade ? ['--is-upgrade'] : []),
  ];
  const args = ['template', ...flags, '--', releaseName, folder];
  const text = await runProgram('helm', args, { chart: label, input: toYaml(values), signal });
  return parseRender(`the render of ${label}`, text);
}
