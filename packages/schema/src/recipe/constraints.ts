import type { FieldPath } from '@aicr/kube';
import { PHASES } from '../define/constants.ts';
import type { ComponentRef, Constraint, Recipe } from './definition.ts';
import { isEnabled } from './recipe.ts';

/** The name of the constraint on the Kubernetes version. */
export const SERVER_VERSION = 'K8s.server.version';

const DEPLOYMENT_PHASES = ['readiness', 'deployment'] as const;
const ALL_PHASES = ['readiness', ...PHASES] as const;

/** The constraints that the deployment phase checks, each with its place in the recipe. */
export function constraintsOf({ constraints, validation }: Recipe): (Constraint & { path: FieldPath })[] {
  const at = (path: FieldPath, list: readonly Constraint[] = []) =>
    list.map((constraint, index) => ({ ...constraint, path: [...path, 'constraints', index] }));
  return [
    ...at([], constraints),
    ...DEPLOYMENT_PHASES.flatMap((phase) => at(['validation', phase], validation?.[phase]?.constraints)),
  ];
}

/** The Deployment that a `Deployment.NAME.version` constraint is about. */
export function constrainedDeployment({ name }: Pick<Constraint, 'name'>): string | undefined {
  return /^Deployment\.([a-z0-9][-a-z0-9.]*)\.version$/.exec(name)?.[1];
}

/** The component that a constraint is about, if any: the one named like its Deployment, or whose contract lists it. */
export function ownerOf(constraint: Pick<Constraint, 'name'>, recipe: Recipe): ComponentRef | undefined {
  const deployment = constrainedDeployment(constraint);
  const listsIt = ({ readiness }: ComponentRef) =>
    readiness?.workloads?.some(({ kind, name }) => kind === 'Deployment' && name === deployment);
  const claimants = [
    ...recipe.componentRefs.filter(({ name }) => name === deployment),
    ...recipe.componentRefs.filter(listsIt),
  ];
  // The Deployment of an enabled component exists, whichever other component could also have made it.
  return claimants.find(isEnabled) ?? claimants[0];
}

/** The recipe with each list of constraints, in every phase, passed through `edit`. */
export function editConstraints(recipe: Recipe, edit: (constraints: Constraint[]) => Constraint[]): Recipe {
  const edited = structuredClone(recipe);
  for (const holder of [edited, ...ALL_PHASES.map((phase) => edited.validation?.[phase])]) {
    if (holder?.constraints) holder.constraints = edit(holder.constraints);
  }
  return edited;
}

/** The recipe without the constraints on its disabled components, which could never be met. */
export function withoutDisabledConstraints(recipe: Recipe): Recipe {
  const applies = (constraint: Constraint) => {
    const owner = ownerOf(constraint, recipe);
    return !owner || isEnabled(owner);
  };
  return editConstraints(recipe, (constraints) => constraints.filter(applies));
}
