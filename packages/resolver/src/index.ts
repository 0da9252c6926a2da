export { type Catalog, type CatalogOptions, loadCatalog } from './catalog.ts';
export { contractsOf } from './contracts.ts';
export { hydrateRecipe } from './hydrate.ts';
export { type CatalogRule, lintCatalog } from './lint/lint.ts';
export { distinctQueries } from './lint/recipes.ts';
export { allParts } from './parts.ts';
export { catalogPins } from './pins.ts';
export { resolveRecipe } from './resolve.ts';
export { unusedCriteria } from './select.ts';
