import { ChartError, type ChartSource, chartAt, describeChart, renderChart, withChart } from '@aicr/charts';
import { isDnsLabel } from '@aicr/kube';
import {
  baseValuesPath,
  type CatalogView,
  didYouMean,
  InputError,
  installNamespace,
  mergeValues,
  type Values,
} from '@aicr/schema';
import { type Chart, draftRecord } from './draft.ts';
import { valuesSet } from './values.ts';

export interface ChartDraftOptions {
  catalog: CatalogView;
  component: string;
  /** Each is a chart's folder or .tgz. */
  fromChart: string;
  toChart: string;
  /** To render with, over the catalog's. */
  values: Values;
  /** What the catalog's overlays set for the component. */
  overrides: readonly Values[];
}

/** Renders two versions of a chart with the user's helm, and drafts the record of the move between them. */
export async function draftFromCharts({
  catalog,
  component,
  fromChart,
  toChart,
  values,
  overrides,
}: ChartDraftOptions) {
  if (!isDnsLabel(component)) throw new InputError(`"${component}" is not a component's name`);
  const notes: string[] = [];
  const entry = catalog.registry.get(component);
  if (!entry) {
    notes.push(
      `${component} is not in the registry, so no catalog values are checked${didYouMean(component, catalog.registry.keys())}`,
    );
  }
  const namespace = installNamespace({ name: component }, entry);
  const read = (source: ChartSource, given: Values): Promise<Chart> =>
    withChart(source, async (chart) => {
      const description = await describeChart(chart);
      const { objects, crds } = await renderChart(chart, { releaseName: component, namespace, values: given });
      return { ...description, objects: [...crds, ...objects] };
    });
  const [old, current] = [chartAt(fromChart), chartAt(toChart)];
  const readBoth = async (given: Values) => ({ from: await read(old, given), to: await read(current, given) });

  const base = baseValuesPath(component);
  const hasBase = catalog.files.has(base);
  const charts = await readBoth(mergeValues(hasBase ? catalog.files.values(base) : {}, values)).catch((error) => {
    // A chart's schema may refuse the very values that the draft is there to report.
    if (!(error instanceof ChartError) || !hasBase) throw error;
    notes.push(`rendered without the catalog's values, because ${error.message}`);
    return readBoth(values);
  });
  const valuePaths = valuesSet(catalog, component, [...overrides, values]);
  return { ...draftRecord({ component, namespace, ...charts, valuePaths }), notes };
}
