export { crdChanges, formatField, type RemovedField, usesField, type VersionChange } from './compare/crds.ts';
export { type FieldChange, fieldChanges, formatSteps } from './compare/fields.ts';
export { type ImmutableChange, immutableChanges, secretData } from './compare/immutable.ts';
export { type Mask, secretMask } from './compare/mask.ts';
export {
  type ChartObject,
  groupOf,
  isCrd,
  keyOf,
  matchObjects,
  nameOf,
  type ObjectName,
  type ObjectPair,
} from './compare/objects.ts';
export { isEmpty, sameWhenStored } from './compare/stored-form.ts';
export { unlistedValues } from './compare/values.ts';
export {
  type ChartDescription,
  type ChartSource,
  chartAt,
  describeChart,
  type LocalChart,
  withChart,
} from './helm/chart.ts';
export { ChartError } from './helm/program.ts';
export { parseRender, type Render, renderChart, type TemplateOptions } from './helm/render.ts';
export { type ChartStudy, studyChart } from './helm/study.ts';
