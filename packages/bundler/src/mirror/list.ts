import { type LocalChart, renderChart, withChart } from '@aicr/charts';
import { inRegistry, isInRegistry } from '@aicr/kube';
import {
  type Artifact,
  type CatalogView,
  compareText,
  type Diagnostic,
  groupBy,
  InputError,
  mapConcurrent,
  summarise,
} from '@aicr/schema';
import { editedReleaseFiles } from '../output/survey.ts';
import { releasesOf } from '../rebundle.ts';
import type { Release } from '../release.ts';
import { imagesIn } from './find.ts';
import { checkedMirror, type Mirror, withVersion } from './redirect.ts';

const CHARTS_AT_ONCE = 4;

/** Stands in a tag for the node's operating system, which the operator appends. */
export const OS_PLACEHOLDER = '<os>';

export interface MirrorListOptions extends Pick<Mirror, 'chartMirror' | 'imageRegistry'> {
  /** The operating systems of the GPU nodes, as driver images name them: `ubuntu24.04`. */
  nodeOs?: readonly string[];
  kubeVersion?: string;
}

export interface MirroredChart {
  component: string;
  repository: string;
  name: string;
  version: string;
  /** The repository to copy it to. */
  target?: string;
}

export interface MirroredImage {
  image: string;
  /** Where a bundle with the image registry looks for it. */
  target?: string;
  components: string[];
}

export interface MirrorList {
  charts: MirroredChart[];
  images: MirroredImage[];
  /** The images that a component still names outside the image registry, so that a deploy would fail to pull them. */
  outsideMirror: { component: string; image: string }[];
}

const lastPart = (image: string) => image.slice(image.lastIndexOf('/') + 1);

/** A chart that takes the host alone leaves out Docker Hub's `library/`, so its render has the last word. */
function targetOf(image: string, registry: string, redirected: readonly string[]): string {
  const usual = inRegistry(image, registry);
  if (redirected.includes(usual)) return usual;
  return redirected.find((other) => isInRegistry(other, registry) && lastPart(other) === lastPart(image)) ?? usual;
}

/** An `unrendered` image with its tag. There is none if the image whose tag it takes is not in the render. */
function filledIn(pattern: string, version: string, rendered: readonly string[]): string[] {
  const image = withVersion(pattern, version);
  const [placeholder, name] = /\{tag:([^}]+)\}/.exec(image) ?? [];
  if (!placeholder) return [image];
  const namesakes = rendered.map((other) => lastPart(other).split(/[:@]/)).filter(([other]) => other === name);
  return namesakes.map(([, tag = 'latest']) => image.replace(placeholder, tag));
}

async function renderedImages(release: Release, chart: LocalChart, { kubeVersion }: MirrorListOptions) {
  const { name: releaseName, namespace, values, integers } = release;
  // Some hooks are rendered only for an install, and others only for an upgrade.
  const renders = await Promise.all(
    [false, true].map((isUpgrade) =>
      renderChart(chart, { releaseName, namespace, values, integers, kubeVersion, isUpgrade }),
    ),
  );
  return imagesIn(renders.flatMap(({ objects, hooks }) => [...objects, ...hooks]));
}

/** Inside an air gap only the mirror has the chart, and before it is copied only upstream does. */
async function withChartFromEither<T>(
  { chart }: Release,
  mirror: string | undefined,
  use: (chart: LocalChart) => Promise<T>,
): Promise<T> {
  const sources = mirror && chart.kind === 'upstream' ? [{ ...chart, repository: mirror }, chart] : [chart];
  const problems: Diagnostic[] = [];
  for (const source of sources) {
    let pulled = false;
    try {
      return await withChart(source, (local) => {
        pulled = true;
        return use(local);
      });
    } catch (error) {
      if (pulled || !(error instanceof InputError)) throw error;
      problems.push(...error.problems);
    }
  }
  throw new InputError(problems);
}

/** The images of a release as it is, and as its redirected twin names them. An upstream chart is pulled once. */
function imagesOf(release: Release, twin: Release | undefined, options: MirrorListOptions) {
  return withChartFromEither(release, options.chartMirror, async (chart) => {
    const images = await renderedImages(release, chart, options);
    if (!twin) return { images, redirected: [] };
    const render = (local: LocalChart) => renderedImages(twin, local, options);
    return {
      images,
      redirected: await (twin.chart.kind === 'upstream' ? render(chart) : withChart(twin.chart, render)),
    };
  });
}

async function listRelease(
  release: Release,
  twin: Release | undefined,
  catalog: CatalogView,
  options: MirrorListOptions,
) {
  const { component, role, version } = release;
  const { imageRegistry: registry, nodeOs = [] } = options;
  const { unrendered = [], osTagged = [] } = (role ? undefined : catalog.registry.get(component)?.images) ?? {};
  const { images, redirected } = await imagesOf(release, twin, options);
  const suffixes = (image: string) => {
    const takesOs = !image.includes('@') && osTagged.includes(lastPart(image).replace(/:.*/, ''));
    return takesOs ? (nodeOs.length > 0 ? nodeOs : [OS_PLACEHOLDER]).map((os) => `-${os}`) : [''];
  };
  const found = [...images, ...unrendered.flatMap((image) => filledIn(image, version, images))].flatMap((image) =>
    suffixes(image).map((suffix) => ({
      component,
      image: image + suffix,
      target: registry && targetOf(image, registry, redirected) + suffix,
    })),
  );
  const outside = redirected.filter((image) => registry && !isInRegistry(image, registry));
  return { found, outside: outside.map((image) => ({ component, image })) };
}

/**
 * The charts and images that a recipe or a bundle needs. It pulls each chart, from the chart mirror if that has it,
 * and renders it with the user's helm. With an image registry it also checks that no image stays outside.
 */
export async function listMirror(
  artifact: Artifact,
  catalog: CatalogView,
  given: MirrorListOptions = {},
): Promise<MirrorList> {
  const { folder, info } = artifact.bundle ?? {};
  const edited = folder === undefined ? [] : editedReleaseFiles(folder);
  if (edited.length > 0) {
    const message = `has changes to ${summarise(edited)}, which the list would miss; make them in the recipe or with flags, and bundle again`;
    throw new InputError([{ file: folder, message }]);
  }
  const settings = info?.build.settings;
  const { chartMirror, imageRegistry } = checkedMirror({
    chartMirror: given.chartMirror ?? settings?.chartMirror,
    imageRegistry: given.imageRegistry ?? settings?.imageRegistry,
  });
  const options = { ...given, chartMirror, imageRegistry };
  const releases = releasesOf(artifact, catalog, { chartMirror: '', imageRegistry: '', imagePullSecrets: [] });
  const twins = imageRegistry ? releasesOf(artifact, catalog, { imageRegistry }) : [];

  const outcomes = await mapConcurrent(releases, CHARTS_AT_ONCE, (release, index) =>
    listRelease(release, twins[index], catalog, options).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      return error.problems.map((problem) => ({
        ...problem,
        file: [release.id, problem.file].filter(Boolean).join(': '),
      }));
    }),
  );
  const failures = outcomes.filter((outcome) => Array.isArray(outcome));
  if (failures.length > 0) throw new InputError(failures.flat());
  const results = outcomes.flatMap((outcome) => (Array.isArray(outcome) ? [] : outcome));

  const byImage = groupBy(
    results.flatMap(({ found }) => found),
    ({ image, target }) => `${image} ${target}`,
  );
  const images = [...byImage]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([, uses]) =>
      uses.slice(0, 1).map(({ image, target }) => ({
        image,
        target,
        components: [...new Set(uses.map(({ component }) => component))],
      })),
    );
  const charts = releases.flatMap(({ component, chart }) =>
    chart.kind === 'upstream'
      ? { component, repository: chart.repository, name: chart.name, version: chart.version, target: chartMirror }
      : [],
  );
  return { charts, images, outsideMirror: results.flatMap(({ outside }) => outside) };
}
