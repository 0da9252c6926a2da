import { type FieldPath, valueAt } from '@aicr/kube';
import { leavesOf, type Values, withoutValues } from '@aicr/schema';
import { type FieldChange, fieldChanges, formatSteps } from '../compare/fields.ts';
import { matchObjects } from '../compare/objects.ts';
import { unlistedValues } from '../compare/values.ts';
import { describeChart, type LocalChart } from './chart.ts';
import { ChartError } from './program.ts';
import { type Render, renderChart, type TemplateOptions } from './render.ts';
import { refusedValues } from './schema-errors.ts';

/** Each takes a render of its own to prove. */
const MAX_VALUES_TRIED = 20;

/** Charts take these without listing them, and they often give what the render has anyway. */
const CONVENTIONAL = ['fullnameOverride', 'nameOverride', 'namespaceOverride', 'global', 'enabled'];

/** What several renders of one chart show. */
export interface ChartStudy {
  render: Render;
  /** Whether a field differs in every render, as a generated password does. `key` is that of its object. */
  isGenerated(key: string, field: string): boolean;
  /** Keys that the chart's schema refuses. The render is without them. */
  refused: FieldPath[];
  /** Keys that the chart's default values lack, and that change nothing in the render. */
  ignored: FieldPath[];
}

const everything = ({ objects, crds, hooks }: Render) => [...objects, ...crds, ...hooks];

function changesBetween(a: Render, b: Render, home: string): (FieldChange & { key: string })[] {
  return matchObjects(everything(a), everything(b), home).flatMap(({ key, before, after }) =>
    fieldChanges(before, after).map((change) => ({ key, ...change })),
  );
}

/** Renders a chart twice to tell what is generated and, with `testValues`, again without each value that it may not know. */
export async function studyChart(
  chart: LocalChart,
  options: TemplateOptions,
  testValues: boolean,
): Promise<ChartStudy> {
  const { name, defaults } = await describeChart(chart);
  const renderWith = (values: Values) => renderChart(chart, { ...options, values });
  let refused: FieldPath[] = [];
  const render = await renderWith(options.values).catch((error) => {
    if (error instanceof ChartError) refused = refusedValues(error.problems[0]?.message ?? '', name);
    if (refused.length === 0) throw error;
    return renderWith(withoutValues(options.values, refused));
  });
  const values = withoutValues(options.values, refused);

  const generated = changesBetween(render, await renderWith(values), options.namespace)
    .filter(({ path }) => path.length > 0)
    .map(({ key, path }) => `${key} ${formatSteps(path)}.`);
  const isGenerated = (key: string, field: string) => generated.some((each) => each.startsWith(`${key} ${field}.`));

  async function changeNothing(paths: readonly FieldPath[]): Promise<boolean> {
    // A render that fails without them shows that the chart needs them.
    const other = await renderWith(withoutValues(values, paths)).catch((error) => {
      if (!(error instanceof ChartError) || options.signal?.aborted) throw error;
    });
    if (!other) return false;
    return changesBetween(render, other, options.namespace).every(({ key, path }) =>
      isGenerated(key, formatSteps(path)),
    );
  }
  const suspects = unlistedValues(testValues ? leavesOf(values).map(({ path }) => path) : [], defaults).filter(
    (path) => valueAt(values, ...path) !== null && !CONVENTIONAL.includes(String(path.at(-1))),
  );
  if (suspects.length === 0 || (await changeNothing(suspects)))
    return { render, isGenerated, refused, ignored: suspects };
  const ignored: FieldPath[] = [];
  for (const path of suspects.length > 1 ? suspects.slice(0, MAX_VALUES_TRIED) : []) {
    if (await changeNothing([path])) ignored.push(path);
  }
  return { render, isGenerated, refused, ignored };
}
