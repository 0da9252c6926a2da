import type { Validator, ValidatorCatalog } from '@aicr/schema';
import type { ReadinessSettings } from '../../settings.ts';
import { podChecksIn } from '../catalog/validators.ts';
import type { JobOptions, JobSettings, ValidationConfig } from './plan.ts';

/** The flags that say what to check. */
export function settingsArgs(settings: ReadinessSettings): string[] {
  const { components = [], skipRollout, skipNodes, skipVersion, maxUnavailableNodes, ignoreCordoned } = settings;
  return [
    ...components.map((name) => `--component=${name}`),
    ...(skipRollout ? ['--skip=rollout'] : []),
    ...(skipNodes ? ['--skip=nodes'] : []),
    ...(skipVersion ? ['--skip=version'] : []),
    ...(maxUnavailableNodes ? [`--max-unavailable-nodes=${maxUnavailableNodes}`] : []),
    ...(ignoreCordoned ? ['--ignore-cordoned'] : []),
  ];
}

export function readinessArgs({ wait, ...settings }: JobSettings, catalog: ValidatorCatalog): string[] {
  return [
    ...['job', 'run'],
    ...settingsArgs(settings),
    ...(wait ? ['--wait', `--timeout=${wait.timeoutMs / 1000}s`] : []),
    ...(wait?.stableForMs ? [`--stable-for=${wait.stableForMs / 1000}s`] : []),
    // The Job reads no catalog, and must still tell a misspelt check from one that runs in another pod.
    ...podChecksIn(catalog).map((name) => `--pod-check=${name}`),
  ];
}

/** The catalog entry's own `args` come last. The check stops a little before its Job's deadline, so that it can report. */
export function nvidiaSmiArgs(
  validator: Validator,
  config: ValidationConfig,
  options: JobOptions,
  job: { name: string; timeoutMs: number },
): string[] {
  const { imageRegistry, imagePullSecrets = [], runAsUser } = options;
  return [
    ...['job', 'nvidia-smi', `--job=${job.name}`, `--timeout=${Math.ceil(job.timeoutMs * 0.9)}ms`],
    ...(config.wait ? ['--after-readiness'] : []),
    ...(config.driverVersion ? [`--driver-version=${config.driverVersion}`] : []),
    ...(imageRegistry ? [`--image-registry=${imageRegistry}`] : []),
    ...imagePullSecrets.map((name) => `--image-pull-secret=${name}`),
    ...(runAsUser ? [`--run-as-user=${runAsUser}`] : []),
    ...(validator.args ?? []),
  ];
}
