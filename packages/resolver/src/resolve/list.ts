import { CRITERIA, type Criteria, type Criterion } from '@aicr/schema';
import type { Catalog } from '../catalog/catalog.ts';
import { declaredProfile } from './profile.ts';
import { applies, knownValues, overlayCriteria, partsFor, rejectUnknownValues, setCriteria } from './select.ts';

export interface ListedRecipe {
  /** Each is `any` where no overlay makes a difference for it. */
  criteria: Criteria;
  profile?: { name: string; default: string; values: { name: string; description?: string }[] };
}

/** The combinations in which every criterion has an effect. Only the platform is left out where it could be set. */
function combinations(catalog: Catalog, filter: Criteria): Criteria[] {
  const wanted = Object.fromEntries(setCriteria(filter));
  const all = overlayCriteria(catalog);
  const usesAll = (overlays: readonly Criteria[], query: Criteria) =>
    setCriteria(query).every(([name, value]) => overlays.some((criteria) => criteria[name] === value));
  const othersThan = (name: Criterion) => CRITERIA.filter((other) => other !== name);
  const couldBeSet = (query: Criteria, name: Criterion) =>
    query[name] === 'any' && all.some((criteria) => criteria[name] && applies(criteria, query, othersThan(name)));

  // Each choice narrows the overlays that can apply, so a combination that does not exist is dropped early.
  let candidates = [{ query: {} as Criteria, overlays: all }];
  for (const name of CRITERIA) {
    const choices = wanted[name] ? [wanted[name]] : ['any', ...knownValues(catalog, name)];
    candidates = candidates.flatMap((earlier) =>
      choices.flatMap((value) => {
        const query = { ...earlier.query, [name]: value };
        const overlays = earlier.overlays.filter((criteria) => applies(criteria, query, [name]));
        return usesAll(overlays, query) ? [{ query, overlays }] : [];
      }),
    );
  }
  return candidates
    .map(({ query }) => query)
    .filter((query) => !othersThan('platform').some((name) => couldBeSet(query, name)));
}

/** Every recipe that the catalog can resolve, or those that have the criteria in `filter`. */
export function listRecipes(catalog: Catalog, filter: Criteria = {}): ListedRecipe[] {
  rejectUnknownValues(catalog, filter);
  return combinations(catalog, filter).map((criteria) => {
    const profile = declaredProfile(catalog, partsFor(catalog, criteria))?.profile;
    if (!profile) return { criteria };
    const values = Object.entries(profile.values).map(([name, { description }]) => ({ name, description }));
    return { criteria, profile: { name: profile.name, default: profile.default, values } };
  });
}
