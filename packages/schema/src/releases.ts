/** On a generated chart: the version of what it wraps, and the version of aicr that wrote it. */
export const COMPONENT_VERSION_ANNOTATION = 'aicr.run/component-version';
export const GENERATED_BY_ANNOTATION = 'aicr.run/generated-by';

/** Releases that a bundle adds beside a component's own. Only Go AICR writes `readiness`. */
export const INJECTED_ROLES = ['pre', 'premigrate', 'postmigrate', 'post', 'readiness'] as const;
export type InjectedRole = (typeof INJECTED_ROLES)[number];

export function injectedReleaseName(component: string, role: InjectedRole): string {
  return `${component}-${role}`;
}
