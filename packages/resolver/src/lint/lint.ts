import {
  baseValuesPath,
  collecting,
  compareText,
  type Flaw,
  formatProblem,
  hasContract,
  lintContract,
  locateFlaw,
  type Problem,
  type RegistryEntry,
} from '@aicr/schema';
import { type Catalog, type CatalogOptions, readCatalog } from '../catalog.ts';
import { allParts, missingFiles, type Part } from '../parts.ts';
import { lintRecipes, NO_COVERAGE } from './recipes.ts';

/** Further rules from packages that own other files of a catalog. They run only once the catalog itself has loaded. */
export type CatalogRule = (catalog: Catalog) => Problem[];

function entryFlaws(entry: RegistryEntry): Flaw[] {
  return hasContract(entry) ? lintContract(entry) : [{ path: [], message: `${entry.name} ${NO_COVERAGE}` }];
}

function lintPart(catalog: Catalog, part: Part): Problem[] {
  const problems = missingFiles(catalog, part);
  for (const [index, ref] of (part.document.spec.componentRefs ?? []).entries()) {
    for (const flaw of lintContract(ref)) {
      problems.push(
        locateFlaw(catalog.files.source(part.path), { ...flaw, path: ['spec', 'componentRefs', index, ...flaw.path] }),
      );
    }
    for (const path of [ref.valuesFile, baseValuesPath(ref.name)]) {
      if (path && catalog.files.has(path)) collecting(problems, () => catalog.files.values(path));
    }
  }
  return problems;
}

/** Every problem of a catalog, each once, in file and line order. */
export function lintCatalog(
  options: CatalogOptions,
  rules: readonly CatalogRule[] = [],
): { catalog: Catalog; problems: Problem[] } {
  const { catalog, problems: unloaded } = readCatalog(options);
  const all = [
    ...unloaded,
    ...[...catalog.registry.values()].flatMap((entry) =>
      entryFlaws(entry).map((flaw) => catalog.locateInRegistry(entry.name, flaw)),
    ),
    ...allParts(catalog).flatMap((part) => lintPart(catalog, part)),
  ];
  // With a file missing from the picture, these rules would only report its absence.
  if (unloaded.length === 0) {
    for (const rule of [lintRecipes, ...rules]) all.push(...(collecting(all, () => rule(catalog)) ?? []));
  }
  const problems = [...new Map(all.map((problem) => [formatProblem(problem), problem])).values()];
  return {
    catalog,
    problems: problems.sort((a, b) => compareText(a.file ?? '', b.file ?? '') || (a.line ?? 0) - (b.line ?? 0)),
  };
}
