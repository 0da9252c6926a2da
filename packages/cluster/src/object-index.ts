import type { KubeObject } from '@aicr/kube';
import { matchesLabels, parseLabelSelector } from '@aicr/kube';
import { groupBy } from '@aicr/schema';
import type { ListOptions } from './reader.ts';

/** The objects of one kind, by namespace and name. */
export class ObjectIndex {
  readonly #namespaces = new Map<string, Map<string, KubeObject>>();
  /** By namespace, label and value. Made when a list first needs it, and dropped when the namespace changes. */
  readonly #labelled = new Map<string, Map<string, Map<string | undefined, KubeObject[]>>>();

  constructor(objects: Iterable<KubeObject> = []) {
    for (const object of objects) this.set(object);
  }

  set(object: KubeObject): void {
    const { namespace = '', name } = object.metadata;
    const names = this.#namespaces.get(namespace) ?? new Map<string, KubeObject>();
    this.#namespaces.set(namespace, names.set(name, object));
    this.#labelled.delete(namespace);
  }

  delete({ metadata: { namespace = '', name } }: KubeObject): void {
    this.#namespaces.get(namespace)?.delete(name);
    this.#labelled.delete(namespace);
  }

  get size(): number {
    return [...this.#namespaces.values()].reduce((total, { size }) => total + size, 0);
  }

  get(name: string, namespace = ''): KubeObject | undefined {
    return this.#namespaces.get(namespace)?.get(name);
  }

  list({ namespace, labelSelector }: Pick<ListOptions, 'namespace' | 'labelSelector'> = {}): KubeObject[] {
    const selector = parseLabelSelector(labelSelector ?? '');
    const labels = Object.entries(selector.matchLabels ?? {});
    const candidates =
      namespace && labels.length > 0
        ? labels
            .map(([key, value]) => this.#withLabel(namespace, key, value))
            .reduce((a, b) => (b.length < a.length ? b : a))
        : this.#within(namespace);
    return candidates.filter((object) => matchesLabels(selector, object.metadata.labels));
  }

  #within(namespace: string | undefined): KubeObject[] {
    const scopes = namespace ? [this.#namespaces.get(namespace)] : [...this.#namespaces.values()];
    return scopes.flatMap((names) => [...(names?.values() ?? [])]);
  }

  /** Each failing workload asks for its own pods, and must not search those of all the others. */
  #withLabel(namespace: string, key: string, value: string): KubeObject[] {
    const byKey = this.#labelled.get(namespace) ?? new Map<string, Map<string | undefined, KubeObject[]>>();
    const byValue = byKey.get(key) ?? groupBy(this.#within(namespace), ({ metadata }) => metadata.labels?.[key]);
    this.#labelled.set(namespace, byKey.set(key, byValue));
    return byValue.get(value) ?? [];
  }
}
