import {
  checkDocument,
  InputError,
  JOB_ARGUMENTS,
  optionName,
  type Phase,
  parseDurationMs,
  throwFieldErrors,
  type VALIDATOR_VARIABLES,
  type Validator,
  type ValidatorCatalog,
} from '@aicr/schema';
import type { V1EnvVar, V1ResourceRequirements, V1Toleration, V1Volume, V1VolumeMount } from '@kubernetes/client-node';
import type { ReadinessSettings } from '../../settings.ts';
import { chooseValidator, type ValidatorChoice } from '../catalog/one-validator.ts';
import { isBuiltIn, isNvidiaSmi, isReadiness, podChecksIn } from '../catalog/validators.ts';
import { nvidiaSmiArgs, readinessArgs } from './built-in-args.ts';
import { resolveImage } from './image.ts';
import { runLabels, safeName, shortHash, VALIDATOR_LABEL } from './names.ts';

/** How the readiness validator judges, as the flags of `aicr validate` would say it. */
export interface JobSettings extends Omit<ReadinessSettings, 'podChecks'> {
  /** Poll for this long, rather than check once. */
  wait?: { timeoutMs: number; stableForMs?: number };
}

/** Which validator to run. `{}` is aicr's own readiness validator. */
export interface ValidationConfig extends ValidatorChoice, JobSettings {
  /** The driver that `check-nvidia-smi` must find, as a whole version or a branch. `renderRun` takes it from the recipe. */
  driverVersion?: string | undefined;
}

export interface JobOptions {
  /** Left to the request that creates the Job if unset. */
  namespace?: string;
  /** Any text. It tells one run's objects from another's; the default is a hash of the other arguments. */
  runId?: string;
  /** The aicr image, for the built-in validators. Other validators run the image that the catalog gives them. */
  image?: string;
  /** Replaces the registry host of every image, as for a mirror. */
  imageRegistry?: string;
  imagePullSecrets?: string[];
  serviceAccountName?: string;
  /** With `none`, the image's user applies, or the one that OpenShift assigns. The default is that for aicr's own image, and 65532 for others. */
  runAsUser?: number | 'none';
  tolerations?: V1Toleration[];
  nodeSelector?: Record<string, string>;
  /** Wins over the catalog and the defaults for each resource that it names. */
  resources?: V1ResourceRequirements;
}

/** Advanced: its fields may change in any release. Inspect it, but render it only with `renderJobFromPlan`. */
export interface JobPlan extends Omit<JobOptions, 'runId' | 'imageRegistry'> {
  validatorName: string;
  phase: Phase;
  name: string;
  labels: Record<string, string>;
  image: string;
  command?: string[];
  args?: string[];
  env: V1EnvVar[];
  volumes: V1Volume[];
  volumeMounts: V1VolumeMount[];
  resources: V1ResourceRequirements;
  readOnlyRootFilesystem: boolean;
  terminationGracePeriodSeconds?: number;
  deadlineSeconds: number;
  ttlSeconds: number;
}

/** Each input is the ConfigMap key `<input>.yaml`, mounted in `/data/<input>`. */
export type JobInput = 'recipe' | 'snapshot';

export const inputKey = (input: JobInput) => `${input}.yaml`;
export const inputPath = (input: JobInput) => `/data/${input}/${inputKey(input)}`;

const DEFAULT_TIMEOUT_MS = 300_000;
const NVIDIA_SMI_TIMEOUT_MS = 1_800_000;
// So that an image whose user is root, or has only a name, still starts under `runAsNonRoot`.
export const NON_ROOT_ID = 65532;
const TTL_SECONDS = 3600;
const DEFAULT_RESOURCES = { requests: { cpu: '100m', memory: '128Mi' }, limits: { cpu: '1', memory: '1Gi' } };

function resourcesOf({ resources: declared }: Validator, given: V1ResourceRequirements = {}): V1ResourceRequirements {
  // A default limit below a given request would make the pod invalid, so a resource that is named loses both defaults.
  const overridden = { ...given.requests, ...given.limits };
  const side = (name: 'requests' | 'limits') => {
    const inherited = Object.entries({ ...DEFAULT_RESOURCES[name], ...declared });
    return { ...Object.fromEntries(inherited.filter(([resource]) => !(resource in overridden))), ...given[name] };
  };
  return { requests: side('requests'), limits: side('limits') };
}

function environment({ name, phase, env = [] }: Validator, runId: string, hasSnapshot: boolean): V1EnvVar[] {
  const provided: Record<(typeof VALIDATOR_VARIABLES)[number], Omit<V1EnvVar, 'name'> | false> = {
    AICR_RECIPE_PATH: { value: inputPath('recipe') },
    AICR_SNAPSHOT_PATH: hasSnapshot && { value: inputPath('snapshot') },
    AICR_VALIDATOR_NAME: { value: name },
    AICR_VALIDATOR_PHASE: { value: phase },
    AICR_RUN_ID: { value: safeName(runId) },
    AICR_NAMESPACE: { valueFrom: { fieldRef: { fieldPath: 'metadata.namespace' } } },
  };
  return [...Object.entries(provided).flatMap(([name, source]) => (source ? { name, ...source } : [])), ...env];
}

/**
 * Advanced: decides what `renderJob` would make, and does no I/O. It and `JobPlan` may change in any release, so use
 * `renderJob` unless you need to look first.
 */
export function plan(
  config: ValidationConfig,
  catalog: ValidatorCatalog,
  snapshotConfigMap: string | undefined,
  recipeConfigMap: string,
  options: JobOptions = {},
): JobPlan {
  const given = { config, catalog, snapshotConfigMap: snapshotConfigMap || undefined, recipeConfigMap, options };
  throwFieldErrors(checkDocument(JOB_ARGUMENTS, given));
  const validator = chooseValidator(config, catalog);
  const own = isBuiltIn(validator);
  const image = own ? options.image || catalog.validators.find(isReadiness)?.image : validator.image;
  if (!image) {
    throw new InputError(
      `the ${validator.name} validator runs aicr itself, and no aicr image is published; name the one that you built with ${optionName('image')}`,
    );
  }

  const { runId: _, imageRegistry, ...placement } = options;
  const inputs = Object.entries({ recipe: recipeConfigMap, ...(snapshotConfigMap && { snapshot: snapshotConfigMap }) });
  // A Job cannot be changed, and a finished one of the same name would answer for other inputs.
  const fingerprint = shortHash([config, validator, podChecksIn(catalog), inputs, options]);
  const runId = options.runId || fingerprint;
  const timeoutMs =
    (parseDurationMs(validator.timeout ?? '') ??
      (isNvidiaSmi(validator) ? NVIDIA_SMI_TIMEOUT_MS : DEFAULT_TIMEOUT_MS)) + ((own && config.wait?.timeoutMs) || 0);
  const name = safeName('aicr', validator.name, ...(options.runId ? [runId] : []), fingerprint);
  const ownArgs = () =>
    isReadiness(validator)
      ? readinessArgs(config, catalog)
      : nvidiaSmiArgs(validator, config, options, { name, timeoutMs });

  return {
    ...placement,
    validatorName: validator.name,
    phase: validator.phase,
    name,
    labels: { ...runLabels(runId), [VALIDATOR_LABEL]: safeName(validator.name), 'aicr.run/phase': validator.phase },
    image: resolveImage(image, imageRegistry),
    command: own ? undefined : validator.command,
    args: own ? ownArgs() : validator.args,
    env: environment(validator, runId, Boolean(snapshotConfigMap)),
    volumes: inputs.map(([name, configMap]) => ({ name, configMap: { name: configMap } })),
    volumeMounts: inputs.map(([name]) => ({ name, mountPath: `/data/${name}`, readOnly: true })),
    resources: resourcesOf(validator, options.resources),
    runAsUser: options.runAsUser ?? (own ? 'none' : NON_ROOT_ID),
    // Only our own image is known to write nothing.
    readOnlyRootFilesystem: own,
    // As a container's first process Node ignores SIGTERM, and ours has nothing to tidy up.
    terminationGracePeriodSeconds: own ? 1 : undefined,
    deadlineSeconds: Math.ceil(timeoutMs / 1000),
    ttlSeconds: TTL_SECONDS,
  };
}
