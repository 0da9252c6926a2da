import { isNamespaceWide } from '@aicr/kube';
import {
  type ComponentRef,
  type Criteria,
  collectProblems,
  type Diagnostic,
  enabledComponents,
  type FieldError,
  groupBy,
  hasContract,
  isManifestOnly,
  lintContract,
  type Overlay,
  type Recipe,
} from '@aicr/schema';
import type { Catalog } from '../catalog/catalog.ts';
import { locateInParts, type Part } from '../catalog/parts.ts';
import { declaredProfile, profileConflicts, withProfile } from '../resolve/profile.ts';
import { resolveRecipe } from '../resolve/resolve.ts';
import { selectParts, setCriteria } from '../resolve/select.ts';
import { catalogOutline } from './outline.ts';

export const NO_COVERAGE =
  'has no readiness coverage; give it readiness, customChecks or crds (an empty list does not count)';

/** An overlay that only says that a combination exists: it sets nothing, and its base would match without it. */
function changesNothing(
  { spec: { criteria = {}, base, ...content } }: Overlay,
  overlays: Catalog['overlays'],
): boolean {
  if (Object.keys(content).length > 0) return false;
  if (!base) return true;
  const parent = overlays.get(base)?.document.spec;
  const inherited = setCriteria(parent?.criteria);
  return (
    inherited.length > 0 &&
    inherited.length < setCriteria(criteria).length &&
    inherited.every(([name, value]) => criteria[name] === value)
  );
}

/** One query for each distinct set of overlays that can match together and that change the recipe. */
export function distinctQueries({ overlays }: Catalog): Criteria[] {
  const queries = new Map<string, Criteria>();
  for (const { document } of overlays.values()) {
    if (changesNothing(document, overlays)) continue;
    const own = setCriteria(document.spec.criteria);
    for (const query of [{} as Criteria, ...queries.values()]) {
      if (own.some(([name, value]) => (query[name] ?? value) !== value)) continue;
      const joined = { ...query, ...Object.fromEntries(own) };
      queries.set(String(setCriteria(joined)), joined);
    }
  }
  return [...queries.values()];
}

function componentErrors(ref: ComponentRef, neighbours: readonly ComponentRef[], { registry }: Catalog): FieldError[] {
  const errors: FieldError[] = [];
  const entry = registry.get(ref.name);
  // An uncovered registry entry is reported once, at the entry.
  if (!hasContract(ref) && (!entry || hasContract(entry)))
    errors.push({ path: [], message: `${ref.name} ${NO_COVERAGE}` });
  const others = neighbours.filter((other) => other !== ref).map(({ name }) => name);
  if (ref.readiness && isNamespaceWide(ref.readiness) && others.length > 0) {
    const message = `${ref.name} checks all of namespace ${ref.readiness.namespace}, which it shares with ${others.join(', ')}; give a selector or workloads`;
    errors.push({ path: ['readiness'], message });
  }
  // The contract may have followed its component into another namespace.
  if (ref.readiness?.namespace !== entry?.readiness?.namespace)
    errors.push(...lintContract({ readiness: ref.readiness }));
  if (ref.nodeTunings?.length === 0) {
    errors.push({
      path: ['manifestFiles'],
      message: `${ref.name} has the skyhookReady check, but its manifests declare no Skyhook or NodeWright`,
    });
  }
  if (ref.type === 'Helm' && !isManifestOnly(ref) && !ref.version) {
    errors.push({ path: ['version'], message: `${ref.name} has no pinned version, here or in the registry` });
  }
  return errors;
}

/** The query's recipe for each value of its profile, with the parts that made it. */
function recipesOf(
  catalog: Catalog,
  outline: Catalog,
  query: Criteria,
  problems: Diagnostic[],
): { recipe: Recipe; parts: Part[] }[] {
  const selected = selectParts(catalog, query);
  const { profile } = declaredProfile(catalog, selected) ?? {};
  const choices = profile ? Object.keys(profile.values).map((value) => `${profile.name}=${value}`) : [undefined];
  // An overlay of the user's may suit only some values of a profile. That is a mistake only if it suits none.
  const conflicts = choices.map((choice) => profileConflicts(catalog, withProfile(catalog, selected, choice)));
  const fitting = choices.filter((_, index) => conflicts[index]?.length === 0);
  if (fitting.length === 0) problems.push(...(conflicts[0] ?? []));
  return fitting.flatMap((choice) => {
    const recipe = collectProblems(problems, () => resolveRecipe(outline, query, { profile: choice }));
    return recipe ? [{ recipe, parts: withProfile(catalog, selected, choice).parts }] : [];
  });
}

/** Resolves every recipe that the catalog can give, without most of its values, and applies the rules that need a whole recipe. */
export function lintRecipes(catalog: Catalog): { problems: Diagnostic[]; recipes: Recipe[] } {
  const recipes: Recipe[] = [];
  const problems: Diagnostic[] = [];
  const outline = catalogOutline(catalog, problems);
  const queries = distinctQueries(catalog).filter(
    (query) => setCriteria(query).length > 0 || hasComponents(catalog, query, problems),
  );
  for (const query of queries) {
    for (const { recipe, parts } of collectProblems(problems, () => recipesOf(catalog, outline, query, problems)) ??
      []) {
      recipes.push(recipe);
      const components = enabledComponents(recipe);
      const byNamespace = groupBy(components, ({ readiness }) => readiness?.namespace);
      for (const ref of components) {
        for (const error of componentErrors(ref, byNamespace.get(ref.readiness?.namespace) ?? [], catalog)) {
          problems.push(locateInParts(catalog, parts, ref.name, error));
        }
      }
    }
  }
  return { problems, recipes };
}

// The root overlay may hold only constraints, and leave the components to the overlays that build on it.
function hasComponents(catalog: Catalog, query: Criteria, problems: Diagnostic[]): boolean {
  const parts = collectProblems(problems, () => selectParts(catalog, query)) ?? [];
  return parts.some(({ document }) => document.spec.componentRefs?.length);
}
