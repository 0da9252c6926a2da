import { describeValueTest } from './conditions.ts';
import type { Condition, Requirement } from './definition.ts';
import { describeOperator } from './operators.ts';

const listed = (items: string | string[] = [], word: string) => [items].flat().join(` ${word} `);

/** The objects that a test is about, as the words after "every" or "no". */
export function describeObjects({ group = '', kind = [], selector, where = [] }: Condition): string {
  const kinds = [kind].flat().map((each) => (group ? `${each}.${group}` : each));
  const filters = where.map((filter) => `whose ${listed(filter.field, 'or')} ${describeOperator(filter)}`);
  return [listed(kinds, 'or'), selector && `labelled ${selector}`, listed(filters, 'and')].filter(Boolean).join(' ');
}

export function describeCondition(condition: Condition): string {
  const { component, value, crd, notStored, field, absent, in: allowed } = condition;
  if (value && absent) return `${component ?? 'the target'} does not set ${listed(value, 'or')}`;
  if (value) return `${component ?? 'the target'}'s ${describeValueTest({ ...condition, value })}`;
  if (component && absent) return `${component} will not be installed`;
  if (component) return `${component}, if installed, ends at a version ${condition.version}`;
  if (notStored) return `${crd} does not list ${notStored} in status.storedVersions`;
  const fields = listed(field, 'and');
  if (crd) return `${fields} of the CRD ${crd} ${describeOperator(condition)}`;
  const objects = describeObjects(condition);
  if (!field) return `${absent ? 'no' : 'some'} ${objects} exists`;
  if (absent) return `no ${objects} sets ${listed(field, 'or')}`;
  if (allowed) return `every ${objects} has ${fields} in [${allowed.join(', ')}]`;
  return `${fields} of every ${objects} ${describeOperator(condition)}`;
}

export function describeRequirement({ description, unless, ...condition }: Requirement): string {
  const exceptions = unless ? `, unless ${unless.map(describeCondition).join(', or ')}` : '';
  return description?.trim().replace(/\.$/, '') ?? `${describeCondition(condition)}${exceptions}`;
}
