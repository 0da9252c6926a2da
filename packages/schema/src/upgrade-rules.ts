import { duplicateFlaws } from './document/load.ts';
import type { ComponentUpgrades, Guidance, Requirement, Transition } from './documents/upgrades.ts';
import type { FieldPath, Flaw } from './errors.ts';
import { parseRange, parseVersion, type VersionRange } from './versions.ts';

const REQUIREMENT_FORMS = ['absent group kind', 'field group in kind', 'crd notStored'];

function rangeFlaws(text: string, path: FieldPath, formerVersions?: VersionRange): Flaw[] {
  const range = parseRange(text, formerVersions);
  if (!range) return [{ path, message: `found "${text}", expected a version range such as ">=1.2.0 <1.3.0"` }];
  return range.length > 0 ? [] : [{ path, message: `"${text}" holds no version` }];
}

function guidanceFlaws(guidance: Guidance | undefined, path: FieldPath): Flaw[] {
  if (!guidance) return [];
  const { verdict, verifiedBy, stepsByDeployer = [] } = guidance;
  const flaws = stepsByDeployer.flatMap(({ steps }, index) =>
    duplicateFlaws(steps, [...path, 'stepsByDeployer', index, 'steps'], ({ id }) => id),
  );
  if (verdict === 'safe' && !verifiedBy) {
    flaws.push({ path, message: 'a safe verdict needs verifiedBy, which says what backs it' });
  }
  if (verdict === 'safe' && stepsByDeployer.length > 0) {
    const message = 'a safe verdict has no steps; if there is something to do, it is manual';
    flaws.push({ path: [...path, 'stepsByDeployer'], inKey: true, message });
  }
  if (verdict !== 'safe' && stepsByDeployer.length === 0) {
    flaws.push({ path, message: `a ${verdict} verdict needs stepsByDeployer` });
  }
  return flaws;
}

// `group` is never implied: a kind looked up in the wrong group has no objects, and would always pass.
function requirementFlaws(requirement: Requirement, path: FieldPath): Flaw[] {
  const fields = Object.keys(requirement);
  if (REQUIREMENT_FORMS.includes(fields.toSorted().join(' '))) return [];
  const forms = '{group, kind, absent}, {group, kind, field, in} or {crd, notStored}';
  return [{ path, message: `found {${fields.join(', ')}}, expected ${forms}` }];
}

function transitionFlaws(transition: Transition, path: FieldPath, formerVersions?: VersionRange): Flaw[] {
  const { from, to, reversible, reversibleNotes, skips = [], requires = [] } = transition;
  return [
    ...rangeFlaws(from, [...path, 'from'], formerVersions),
    ...rangeFlaws(to, [...path, 'to'], formerVersions),
    ...guidanceFlaws(transition, path),
    ...(reversible && !reversibleNotes
      ? [{ path: [...path, 'reversible'], message: 'true needs reversibleNotes, which say how to go back' }]
      : []),
    ...skips.flatMap((skip, index) =>
      parseVersion(skip) ? [] : [{ path: [...path, 'skips', index], message: `found "${skip}", expected a version` }],
    ),
    ...requires.flatMap((requirement, index) => requirementFlaws(requirement, [...path, 'requires', index])),
  ];
}

/** What every load checks beyond the shape: that ranges parse, and that fields fit their verdict. */
export function upgradeFlaws(document: ComponentUpgrades): Flaw[] {
  const { component, replaces, removal, formerVersions, transitions = [] } = document;
  const former = formerVersions === undefined ? undefined : parseRange(formerVersions);
  return [
    ...(formerVersions === undefined ? [] : rangeFlaws(formerVersions, ['formerVersions'])),
    ...(replaces?.component === component
      ? [{ path: ['replaces', 'component'], message: 'a component cannot replace itself' }]
      : []),
    ...guidanceFlaws(replaces, ['replaces']),
    ...guidanceFlaws(removal, ['removal']),
    ...transitions.flatMap((transition, index) => transitionFlaws(transition, ['transitions', index], former)),
  ];
}
