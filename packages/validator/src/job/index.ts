export { followJob } from './follow.ts';
export { lintValidators } from './lint.ts';
export { type RenderedRun, type RunConfig, renderRun, runObjects } from './manifests.ts';
export { type Exit, reportLine, reportOf, verdictOf } from './outcome.ts';
export {
  inputPath,
  type JobOptions,
  type JobPlan,
  plan,
  type ReadinessSettings,
  type ValidationConfig,
} from './plan.ts';
export { podReader } from './pod-reader.ts';
export { renderAccess } from './rbac.ts';
export { renderJob, renderJobFromPlan } from './render.ts';
export { type RunOptions, runInCluster } from './run.ts';
export { phaseFlaws, podChecksIn, selectValidators } from './select.ts';
