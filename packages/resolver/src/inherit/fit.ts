import { isDeepStrictEqual } from 'node:util';
import { parsePath, valueAt } from '@aicr/kube';
import {
  type Criteria,
  collectProblems,
  effectiveValues,
  enabledComponents,
  optionName,
  type Recipe,
  type Values,
} from '@aicr/schema';
import type { Catalog } from '../catalog/catalog.ts';
import { declaredProfile } from '../resolve/profile.ts';
import { resolveRecipe } from '../resolve/resolve.ts';
import { knownValues, partsFor } from '../resolve/select.ts';

const OS_CONSTRAINT = 'OS.release.ID';

/** The OS that an earlier recipe required without naming it, where today's overlays need it named. */
export function withRequiredOs(catalog: Catalog, criteria: Criteria, earlier: Recipe, notes: string[]): Criteria {
  const os = earlier.constraints?.find(({ name }) => name === OS_CONSTRAINT)?.value;
  if ((criteria.os ?? 'any') !== 'any' || !os || !knownValues(catalog, 'os').includes(os)) return criteria;
  const constraints = partsFor(catalog, criteria).flatMap(({ document }) => document.spec.constraints ?? []);
  if (constraints.some(({ name }) => name === OS_CONSTRAINT)) return criteria;
  notes.push(`the earlier recipe required the OS ${os}, so this one has ${optionName('os', os)}`);
  return { ...criteria, os };
}

/** By component. One whose values are not known is left out. */
function valuesOf(recipe: Recipe, { files }: Catalog): Map<string, Values> {
  return new Map(
    enabledComponents(recipe).flatMap((ref) => {
      const values = ref.valuesOmitted ? undefined : collectProblems([], () => effectiveValues(ref, files));
      return values ? [[ref.name, values] as const] : [];
    }),
  );
}

/**
 * The profile value that is closest to an earlier recipe with no profile, unless that is the default. The default suits a
 * new cluster, and on a running one it could remove the GPU driver.
 */
export function closestChoice(
  catalog: Catalog,
  criteria: Criteria,
  earlier: Recipe,
  notes: string[],
): string | undefined {
  const { profile } = declaredProfile(catalog, partsFor(catalog, criteria)) ?? {};
  if (!profile || earlier.metadata?.selectedProfile) return undefined;
  const before = valuesOf(earlier, catalog);
  const candidates = [...new Set([profile.default, ...Object.keys(profile.values)])].flatMap((value) => {
    const choice = `${profile.name}=${value}`;
    const recipe = collectProblems([], () => resolveRecipe(catalog, criteria, { profile: choice }));
    return recipe ? [{ choice, recipe, values: valuesOf(recipe, catalog) }] : [];
  });
  // Each asks whether some values have a setting that one of the candidates makes.
  const tests = candidates.flatMap(({ recipe, values: own }) =>
    [...before.keys()].flatMap((component) => {
      const paths = (valueAt(recipe.metadata?.selectedProfile?.ownedPaths, component) ?? []) as string[];
      return paths.map((path) => {
        const read = (values: Map<string, Values>) => valueAt(values.get(component), ...parsePath(path));
        return (values: Map<string, Values>) => isDeepStrictEqual(read(values), read(own));
      });
    }),
  );
  const distance = ({ values }: (typeof candidates)[number]) =>
    tests.filter((has) => has(values) !== has(before)).length;
  const choice = candidates.toSorted((a, b) => distance(a) - distance(b))[0]?.choice;
  if (!choice || choice === `${profile.name}=${profile.default}`) return undefined;
  notes.push(`the earlier recipe has no profile, and its values are closest to ${choice}, so this one has that`);
  return choice;
}
