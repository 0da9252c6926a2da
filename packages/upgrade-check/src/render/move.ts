import {
  type ChartObject,
  type ChartSource,
  type ChartStudy,
  type FieldChange,
  fieldChanges,
  formatSteps,
  type LocalChart,
  matchObjects,
  type ObjectPair,
  parseRender,
  type Render,
  renderChart,
  studyChart,
  type TemplateOptions,
  withChart,
} from '@aicr/charts';
import type { Values } from '@aicr/schema';

/** A Helm release that is installed, or that a recipe or a bundle would install. */
export interface SideRelease {
  component: string;
  /** Unset on the component's own release. */
  role?: string;
  name: string;
  namespace: string;
  values: Values;
  integers?: TemplateOptions['integers'];
  /** What to render, or the manifest that Helm stored. */
  chart: ChartSource | { kind: 'stored'; manifest: string };
  /** The deployer applies the chart's crds/ folder on upgrades too, but for the CRDs that another release owns. */
  upgradesCrds?: boolean;
  cededCrds?: readonly string[];
}

/** One release on the two sides. It is on at least one of them. */
export interface ReleaseMove {
  component: string;
  from?: SideRelease;
  to?: SideRelease;
}

export interface RenderedMove extends ReleaseMove, Omit<ChartStudy, 'render'> {
  before: Render;
  after: Render;
  /** The release's own objects. */
  pairs: ObjectPair[];
}

/** What the templates are told about the cluster. */
export type Capabilities = Pick<TemplateOptions, 'kubeVersion' | 'apiVersions' | 'signal'>;

const NOTHING: Render = { objects: [], crds: [], hooks: [] };

export const isInPlace = ({ from, to }: ReleaseMove) =>
  from !== undefined && from.name === to?.name && from.namespace === to.namespace;

export const isArgoCd = (deployer?: string) => deployer?.startsWith('argocd') === true;

export const homeOf = ({ from, to }: ReleaseMove) => (to ?? from)?.namespace ?? '';

/** Renders both sides of a move with the user's helm. Rejects with a ChartError. */
export async function renderMove(
  move: ReleaseMove,
  capabilities: Capabilities,
  testValues = false,
): Promise<RenderedMove> {
  const { from, to } = move;
  const optionsOf = ({ name, namespace, values, integers }: SideRelease): TemplateOptions => ({
    ...capabilities,
    ...{ releaseName: name, namespace, values, integers, isUpgrade: isInPlace(move) },
  });
  async function renderSource(release: SideRelease): Promise<Render> {
    const { chart, name } = release;
    if (chart.kind === 'stored') return parseRender(`the manifest of release ${name}`, chart.manifest);
    return withChart(chart, (local) => renderChart(local, optionsOf(release)), capabilities.signal);
  }
  async function studyTarget(release: SideRelease): Promise<ChartStudy> {
    const { chart } = release;
    if (chart.kind === 'stored') throw new TypeError('the target of a move needs a chart');
    const study = (local: LocalChart) => studyChart(local, optionsOf(release), testValues && chart.kind === 'upstream');
    return withChart(chart, study, capabilities.signal);
  }

  const before = from ? await renderSource(from) : NOTHING;
  const { render: after, ...study } = to
    ? await studyTarget(to)
    : { render: NOTHING, isGenerated: () => false, refused: [], ignored: [] };
  const pairs = matchObjects(before.objects, after.objects, from?.namespace ?? '', homeOf(move));
  return { ...move, ...study, before, after, pairs };
}

/** The changes to an object, without the fields that differ in every render. */
export function changesOf({ isGenerated }: RenderedMove, { key, before, after }: ObjectPair): FieldChange[] {
  return fieldChanges(before, after).filter(({ path }) => !isGenerated(key, formatSteps(path)));
}

/** The CRDs of crds/ folders that the deployer would apply over those in the cluster. */
export function appliedCrds(move: RenderedMove, deployer: string | undefined): ChartObject[] {
  const { to, after } = move;
  const isApplied = to?.upgradesCrds || isArgoCd(deployer);
  return isApplied ? after.crds.filter(({ metadata }) => !to?.cededCrds?.includes(metadata.name)) : [];
}
