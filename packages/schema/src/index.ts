export { mapConcurrent } from './async/concurrent.ts';
export { type Artifact, BUNDLE_INFO_FILE, deployerOf, isFolder, readArtifact } from './bundle/artifact.ts';
export { CHECKSUMS_FILE, digestsIn } from './bundle/checksums.ts';
export type { BundleInfo } from './bundle/definition.ts';
export {
  COMPONENT_VERSION_ANNOTATION,
  COMPONENT_VERSION_PARAMETER,
  CONTENT_DIGEST_ANNOTATION,
  GENERATED_BY_ANNOTATION,
  INJECTED_ROLES,
  type InjectedRole,
  injectedReleaseName,
  MAX_RELEASE_NAME,
  manifestFileName,
} from './bundle/releases.ts';
export {
  BUILT_IN,
  type CatalogFiles,
  type CatalogView,
  defaultNamespace,
  hasUpstream,
  installNamespace,
  MIXIN,
  OVERLAY,
  omitsSource,
  type Pin,
  REGISTRY,
  type RecipeUse,
} from './catalog/catalog.ts';
export type { Mixin, Overlay, Profile } from './catalog/overlay-definition.ts';
export type { Registry, RegistryEntry } from './catalog/registry-definition.ts';
export { conditionValues, hasContract, mayBeAbsent, mayBeIdle, pluralOf } from './contract/contract.ts';
export type { Contract, Readiness, ResourceCheck } from './contract/definition.ts';
export { lintContract } from './contract/lint.ts';
export {
  API_VERSION,
  CRITERIA,
  type Criterion,
  type CustomCheck,
  DEPLOYERS,
  type Deployer,
  FOREIGN_DEPLOYERS,
  isRunByHand,
  isWorkloadKind,
  PHASES,
  type Phase,
  WORKLOAD_KINDS,
  type WorkloadKind,
} from './define/constants.ts';
export { FLEET, readFleet } from './fleet/fleet.ts';
export type { InstalledRelease, Inventory, Origin } from './inventory/definition.ts';
export { INVENTORY } from './inventory/inventory.ts';
export type { KubeconfigCluster, KubeconfigContext, KubeconfigUser } from './kubeconfig/definition.ts';
export { loadKubeconfig } from './kubeconfig/kubeconfig.ts';
export { checkDocument, type DocumentType, duplicateErrors, loadDocument } from './load/document.ts';
export {
  collectProblems,
  type Diagnostic,
  distinctProblems,
  type FieldError,
  formatDiagnostic,
  formatPath,
  InputError,
  throwFieldErrors,
} from './load/errors.ts';
export { isStdin, markInput, onInput } from './load/inputs.ts';
export { type JsonSchema, publishedSchema } from './load/json-schema.ts';
export { describeSystemError, MAX_DOCUMENT_BYTES, readBytes, readSource, type Source } from './load/source.ts';
export type { NodeEvaluation, NodeRule, NodeRuleStatus } from './node-rule/definition.ts';
export { checkNodeRule, loadNodeRules, NODE_RULE } from './node-rule/node-rule.ts';
export { portableRule } from './node-rule/sig-rule.ts';
export {
  constrainedDeployment,
  constraintsOf,
  editConstraints,
  ownerOf,
  SERVER_VERSION,
  withoutDisabledConstraints,
} from './recipe/constraints.ts';
export type {
  ComponentRef,
  Constraint,
  Criteria,
  DataFile,
  Recipe,
  SelectedProfile,
  Validation,
} from './recipe/definition.ts';
export { parseExpression, satisfies } from './recipe/expression.ts';
export { deploymentOrder } from './recipe/order.ts';
export {
  chartName,
  enabledComponents,
  isEnabled,
  isManifestOnly,
  manifestPathsOf,
  RECIPE,
  recipeApiVersion,
  releaseNameOf,
  withOneSwitch,
  withPlainChart,
} from './recipe/recipe.ts';
export { plainRepository, withScheme } from './recipe/repository.ts';
export {
  baseValuesPath,
  catalogValues,
  changedProfileValues,
  effectiveValues,
  valuesFilesOf,
} from './recipe/values.ts';
export type { CapturedFailure, CapturedKind, CapturedScope, ClusterSnapshot } from './snapshot/definition.ts';
export { CLUSTER_SNAPSHOT, failedReads } from './snapshot/snapshot.ts';
export { type FieldStep, isCredential, MASKED, mapScalars, maskedValue } from './text/credentials.ts';
export { formatDuration, parseDurationMs } from './text/duration.ts';
export { type OptionSpelling, optionName, spellOptionsWith } from './text/options.ts';
export { didYouMean, expectedOneOf, nearMiss } from './text/spelling.ts';
export {
  compareText,
  escapeControls,
  maskCredentials,
  parseJson,
  plural,
  printable,
  shellWord,
  summarise,
  withoutCredentials,
} from './text/text.ts';
export {
  type Circumstances,
  NAME_VALUES,
  openConditions,
  selectValues,
  startsWithPath,
  testValue,
} from './upgrades/conditions.ts';
export type {
  ComponentUpgrades,
  Condition,
  Guard,
  Guidance,
  KubernetesRange,
  Operators,
  Requirement,
  Step,
  Transition,
  ValueTest,
} from './upgrades/definition.ts';
export { describeCondition, describeObjects, describeRequirement } from './upgrades/describe.ts';
export { allTrue, compilePattern, HIDDEN_VALUE, passes, passesFilter } from './upgrades/operators.ts';
export { fillPlaceholders, PLACEHOLDERS, type StepTarget, stepGroupFor, stepsFor } from './upgrades/steps.ts';
export { testsOf } from './upgrades/test-rules.ts';
export {
  hookPath,
  indexUpgrades,
  kubernetesRangeOf,
  loadUpgrades,
  pinnedVersion,
  readUpgrades,
  recordsCovering,
  UNSTATED_MANIFEST_VERSION,
  UPGRADES,
  type UpgradeRecord,
  type Upgrades,
} from './upgrades/upgrades.ts';
export {
  differencesAt,
  diffValues,
  overridesNothing,
  type ValueDifference,
  withHiddenMasked,
} from './upgrades/value-differences.ts';
export {
  compareVersions,
  displayVersion,
  formatInterval,
  type Interval,
  intersect,
  isPrereleaseOnlyGap,
  landingVersion,
  liesBelow,
  parseRange,
  parseVersion,
  rangeContains,
  sameVersion,
  successor,
  type Version,
  type VersionRange,
} from './upgrades/versions.ts';
export type { AccessRule, Validator, ValidatorCatalog } from './validators/definition.ts';
export { JOB_ARGUMENTS } from './validators/job-arguments.ts';
export {
  NVIDIA_SMI_VALIDATOR,
  READINESS_VALIDATOR,
  readValidatorCatalog,
  VALIDATOR_CATALOG,
  VALIDATOR_CATALOG_PATH,
  VALIDATOR_VARIABLES,
} from './validators/validators.ts';
export { locate, locateError } from './yaml/locate.ts';
export { parseChartYaml, parseValues, parseYaml, parseYamlStream } from './yaml/parse.ts';
export { typedValue, updateAt, withoutValues } from './yaml/set.ts';
export {
  canonicalJson,
  formatValuePath,
  fromLeaves,
  groupBy,
  isMap,
  leavesOf,
  mergeValues,
  type Values,
} from './yaml/values.ts';
export { toYaml, toYamlStream, toYamlWithoutDollars } from './yaml/write.ts';
