import { textAt } from '@aicr/kube';
import { type FieldStep, formatValuePath, isMap } from '@aicr/schema';

/** `from` is unset for an added field, and `to` for a removed one. */
export interface FieldChange {
  path: FieldStep[];
  from?: unknown;
  to?: unknown;
}

/** As in `spec.containers[name=app].args[0]`, with a backslash before a dot in a key. */
export function formatSteps(path: readonly FieldStep[]): string {
  const format = (step: FieldStep) => {
    if (typeof step === 'string') return `.${formatValuePath([step])}`;
    return typeof step === 'number' ? `[${step}]` : `[name=${step.name}]`;
  };
  return path.map(format).join('').replace(/^\./, '');
}

/** The items of a list by name, if each has a name of its own. */
function itemsByName(items: readonly unknown[]): Map<string, unknown> | undefined {
  const named = new Map(items.map((item) => [textAt(item, 'name') ?? '', item]));
  return named.size === items.length && !named.has('') ? named : undefined;
}

function listChanges(from: readonly unknown[], to: readonly unknown[], path: FieldStep[]): FieldChange[] {
  const [before, after] = [itemsByName(from), itemsByName(to)];
  if (before && after) {
    // The order matters: init containers run in it, and a variable can use only those before it.
    const order = (own: typeof before, other: typeof before) => [...own.keys()].filter((name) => other.has(name));
    const [was, is] = [order(before, after), order(after, before)];
    const reordered = was.some((name, index) => name !== is[index]) ? [{ path, from: was, to: is }] : [];
    const names = [...new Set([...before.keys(), ...after.keys()])];
    return [
      ...reordered,
      ...names.flatMap((name) => fieldChanges(before.get(name), after.get(name), [...path, { name }])),
    ];
  }
  if (from.length !== to.length) return [{ path, from, to }];
  const changes = from.flatMap((item, index) => fieldChanges(item, to[index], [...path, index]));
  // An argument means nothing without those beside it.
  return changes.length > 0 && ![...from, ...to].every(isMap) ? [{ path, from, to }] : changes;
}

/** The fields in which two objects differ. To Kubernetes, a null is the same as no field. */
export function fieldChanges(from: unknown, to: unknown, path: FieldStep[] = []): FieldChange[] {
  if ((from ?? null) === (to ?? null)) return [];
  if (Array.isArray(from) && Array.isArray(to)) return listChanges(from, to, path);
  if (!isMap(from) || !isMap(to)) return [{ path, ...(from != null && { from }), ...(to != null && { to }) }];
  const [before, after] = [new Map(Object.entries(from)), new Map(Object.entries(to))];
  const keys = [...new Set([...before.keys(), ...after.keys()])];
  return keys.flatMap((key) => fieldChanges(before.get(key), after.get(key), [...path, key]));
}
