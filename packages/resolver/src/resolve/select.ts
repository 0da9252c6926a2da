import {
  CRITERIA,
  type Criteria,
  type Criterion,
  compareText,
  expectedOneOf,
  InputError,
  locateError,
  type Overlay,
} from '@aicr/schema';
import type { Catalog, Placed } from '../catalog/catalog.ts';
import type { Part } from '../catalog/parts.ts';

const ROOT_OVERLAY = 'base';

/** The criteria that narrow a query or an overlay: those that are set, and not to `any`. */
export function setCriteria(criteria: Criteria = {}): [Criterion, string][] {
  return CRITERIA.flatMap((name) => {
    const value = criteria[name];
    return value && value !== 'any' ? [[name, value]] : [];
  });
}

export function knownValues(catalog: Catalog, criterion: Criterion): string[] {
  const values = [...catalog.overlays.values()].map(({ document }) => document.spec.criteria?.[criterion] || 'any');
  return [...new Set(values)].filter((value) => value !== 'any').sort();
}

export function rejectUnknownValues(catalog: Catalog, query: Criteria): void {
  const problems = setCriteria(query).flatMap(([field, value]) => {
    const known = knownValues(catalog, field);
    return known.includes(value)
      ? []
      : [{ field, message: `no overlay knows "${value}"; ${expectedOneOf(value, [...known, 'any'])}` }];
  });
  if (problems.length > 0) throw new InputError(problems);
}

/** Whether an overlay with these criteria applies to a query, going by the criteria in `names`. */
export function applies(criteria: Criteria = {}, query: Criteria, names: readonly Criterion[] = CRITERIA): boolean {
  return names.every((name) => !criteria[name] || criteria[name] === 'any' || criteria[name] === query[name]);
}

const matches = ({ overlays }: Catalog, query: Criteria) =>
  [...overlays.values()].filter(({ document }) => applies(document.spec.criteria, query));

const size = ({ document }: Placed<Overlay>) => setCriteria(document.spec.criteria).length;
const generalFirst = (a: Placed<Overlay>, b: Placed<Overlay>) =>
  size(a) - size(b) || compareText(a.document.metadata.name, b.document.metadata.name);

/** The overlays and mixins that make up a query's recipe, in the order in which they apply. */
export function selectParts(catalog: Catalog, query: Criteria): Part[] {
  rejectUnknownValues(catalog, query);
  rejectImpossible(catalog, query);
  return partsFor(catalog, query);
}

/** As `selectParts`, for any criteria at all. */
export function partsFor(catalog: Catalog, query: Criteria): Part[] {
  const parts = new Set<Part>();

  function add(overlay: Placed<Overlay>, descendants: readonly string[]): void {
    if (parts.has(overlay)) return;
    const { metadata, spec } = overlay.document;
    const refuse = (path: (string | number)[], message: string) =>
      new InputError([locateError(catalog.files.source(overlay.path), { path: ['spec', ...path], message })]);
    const chain = [...descendants, metadata.name];
    const parent = spec.base || (metadata.name === ROOT_OVERLAY ? undefined : ROOT_OVERLAY);
    if (parent && chain.includes(parent))
      throw refuse(['base'], `the bases form a cycle: ${[...chain, parent].join(' -> ')}`);
    const base = parent && catalog.overlays.get(parent);
    if (base) add(base, chain);
    else if (parent && parent !== ROOT_OVERLAY) throw refuse(['base'], `there is no overlay named "${parent}"`);

    for (const [index, name] of (spec.mixins ?? []).entries()) {
      const mixin = catalog.mixins.get(name);
      if (!mixin) throw refuse(['mixins', index], `there is no mixin named "${name}"`);
      parts.add(mixin);
    }
    parts.add(overlay);
  }

  for (const overlay of matches(catalog, query).sort(generalFirst)) add(overlay, []);
  return [...parts];
}

/** Criteria of the query that none of its overlays sets, so that they had no effect on the recipe. */
export function unusedCriteria(catalog: Catalog, query: Criteria): [Criterion, string][] {
  const overlays = matches(catalog, query);
  return setCriteria(query).filter(
    ([name, value]) => !overlays.some(({ document }) => document.spec.criteria?.[name] === value),
  );
}

export const overlayCriteria = ({ overlays }: Catalog): Criteria[] =>
  [...overlays.values()].map(({ document }) => Object.fromEntries(setCriteria(document.spec.criteria)));

/** Whether every criterion has an effect, or would have one if the query set more of them. */
function isPossible(catalog: Catalog, query: Criteria): boolean {
  const [name, value] = unusedCriteria(catalog, query)[0] ?? [];
  if (!name) return true;
  const given = setCriteria(query);
  return overlayCriteria(catalog).some(
    (criteria) =>
      criteria[name] === value &&
      given.every(([other, wanted]) => (criteria[other] ?? wanted) === wanted) &&
      isPossible(catalog, { ...query, ...criteria }),
  );
}

/** A service whose overlays name no accelerator and no OS has not said which ones it has, so it may have any. */
function takesAnyHardware(catalog: Catalog, { service }: Criteria): boolean {
  const own = overlayCriteria(catalog).filter((criteria) => service && criteria.service === service);
  return own.length > 0 && own.every(({ accelerator, os }) => !accelerator && !os);
}

function rejectImpossible(catalog: Catalog, query: Criteria): void {
  const [field, value] = unusedCriteria(catalog, query)[0] ?? [];
  if (!field || takesAnyHardware(catalog, query)) return;
  const given = setCriteria(query);
  const possible = (name: Criterion) =>
    knownValues(catalog, name).filter((each) => isPossible(catalog, { ...query, [name]: each }));
  const refuse = (name: Criterion, problem: string) =>
    new InputError([{ field: name, message: `${problem}. \`aicr recipe --list\` prints the combinations that exist` }]);

  if (!isPossible(catalog, query)) {
    const others = given.filter(([name]) => name !== field).map((pair) => pair.join(' '));
    const choices = possible(field);
    const instead = choices.length > 0 ? `; ${expectedOneOf('', choices)}` : '';
    throw refuse(field, `there is no recipe for ${value} with ${others.join(', ')}${instead}`);
  }
  // Without its OS the recipe would lack what this accelerator needs.
  const withOs = overlayCriteria(catalog).filter(
    (each) => each.service === query.service && each.accelerator === value,
  );
  if (
    field === 'accelerator' &&
    withOs.length > 0 &&
    withOs.every(({ os }) => os) &&
    !given.some(([name]) => name === 'os')
  )
    throw refuse('os', `${value} on ${query.service} needs an OS; ${expectedOneOf('', possible('os'))}`);
}
