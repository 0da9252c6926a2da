import { declaredReader, type Read } from '@aicr/cluster';
import {
  type Constraint,
  constraintsOf,
  groupBy,
  ownerOf,
  parseExpression,
  type Recipe,
  satisfies,
  summarise,
  withoutDisabledConstraints,
} from '@aicr/schema';
import type { CheckContext } from '../checks/check.ts';
import type { Finding } from '../report.ts';
import type { ReadinessSettings } from '../settings.ts';
import { type CheckVerdict, errored, failed, judged, passed, skipped } from '../verdict.ts';
import { factNamed, type Observation } from './facts.ts';

function describe(observations: readonly Observation[]): string {
  const groups = [...groupBy(observations, ({ value }) => value)].map(([value, places]) => {
    const nodes = places.flatMap(({ node }) => node ?? []);
    return `${value || 'nothing'}${nodes.length > 0 ? ` on ${summarise(nodes, 3)}` : ''}`;
  });
  return groups.join('; ');
}

function judgeConstraint(wanted: string, observations: readonly Observation[]): CheckVerdict {
  const expression = parseExpression(wanted) ?? [];
  const exposed = observations.filter(({ value }) => value !== undefined);
  const byResult = groupBy(exposed, ({ value }) => (value ? satisfies(expression, value) : undefined));
  const [unmet, unclear] = [byResult.get(false), byResult.get(undefined)];
  if (unmet) {
    const nodes = unmet.flatMap(({ node }) => node ?? []);
    // Tolerating these nodes must not pass those that could not be compared.
    const isWhole = nodes.length > 0 && !unclear;
    return { ...failed('unsatisfied', `needs ${wanted}, found ${describe(unmet)}`), ...(isWhole && { nodes }) };
  }
  if (unclear) return errored('not-comparable', `cannot compare ${describe(unclear)} with ${wanted}`);
  if (exposed.length < observations.length)
    return skipped('not-exposed', `needs ${wanted}, but a GPU node does not report it`);
  return passed('satisfied', `needs ${wanted}, found ${describe(exposed)}`);
}

function isChosen(constraint: Constraint, recipe: Recipe, { components = [] }: ReadinessSettings): boolean {
  return components.length === 0 || components.includes(ownerOf(constraint, recipe)?.name ?? '');
}

export function constraintReads(recipe: Recipe, settings: ReadinessSettings): Read[] {
  return constraintsOf(withoutDisabledConstraints(recipe))
    .filter((constraint) => isChosen(constraint, recipe, settings))
    .flatMap(({ name }) => factNamed(name, recipe)?.reads ?? []);
}

export function checkConstraint({ reader, recipe, settings }: CheckContext, constraint: Constraint): Promise<Finding> {
  const { name, value } = constraint;
  return judged('constraint', { kind: 'Constraint', name }, async () => {
    if (!isChosen(constraint, recipe, settings)) return skipped('not-chosen', 'is not about a chosen component');
    const fact = factNamed(name, recipe);
    if (!fact) return skipped('not-exposed', `needs ${value}, but the Kubernetes API does not expose ${name}`);
    const observed = await fact.read(declaredReader(reader, fact.reads));
    return Array.isArray(observed) ? judgeConstraint(value, observed) : observed;
  });
}
