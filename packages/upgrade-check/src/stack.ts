import {
  type CatalogView,
  type ComponentRef,
  defaultNamespace,
  enabledComponents,
  isManifestOnly,
  type Origin,
  omitsSource,
  pinnedVersion,
  type Recipe,
  type RegistryEntry,
  withoutCredentials,
} from '@aicr/schema';
import type { Reason } from './verdict.ts';

/** One component on one side of a comparison. A field that is unset is not known, and is not compared. */
export interface Install {
  /** As written. Empty if there is none. */
  version: string;
  namespace?: string;
  /** The chart's name, or what stands in its place. */
  chart?: string;
  source?: string;
  /** Where Helm stores the release, as `<namespace>/<name>`. */
  release?: string;
  origin?: Origin;
  /** Why the version cannot be relied on. With `unread`, the cause is a failed read and not the cluster's state. */
  doubt?: { reason: Reason; explanation: string; unread?: boolean };
  notes?: string[];
}

/** Components by name. */
export type Stack = ReadonlyMap<string, Install>;

/** The `chart` of a component that has only manifests. */
export const MANIFESTS = '(manifests)';

/** Go AICR puts a repository alias in front of some charts, as in jetstack/cert-manager. */
export const chartName = (chart: string) => chart.slice(chart.lastIndexOf('/') + 1);

function payloadOf(ref: ComponentRef, entry: RegistryEntry | undefined): Pick<Install, 'version' | 'chart'> {
  const version = pinnedVersion(ref);
  if (ref.type === 'Kustomize') return { version, chart: `(kustomization ${ref.path || '.'})` };
  if (!isManifestOnly(ref)) return { version, chart: chartName(ref.chart || ref.name) };
  // Reading it as manifests at 0.0.0 would hide an unpinned chart.
  if (omitsSource(ref, entry) || (!ref.manifestVersion && (ref.version || ref.tag))) {
    return { version: ref.version || ref.tag || '', ...(ref.chart && { chart: chartName(ref.chart) }) };
  }
  return { version, chart: MANIFESTS };
}

/** What a recipe installs. Disabled components are left out. */
export function recipeStack(recipe: Recipe, { registry }: Pick<CatalogView, 'registry'>): Stack {
  return new Map(
    enabledComponents(recipe).map((ref) => {
      const entry = registry.get(ref.name);
      const namespace = ref.namespace ?? (entry && defaultNamespace(entry));
      return [
        ref.name,
        { ...payloadOf(ref, entry), namespace, source: ref.source ? withoutCredentials(ref.source) : undefined },
      ];
    }),
  );
}
