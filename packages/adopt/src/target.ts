import { ClusterError, type Reader } from '@aicr/cluster';
import type { Install } from '@aicr/inventory';
import type { Catalog, NotedRecipe } from '@aicr/resolver';
import { optionName } from '@aicr/schema';
import { inferCriteria } from './criteria.ts';
import { readNodes } from './read.ts';
import { recipeOfInstalls } from './recipe.ts';

type Installs = ReadonlyMap<string, Install>;

/** The recipe of `target`, which is what a cluster has `installed`, at other versions. A snapshot has no values to give it. */
export async function targetRecipe(
  { installed, target }: { installed: Installs; target: Installs },
  catalog: Catalog,
  { reader, withValues }: { reader: Reader; withValues: boolean },
): Promise<NotedRecipe> {
  const installs = new Map(
    [...target].map(([name, install]): [string, Install] => {
      // The objects of another chart say nothing about this one's.
      const isSameChart = installed.get(name)?.chart === install.chart;
      return [name, isSameChart ? install : { ...install, releases: undefined }];
    }),
  );
  const nodes = await readNodes(reader);
  if (typeof nodes === 'string') {
    const message = `the nodes decide the target's order and manifests, and could not be read: ${nodes}. To do without them, give ${optionName('to')}`;
    throw new ClusterError('not-captured', message);
  }
  const { criteria } = inferCriteria(nodes, catalog, {});
  const { recipe, notes } = recipeOfInstalls(installs, { criteria, hasNeighbours: () => true }, catalog, {
    withValues,
  });
  const remarks = notes.map((note) => `In the target: ${note.replace(/\.$/, '')}.`);
  if (!withValues && recipe.componentRefs.some(({ valuesOmitted }) => valuesOmitted))
    remarks.push(
      `A snapshot has no values, so the recipes cannot be bundled yet. Plan from the cluster, or give ${optionName('to')}.`,
    );
  return { recipe, notes: remarks };
}
