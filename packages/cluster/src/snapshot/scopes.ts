import type { KubeObject } from '@aicr/kube';
import { matchesLabels, parseLabelSelector, requirementsOf, valueAt } from '@aicr/kube';
import { type CapturedScope, groupBy } from '@aicr/schema';
import type { ListOptions, Resource } from '../reader.ts';

/** A part of one kind's objects: what a read asks for, or what a file holds. */
export type Scope = CapturedScope;

/** Marks an object of which only the metadata was read. */
export const PARTIAL_KIND = 'PartialObjectMetadata';

export function scopeOf(resource: Resource, read: ListOptions & { name?: string }): Scope {
  const { namespace, name, labelSelector, fieldSelector, metadataOnly } = read;
  return {
    ...(resource.namespaced && namespace && { namespace }),
    ...(name && { name }),
    ...(labelSelector && { labelSelector }),
    ...(fieldSelector && { fieldSelector }),
    ...(metadataOnly && { metadataOnly }),
  };
}

export function memberId({ metadata }: KubeObject): string {
  return `${metadata.namespace ?? ''}/${metadata.name}`;
}

const pairsOf = (labels?: Record<string, string>) => Object.entries(labels ?? {}).map((pair) => pair.join('='));

/** The labels that each object of a scope has. */
export const commonLabels = ({ labelSelector = '' }: Scope) => parseLabelSelector(labelSelector).matchLabels;

/** An object's metadata, or what the objects of a scope have in common. */
type Place = Pick<Scope, 'namespace' | 'name'> & { labels?: Record<string, string> | undefined };

/** A look-up of the scopes that may hold an object, or a narrower scope. */
export function scopesAround(scopes: readonly Scope[]): (inner: Place) => Scope[] {
  // Each failing workload adds a scope for its pods, so a scope is filed under the rarest of its labels.
  const uses = groupBy(
    scopes.flatMap((scope) => pairsOf(commonLabels(scope))),
    String,
  );
  const byUse = (a: string, b: string) => (uses.get(a)?.length ?? 0) - (uses.get(b)?.length ?? 0);
  const filed = groupBy(scopes, (scope) => {
    const [rarest = ''] = pairsOf(commonLabels(scope)).sort(byUse);
    return `${scope.namespace ?? ''}/${scope.name ?? ''} ${rarest}`;
  });
  return ({ namespace = '', name = '', labels }) => {
    const places = [...new Set([`${namespace}/${name}`, `${namespace}/`, '/'])];
    const pairs = ['', ...(uses.size > 0 ? pairsOf(labels) : [])];
    return places.flatMap((place) => pairs.flatMap((pair) => filed.get(`${place} ${pair}`) ?? []));
  };
}

/** Whether the selectors of a scope around an object choose it. */
export function holdsObject({ labelSelector, members }: Scope, object: KubeObject): boolean {
  if (members && !members.includes(memberId(object))) return false;
  return !labelSelector || matchesLabels(parseLabelSelector(labelSelector), object.metadata.labels);
}

const terms = (selector = '') => requirementsOf(parseLabelSelector(selector)).map((term) => JSON.stringify(term));

/** Whether every object that `asked` could select lies within `held`, in as much detail as is needed. */
export function covers(held: Scope, asked: Scope): boolean {
  if (held.namespace && held.namespace !== asked.namespace) return false;
  if (held.name && held.name !== asked.name) return false;
  if (held.fieldSelector && held.fieldSelector !== asked.fieldSelector) return false;
  const needsFields = !asked.metadataOnly || (asked.fieldSelector && !held.fieldSelector);
  if (held.metadataOnly && needsFields) return false;
  if (!held.labelSelector) return true;
  const askedTerms = terms(asked.labelSelector);
  return terms(held.labelSelector).every((term) => askedTerms.includes(term));
}

/** A test for a `--field-selector`, which the API server would apply. */
export function fieldMatcher(selector: string): (object: KubeObject) => boolean {
  const tests = selector.split(/(?<!\\),/).map((term) => {
    const [, path, operator, escaped = ''] = /^([^!=]+)(!=|==?)(.*)$/s.exec(term) ?? [];
    if (!path) throw new SyntaxError(`field selector "${selector}": "${term}" is not field=value or field!=value`);
    const wanted = escaped.replace(/\\(.)/g, '$1');
    const steps = path.split('.');
    return (object: KubeObject) => {
      const value = valueAt(object, ...steps);
      // The API omits a field that has its type's zero value.
      const isEqual = value === undefined ? ['', 'false', '0'].includes(wanted) : String(value) === wanted;
      return isEqual === (operator !== '!=');
    };
  });
  return (object) => tests.every((test) => test(object));
}

export const selectedFields = (selector: string) =>
  selector.split(/(?<!\\),/).map((term) => term.replace(/!?=.*/s, ''));
