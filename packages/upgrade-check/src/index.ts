export { type CheckOptions, checkUpgrade, type Side } from './check.ts';
export { readAcceptFile } from './compare/accept.ts';
export { fleetStatus, isUnchecked, unreadReport, unusedAcceptIds } from './fleet.ts';
export { recipeFiles } from './plan/files.ts';
export { type PlanOptions, planUpgrade } from './plan/plan.ts';
export type { PlannedChange, PlanResult, Stage, UpgradePlan } from './plan/report.ts';
export { type ChartDraftOptions, draftFromCharts } from './records/draft/from-charts.ts';
export { lintUpgrades } from './records/lint/lint.ts';
export { hasSensitiveValues, type RenderOptions, renderComponents } from './render/components.ts';
export type { RenderFinding } from './render/finding.ts';
export { changesOf, type RenderedMove } from './render/move.ts';
export type {
  Advice,
  AtRisk,
  IdentityChange,
  PathChange,
  RequirementResult,
  RouteHop,
  Row,
  UpgradeReport,
  ValueChange,
} from './report.ts';
export { type ClusterSideOptions, clusterSide, readForUpgradeCheck } from './sides/cluster.ts';
export { TODAYS_CATALOG } from './sides/current.ts';
export { type InputOptions, type Inputs, readInputs } from './sides/inputs.ts';
export { type LoadOptions, loadSides } from './sides/load.ts';
export { recipeStack, type Stack } from './sides/recipe.ts';
export { whyNotCompared } from './values/judge.ts';
export { diffManifests } from './values/manifests.ts';
export { type Reason, VERDICTS, type Verdict } from './verdict.ts';
