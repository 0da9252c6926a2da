import { loadCatalog, resolveRecipe, unusedCriteria } from '@aicr/resolver';
import { enabledComponents, pinnedVersion, type Recipe } from '@aicr/schema';
import { catalogOptions, type FlagsOf } from '../commands/flags.ts';
import { RECIPE_FORMATS, type Recipe as RecipeCommand } from '../commands/recipe.ts';
import { EXIT, type ExitCode } from '../exit.ts';
import { notice } from '../print/notice.ts';
import { chooseFormat, serialise, writeResult } from '../print/output.ts';
import { paintFor } from '../print/style.ts';
import { joinLines, markdownTable, textTable } from '../print/table.ts';

function overview(recipe: Recipe, format: 'table' | 'markdown', output: string | undefined): string {
  const position = (name: string) => recipe.deploymentOrder?.indexOf(name) ?? 0;
  const header = ['COMPONENT', 'VERSION', 'NAMESPACE'];
  const rows = enabledComponents(recipe)
    .sort((a, b) => position(a.name) - position(b.name))
    .map((ref) => [ref.name, pinnedVersion(ref), ref.namespace ?? '']);
  return joinLines(format === 'table' ? textTable(header, rows, paintFor(output)) : markdownTable(header, rows));
}

export async function runRecipe(flags: FlagsOf<typeof RecipeCommand>, version: string): Promise<ExitCode> {
  const catalog = loadCatalog(catalogOptions(flags));
  const recipe = resolveRecipe(catalog, flags, { version });
  for (const [name, value] of unusedCriteria(catalog, flags)) {
    notice(`note: --${name} ${value} changed nothing, because no overlay has it together with the other criteria`);
  }
  const format = chooseFormat(RECIPE_FORMATS, flags);
  const text =
    format === 'yaml' || format === 'json' ? serialise(recipe, format) : overview(recipe, format, flags.output);
  await writeResult(text, flags.output);
  return EXIT.pass;
}
