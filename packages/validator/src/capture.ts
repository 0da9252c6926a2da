import type { Reader } from '@aicr/cluster';
import { enabledComponents, type Recipe, WORKLOAD_KINDS } from '@aicr/schema';
import { namespacesOf } from './checks/objects.ts';
import { listWorkloads } from './checks/workloads.ts';
import type { Report } from './report.ts';
import { validate } from './validate.ts';

/**
 * Makes, for a recording reader, every read that validating the recipe needs. It also lists each namespace's workloads
 * whole, so that the snapshot still answers after a contract is edited.
 */
export async function readForSnapshot(recipe: Recipe, reader: Reader): Promise<Report> {
  const report = validate(recipe, reader, { podChecks: recipe.validation?.deployment?.checks });
  const namespaces = new Set(enabledComponents(recipe).flatMap(namespacesOf));
  await Promise.allSettled([
    report,
    ...[...namespaces].flatMap((namespace) => WORKLOAD_KINDS.map((kind) => listWorkloads(reader, kind, namespace))),
  ]);
  return report;
}
