import { parsePath, type Toleration } from '@aicr/kube';
import type { RegistryEntry, Values } from '@aicr/schema';
import { updateAt } from '@aicr/schema';
import { union } from './path.ts';
import { withErrorPrefix } from './set.ts';

const POOLS = ['system', 'accelerated'] as const;

/** How pods reach one kind of node. */
export interface NodePool {
  selector?: Record<string, string>;
  tolerations?: Toleration[];
}

export type Scheduling = Partial<Record<(typeof POOLS)[number], NodePool>>;

function keep(selector: unknown, labels: readonly string[] = []): Values {
  return Object.fromEntries(Object.entries(selector ?? {}).filter(([label]) => labels.includes(label)));
}

const GPU_TAINT = 'nvidia.com/gpu';

/** Charts tolerate the GPU taint by default, and Helm drops a default list once the values have one. */
function withGpuToleration(tolerations: readonly Toleration[]): readonly Toleration[] {
  if (tolerations.some(({ key }) => !key || key === GPU_TAINT)) return tolerations;
  return [...tolerations, { key: GPU_TAINT, operator: 'Exists', effect: 'NoSchedule' }];
}

/** A selector replaces the one in the values, since two could match no node. Tolerations are added to those there. */
export function withScheduling(values: Values, entry: RegistryEntry | undefined, scheduling: Scheduling): Values {
  let placed = values;
  function change(paths: readonly string[] | undefined, to: (present: unknown) => unknown): void {
    for (const path of paths ?? []) {
      placed = withErrorPrefix(`nodeScheduling of ${entry?.name}`, () => updateAt(placed, parsePath(path), to));
    }
  }
  for (const pool of POOLS) {
    const { selector, tolerations } = scheduling[pool] ?? {};
    const paths = entry?.nodeScheduling?.[pool];
    if (selector) change(paths?.nodeSelectorPaths, (present) => ({ ...keep(present, paths?.keptLabels), ...selector }));
    if (!tolerations) continue;
    const inPlaceOfDefault = pool === 'accelerated' ? withGpuToleration(tolerations) : tolerations;
    change(paths?.tolerationPaths, (present) => union(present, present === undefined ? inPlaceOfDefault : tolerations));
  }
  return placed;
}
