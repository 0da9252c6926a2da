export { lintValidators } from './catalog/lint.ts';
export { phaseErrors, podChecksIn, selectValidators } from './catalog/validators.ts';
export { checkNvidiaSmi, type NvidiaSmiOptions } from './nvidia-smi/run.ts';
export { podReader } from './pod-reader.ts';
export { settingsArgs } from './render/built-in-args.ts';
export { renderJob, renderJobFromPlan } from './render/job.ts';
export { mountedRecipe } from './render/mounted-recipe.ts';
export {
  inputPath,
  type JobOptions,
  type JobPlan,
  type JobSettings,
  plan,
  type ValidationConfig,
} from './render/plan.ts';
export { accountForReads, renderAccess } from './render/rbac.ts';
export { type RenderedRun, type RunConfig, renderRun, runObjects } from './render/run-objects.ts';
export { type Exit, reportLine, reportOf, verdictOf } from './run/exit.ts';
export { followJob } from './run/follow.ts';
export { type RunOptions, runInCluster } from './run/in-cluster.ts';
