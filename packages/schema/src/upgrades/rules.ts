import type { FieldPath } from '@aicr/kube';
import { duplicateErrors } from '../load/document.ts';
import type { FieldError } from '../load/errors.ts';
import type { ComponentUpgrades, Guidance, KubernetesRange, Transition } from './definition.ts';
import { testErrors, testsOf } from './test-rules.ts';
import { parseRange, parseVersion, type VersionRange } from './versions.ts';

function rangeErrors(text: string, path: FieldPath, formerVersions?: VersionRange): FieldError[] {
  const range = parseRange(text, formerVersions);
  if (!range) return [{ path, message: `found "${text}", expected a version range such as ">=1.2.0 <1.3.0"` }];
  return range.length > 0 ? [] : [{ path, message: `"${text}" contains no version` }];
}

function guidanceErrors(guidance: Guidance | undefined, path: FieldPath): FieldError[] {
  if (!guidance) return [];
  const { verdict, verifiedBy, stepsByDeployer = [] } = guidance;
  const errors = stepsByDeployer.flatMap(({ steps }, index) =>
    duplicateErrors(steps, [...path, 'stepsByDeployer', index, 'steps'], ({ id }) => id),
  );
  if (verdict === 'safe' && !verifiedBy) {
    errors.push({ path, message: 'a safe verdict needs verifiedBy, which says what backs it' });
  }
  if (verdict === 'safe' && stepsByDeployer.length > 0) {
    const message = 'a safe verdict has no steps; if there is something to do, it is manual';
    errors.push({ path: [...path, 'stepsByDeployer'], inKey: true, message });
  }
  if (verdict !== 'safe' && stepsByDeployer.length === 0) {
    errors.push({ path, message: `a ${verdict} verdict needs stepsByDeployer` });
  }
  return errors;
}

function kubernetesErrors(
  { versions, min, max }: KubernetesRange,
  path: FieldPath,
  formerVersions?: VersionRange,
): FieldError[] {
  const errors = rangeErrors(versions, [...path, 'versions'], formerVersions);
  if (!min && !max) errors.push({ path, message: 'a Kubernetes range needs min, max or both' });
  if (min && max && !parseRange(`>=${min} <=${max}`)?.length)
    errors.push({ path: [...path, 'max'], message: `${max} is below min, which is ${min}` });
  return errors;
}

function transitionErrors(transition: Transition, path: FieldPath, formerVersions?: VersionRange): FieldError[] {
  const { from, to, reversible, reversibleNotes, skips = [] } = transition;
  return [
    ...rangeErrors(from, [...path, 'from'], formerVersions),
    ...rangeErrors(to, [...path, 'to'], formerVersions),
    ...guidanceErrors(transition, path),
    ...(reversible && !reversibleNotes
      ? [{ path: [...path, 'reversible'], message: 'true needs reversibleNotes, which say how to go back' }]
      : []),
    ...skips.flatMap((skip, index) =>
      parseVersion(skip) ? [] : [{ path: [...path, 'skips', index], message: `found "${skip}", expected a version` }],
    ),
  ];
}

/** What every load checks beyond the shape: that ranges parse, and that fields fit their verdict. */
export function upgradeErrors(document: ComponentUpgrades): FieldError[] {
  const { component, replaces, removal, formerVersions, kubernetes = [], guards = [], transitions = [] } = document;
  const former = formerVersions === undefined ? undefined : parseRange(formerVersions);
  return [
    ...(formerVersions === undefined ? [] : rangeErrors(formerVersions, ['formerVersions'])),
    ...(replaces?.component === component
      ? [{ path: ['replaces', 'component'], message: 'a component cannot replace itself' }]
      : []),
    ...guidanceErrors(replaces, ['replaces']),
    ...guidanceErrors(removal, ['removal']),
    ...kubernetes.flatMap((range, index) => kubernetesErrors(range, ['kubernetes', index], former)),
    ...guards.flatMap((guard, index) => guidanceErrors(guard, ['guards', index])),
    ...transitions.flatMap((transition, index) => transitionErrors(transition, ['transitions', index], former)),
    ...testsOf(document).flatMap((entry) => [
      ...testErrors(entry),
      ...(entry.test.version === undefined ? [] : rangeErrors(entry.test.version, [...entry.path, 'version'])),
    ]),
  ];
}
