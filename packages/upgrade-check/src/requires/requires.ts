import type { Reader } from '@aicr/cluster';
import { type Condition, describeCondition, describeRequirement, type Requirement, type Values } from '@aicr/schema';
import type { RequirementResult } from '../report.ts';
import { type StackChange, testComponent, testValues } from './components.ts';
import { type Finding, NO_CLUSTER } from './finding.ts';
import { testObjects } from './objects.ts';

/** What requirements are tested against. A test of something that is unset here is `not-checked`. */
export interface Evidence {
  reader?: Reader;
  /** The target's values for the record's own component. */
  values?: Values;
  change?: StackChange;
}

const readsCluster = ({ kind, crd }: Condition) => Boolean(kind ?? crd);

async function testCondition(condition: Condition, { reader, values, change }: Evidence): Promise<Finding> {
  const { component, value } = condition;
  if (component)
    return change
      ? testComponent({ ...condition, component }, change)
      : { status: 'not-checked', message: 'no target' };
  if (value) return testValues({ ...condition, value }, values);
  return reader ? testObjects(condition, reader) : NO_CLUSTER;
}

/** It holds if its own test or one of `unless` does, and is unmet only if all of them are known to fail. */
async function findingOf(requirement: Requirement, evidence: Evidence): Promise<Finding> {
  // The cluster is read only for what the values and versions leave open.
  const conditions = [requirement, ...(requirement.unless ?? [])].sort(
    (a, b) => Number(readsCluster(a)) - Number(readsCluster(b)),
  );
  const findings = new Map<Condition, Finding>();
  for (const condition of conditions) {
    const finding = await testCondition(condition, evidence);
    if (finding.status !== 'met') findings.set(condition, finding);
    else if (condition === requirement) return finding;
    else return { status: 'met', message: `not needed, since ${describeCondition(condition)}` };
  }
  const own = findings.get(requirement) as Finding;
  const all = [own, ...findings.values()];
  const open = all.find(({ status }) => status === 'error') ?? all.find(({ status }) => status === 'not-checked');
  if (!open || own.status !== 'unmet') return open ?? own;
  return { ...open, message: `${own.message}, and whether that matters is not known: ${open.message}` };
}

/** Tests one of a record's `requires`. */
export async function testRequirement(requirement: Requirement, evidence: Evidence): Promise<RequirementResult> {
  return { requirement, description: describeRequirement(requirement), ...(await findingOf(requirement, evidence)) };
}
