import { redactedSnapshot } from '@aicr/cluster';
import { restrictedNamespace } from '@aicr/kube';
import {
  InputError,
  optionName,
  type Phase,
  type Recipe,
  toYaml,
  type Validator,
  type ValidatorCatalog,
} from '@aicr/schema';
import type { KubernetesObject, V1ConfigMap, V1Job } from '@kubernetes/client-node';
import { chosenComponents } from '../../settings.ts';
import { isBuiltIn, isNvidiaSmi, isReadiness, noValidators, selectValidators } from '../catalog/validators.ts';
import { driverVersionOf } from '../nvidia-smi/driver.ts';
import { renderJobFromPlan } from './job.ts';
import { mountedRecipe } from './mounted-recipe.ts';
import { runLabels, safeName, shortHash } from './names.ts';
import { inputKey, type JobInput, type JobOptions, type JobSettings, plan } from './plan.ts';
import { renderAccess } from './rbac.ts';

/** One phase of one recipe. */
export interface RunConfig extends JobSettings {
  recipe: Recipe;
  catalog: ValidatorCatalog;
  /** The default is `deployment`. */
  phase?: Phase;
  /** The text of a snapshot, for the catalog's validators, which get it without credentials. The readiness validator reads the live cluster. */
  snapshot?: string;
}

export interface RenderedRun {
  runId: string;
  namespace: string;
  /** The ConfigMaps, after the Namespace if the run has one of its own. */
  shared: KubernetesObject[];
  jobs: { validator: Validator; access: KubernetesObject[]; job: V1Job }[];
}

const MAX_CONFIG_MAP_BYTES = 1024 * 1024;

function checkSize(input: JobInput, text: string): void {
  const bytes = Buffer.byteLength(text);
  if (bytes > MAX_CONFIG_MAP_BYTES) {
    throw new InputError(`the ${input} is ${Math.ceil(bytes / 1024)} KiB, and a ConfigMap holds at most 1024 KiB`);
  }
}

function mountedSnapshot(text: string): string {
  checkSize('snapshot', text);
  return redactedSnapshot({ name: 'the snapshot', text });
}

function inputConfigMap(input: JobInput, text: string, runId: string, namespace: string) {
  checkSize(input, text);
  // Named for its text, so that a changed recipe gives a new Job under the same run id too.
  const metadata = { name: safeName('aicr', input, runId, shortHash(text)), namespace, labels: runLabels(runId) };
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { [inputKey(input)]: text } } satisfies V1ConfigMap;
}

function checkSettings(config: RunConfig, validators: Validator[]): void {
  const { recipe, phase, snapshot, components, skipRollout, skipNodes, skipVersion, wait } = config;
  if (!validators.some(isReadiness) && (components?.length || skipRollout || skipNodes || skipVersion || wait)) {
    throw new InputError(
      `${optionName('components')}, ${optionName('skip')}, ${optionName('wait')} and ${optionName('stableFor')} are for the deployment phase, not ${phase}`,
    );
  }
  if (!validators.some(isReadiness) && (config.maxUnavailableNodes || config.ignoreCordoned)) {
    throw new InputError(
      `${optionName('maxUnavailableNodes')} and ${optionName('ignoreCordoned')} are for the deployment phase, not ${phase}`,
    );
  }
  if (snapshot !== undefined && validators.every(isBuiltIn)) {
    throw new InputError('nothing would read the snapshot: the built-in validators read the live cluster');
  }
  chosenComponents(recipe, { components });
}

/**
 * Everything that a phase needs in a cluster. Without `options.namespace` that includes a namespace of its own, and
 * without `options.serviceAccountName` an account for each validator. The same arguments give the same objects.
 */
export function renderRun(config: RunConfig, options: JobOptions = {}): RenderedRun {
  const { recipe, catalog, phase = 'deployment', snapshot: given, ...settings } = config;
  const validators = selectValidators(recipe, catalog, phase);
  if (validators.length === 0) throw new InputError(noValidators(phase));
  checkSettings(config, validators);
  if (!options.namespace && (options.serviceAccountName || options.imagePullSecrets?.length)) {
    throw new InputError(
      'a service account or pull secret cannot be in a new namespace; name the namespace that holds it',
    );
  }

  const mounted = mountedRecipe(recipe);
  const snapshot = given === undefined ? undefined : mountedSnapshot(given);
  const runId = options.runId || shortHash([{ ...config, recipe: mounted, snapshot }, options]);
  const namespace = options.namespace ?? safeName('aicr-validate', runId);
  const labels = runLabels(runId);
  const ownNamespace = restrictedNamespace(namespace, labels);
  const recipeMap = inputConfigMap('recipe', toYaml(mounted), runId, namespace);
  const snapshotMap = snapshot === undefined ? undefined : inputConfigMap('snapshot', snapshot, runId, namespace);

  const jobs = validators.map((validator) => {
    const validation = {
      ...settings,
      phase,
      validator: validator.name,
      ...(isNvidiaSmi(validator) && { driverVersion: driverVersionOf(recipe) }),
    };
    const jobOptions = { ...options, runId, namespace };
    const planned = plan(validation, catalog, snapshotMap?.metadata.name, recipeMap.metadata.name, jobOptions);
    if (planned.serviceAccountName) return { validator, access: [], job: renderJobFromPlan(planned) };
    const access = renderAccess(validator, recipe, { name: planned.name, namespace, labels: planned.labels }, settings);
    return { validator, access, job: renderJobFromPlan({ ...planned, serviceAccountName: planned.name }) };
  });
  const shared = [...(options.namespace ? [] : [ownNamespace]), recipeMap, ...(snapshotMap ? [snapshotMap] : [])];
  return { runId, namespace, shared, jobs };
}

/** A run's objects in an order in which they can be applied: the Jobs last, so that none starts without its rights. */
export function runObjects({ shared, jobs }: RenderedRun): KubernetesObject[] {
  return [...shared, ...jobs.flatMap(({ access }) => access), ...jobs.map(({ job }) => job)];
}
