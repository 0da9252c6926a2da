import {
  type ComponentRef,
  enabledComponents,
  expectedOneOf,
  InputError,
  optionName,
  READINESS_VALIDATOR,
  type Recipe,
} from '@aicr/schema';

/** Which nodes may be down without failing a run. By default none may. */
export interface NodeSettings {
  /** How many distinct nodes may fail, across all checks: a count, or a percentage of the GPU nodes such as `5%`. */
  maxUnavailableNodes?: number | string;
  /** Leave cordoned nodes out of every check. */
  ignoreCordoned?: boolean;
}

export const toleratesNodes = (settings: NodeSettings) =>
  Boolean(settings.maxUnavailableNodes || settings.ignoreCordoned);

/** What a run checks. The same object serves a single run, a wait and a Job. */
export interface ReadinessSettings extends NodeSettings {
  /** Only these components, and only the constraints about them. */
  components?: readonly string[];
  /** Judge workloads by their counts alone. */
  skipRollout?: boolean;
  /** Leave out the checks of each node: `gpuNodesReady`, and the DRA plugin's ResourceSlices. */
  skipNodes?: boolean;
  /** Do not compare the installed chart versions with the recipe. */
  skipVersion?: boolean;
  /** The catalog's validators for this phase. A recipe may name them, and they are skipped because they need a pod. */
  podChecks?: readonly string[];
}

/** Ends the message of a failed read, in every format and in a Job's log too. */
export const skipAdvice = (setting: 'skipNodes' | 'skipVersion' | 'skipRollout') =>
  `; ${optionName(setting)} leaves this check out`;

/** Our name, and Go AICR's, for what every run checks anyway. */
export const COVERED_CHECKS = [READINESS_VALIDATOR, 'operator-health', 'expected-resources', 'gpu-operator-version'];

export function podChecksOf(recipe: Recipe, { podChecks = [] }: ReadinessSettings): string[] {
  return (recipe.validation?.deployment?.checks ?? []).filter(
    (name) => podChecks.includes(name) || !COVERED_CHECKS.includes(name),
  );
}

export function chosenComponents(recipe: Recipe, { components: chosen = [] }: ReadinessSettings): ComponentRef[] {
  const enabled = enabledComponents(recipe);
  const names = enabled.map(({ name }) => name);
  const unknown = chosen.filter((name) => !names.includes(name));
  if (unknown.length > 0) {
    throw new InputError(
      unknown.map((name) => ({
        message: `"${name}" is not an enabled component of the recipe; ${expectedOneOf(name, names)}`,
      })),
    );
  }
  return chosen.length === 0 ? enabled : enabled.filter(({ name }) => chosen.includes(name));
}
