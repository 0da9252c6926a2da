import type { Recipe } from '@aicr/schema';
import { causeAccess } from './causes/explain.ts';
import type { Access } from './checks/check.ts';
import { checksOf } from './checks/index.ts';
import { isWorkloadKind } from './checks/workloads.ts';
import { deploymentConstraints } from './constraints/check.ts';
import { factNamed } from './constraints/facts.ts';
import { chosenComponents, isChosenConstraint, type ValidateOptions } from './scope.ts';

/** Every read that validating the recipe can need, causes included. Entries may overlap. */
export function requiredAccess(recipe: Recipe, options: ValidateOptions = {}): Access[] {
  const forChecks = chosenComponents(recipe, options).flatMap((ref) =>
    checksOf(ref).flatMap((check) => check.access(ref, recipe)),
  );
  const workloadNamespaces = new Set(
    forChecks.flatMap(({ resource, namespace }) => (namespace && isWorkloadKind(resource.kind) ? namespace : [])),
  );
  return [
    ...forChecks,
    ...deploymentConstraints(recipe)
      .filter((constraint) => isChosenConstraint(constraint, recipe, options))
      .flatMap(({ name }) => factNamed(name, recipe)?.access ?? []),
    ...[...workloadNamespaces].flatMap(causeAccess),
  ];
}
