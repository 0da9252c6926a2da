import type { Install } from '@aicr/inventory';
import {
  type CatalogView,
  type Condition,
  isRunByHand,
  loadUpgrades,
  parseRange,
  parseVersion,
  passes,
  rangeContains,
  selectValues,
  testValue,
  type Upgrades,
  type Values,
  type ValueTest,
} from '@aicr/schema';
import type { Stack } from '../sides/recipe.ts';
import { completeValues } from '../values/guards.ts';
import type { Finding } from './finding.ts';

/** A change to a whole stack, which says what each component will be once it is deployed. */
export interface StackChange {
  catalog: CatalogView;
  source: Stack;
  target: Stack;
  deployer?: string;
  /** The source was read from a cluster, so a component that it lacks is not installed. */
  isInstalled: boolean;
}

export function testValues(test: ValueTest, values: Values | undefined, owner = 'the target'): Finding {
  const met = testValue(test, values);
  if (!values || met === undefined) return { status: 'not-checked', message: 'that value is not available' };
  if (met) return { status: 'met', message: 'checked in its values' };
  const problems = [test.value].flat().flatMap((path) => {
    const failing = selectValues(values, path).filter((value) => passes(test, value) === false);
    if (failing.length === 0) return [];
    if (test.absent) return `${owner} still sets ${path}`;
    // A value may be a secret, unless the record itself lists it.
    return `${owner}'s ${path} is not as required${test.notIn ? ` (${failing.join(', ')})` : ''}`;
  });
  return { status: 'unmet', message: problems.join('; ') };
}

/** Whether a component's version is in a range. `undefined` if it is no version. */
export function isInRange(text: string, range: string, upgrades?: Upgrades): boolean | undefined {
  const version = parseVersion(text, upgrades?.formerVersions);
  return version && rangeContains(parseRange(range, upgrades?.formerVersions) ?? [], version);
}

/** The target's install or, since Helm removes no release, the source's. It may still have its former name. */
function installAfter(names: readonly string[], { source, target, deployer }: StackChange): [string, Install] | [] {
  const stacks = deployer === undefined || isRunByHand(deployer) ? [target, source] : [target];
  for (const stack of stacks) {
    const name = names.find((each) => stack.has(each));
    if (name) return [name, stack.get(name) as Install];
  }
  return [];
}

/** Tests a component's version, values or absence, as they are once the change is deployed. */
export function testComponent(condition: Condition & { component: string }, change: StackChange): Finding {
  const { component, value, version: range = '' } = condition;
  const upgrades = loadUpgrades(change.catalog, component);
  const { replaces } = upgrades?.document ?? {};
  const names = replaces?.renamed ? [component, replaces.component] : [component];
  if (!change.isInstalled && !names.some((name) => change.source.has(name) || change.target.has(name)))
    return { status: 'not-checked', message: `neither side has ${component}; --from cluster shows if it is installed` };
  const [name, install] = installAfter(names, change);
  if (value) return testValues({ ...condition, value }, install ? completeValues(install) : {}, component);
  if (!install) return { status: 'met', message: `there will be no release of ${component}` };
  if (condition.absent) return { status: 'unmet', message: `${name} would be installed` };
  const met = install.doubt ? undefined : isInRange(install.version, range, upgrades);
  if (met === undefined) return { status: 'not-checked', message: `the version of ${name} is not known` };
  if (met) return { status: 'met', message: `${name} will be at ${install.version}` };
  return { status: 'unmet', message: `${name} would be at ${install.version}, and must be ${range}` };
}
