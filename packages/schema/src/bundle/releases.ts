import { posix } from 'node:path';

/** On a generated chart: the version of what it wraps, and the version of aicr that wrote it. */
export const COMPONENT_VERSION_ANNOTATION = 'aicr.run/component-version';
export const GENERATED_BY_ANNOTATION = 'aicr.run/generated-by';

/**
 * On a generated chart: a digest of what it installs. Go AICR never writes it, so where it is present the component's
 * version is real even if it equals aicr's own.
 */
export const CONTENT_DIGEST_ANNOTATION = 'aicr.run/content-digest';

/**
 * On a path-based Argo CD Application: the name of the entry in its source's `helm.parameters` whose `value` is the
 * component's version. Argo CD copies the whole source into `status.sync.comparedTo` and, once a sync succeeds, into
 * `status.history`. It copies no annotations, and those would show the target before it is synced.
 */
export const COMPONENT_VERSION_PARAMETER = 'aicrComponentVersion';

/** Helm's limit on the length of a release's name. */
export const MAX_RELEASE_NAME = 53;

/** Releases that a bundle adds beside a component's own. Only Go AICR writes `readiness`. */
export const INJECTED_ROLES = ['pre', 'premigrate', 'postmigrate', 'post', 'readiness'] as const;
export type InjectedRole = (typeof INJECTED_ROLES)[number];

export function injectedReleaseName(component: string, role: InjectedRole): string {
  return `${component}-${role}`;
}

/** What a generated chart calls the manifest at a path of the catalog, after the number of its place. */
export function manifestFileName(path: string): string {
  const stem = posix.parse(path).name.replace(/[^\w-]/g, '-');
  return `${stem.slice(0, 100)}.yaml`;
}
