import { chmodSync, existsSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { formatChecksums, writeBundle } from '@aicr/bundler';
import { toHtml, toMarkdown } from '@aicr/report';
import type { Catalog } from '@aicr/resolver';
import { CHECKSUMS_FILE, InputError, isFolder, onInput } from '@aicr/schema';
import { type CheckOptions, planUpgrade, recipeFiles } from '@aicr/upgrade-check';
import { type FlagsOf, PAGE_FORMATS } from '../commands/flags.ts';
import type { UpgradePlan } from '../commands/upgrade-plan.ts';
import { EXIT, type ExitCode } from '../exit.ts';
import { notice } from '../print/notice.ts';
import { openOutput, STOP_SIGNALS } from '../print/output.ts';
import { planRunbook } from '../print/upgrade/plan-runbook.ts';
import { planSummary } from '../print/upgrade/plan-summary.ts';
import { forEachComparison } from './sides.ts';

type Flags = FlagsOf<typeof UpgradePlan>;

const RUNBOOK = 'PLAN.md';

function checkFolder(output: string): void {
  if (output === '-' || /\.(html?|md|json|ya?ml)$/i.test(output))
    throw new InputError('--output must name a folder; for one file, use --format and redirect stdout');
  if (!isFolder(output)) return;
  const inside = realpathSync(output) + sep;
  onInput((path) => {
    if (existsSync(path) && /^\d+[\\/]recipe\.yaml$/.test(realpathSync(path).replace(inside, '')))
      throw new InputError([
        { file: path, message: 'is an input of this command, so --output must name another folder' },
      ]);
  });
}

/** With no --to, a cluster's target is its own components at the catalog's versions, and has no recipe yet. */
async function withTargetRecipe(sides: CheckOptions, flags: Flags): Promise<CheckOptions> {
  const { from, to, reader } = sides;
  if (to.recipe || !reader) return sides;
  const { targetRecipe } = await import('./lazy/adopt.ts');
  const stacks = { installed: from.stack, target: to.stack };
  const options = { reader, withValues: flags.from === 'cluster' };
  const { recipe, notes } = await targetRecipe(stacks, sides.catalog as Catalog, options);
  return { ...sides, to: { ...to, recipe, notes: [...(to.notes ?? []), ...notes] } };
}

async function sidesOf(flags: Flags): Promise<CheckOptions> {
  const oneCluster = {
    ...flags,
    context: flags.context ? [flags.context] : undefined,
    concurrency: 1,
    fleet: undefined,
    render: false,
  };
  const [sides] = await forEachComparison(
    oneCluster,
    { details: flags.to === undefined },
    ({ sides }) => withTargetRecipe(sides, flags),
    () => undefined,
  );
  return sides as CheckOptions;
}

function writeFolder({ output, force }: Flags, files: Map<string, string>, ownerOnly: boolean): void {
  // With a listener, a signal waits until the folder has been replaced.
  for (const signal of STOP_SIGNALS) process.once(signal, () => {});
  if (ownerOnly && isFolder(output)) chmodSync(output, 0o700);
  writeBundle(output, files.set(CHECKSUMS_FILE, formatChecksums(files)), { force, ownerOnly, marker: RUNBOOK });
}

export async function runUpgradePlan(flags: Flags): Promise<ExitCode> {
  const stdout = openOutput({ format: flags.format }, PAGE_FORMATS);
  checkFolder(flags.output);
  const { catalog, from, to, deployer } = await sidesOf(flags);
  for (const error of from.errors ?? []) notice(`error: ${error}`);
  if (from.errors?.length) return EXIT.couldNotCheck;

  const { kubernetes, kubeconfig } = flags;
  const source = {
    ...from,
    kubernetes: flags['from-kubernetes'] ?? from.kubernetes,
    context: flags.context || from.context,
  };
  const result = await planUpgrade({ catalog, from: source, to, deployer, kubernetes, kubeconfig });
  const { plan } = result;
  const settings = (to.artifact?.bundle ?? from.artifact?.bundle)?.info?.build.settings;
  const runbook = planRunbook(plan, { folder: flags.output, data: flags.data, kubeconfig, settings });
  if (plan.status === 'planned') {
    const files = recipeFiles(result).set(RUNBOOK, toMarkdown(runbook, { level: 1 }));
    if (stdout.format === 'html') files.set('PLAN.html', toHtml(runbook));
    const sensitive = plan.stages.some((stage) => stage.sensitive);
    writeFolder(flags, files, sensitive);
    if (sensitive)
      notice("note: the recipes have the releases' values, which may hold secrets, so only you can read the folder");
  }
  await stdout.write({ data: plan, document: () => (stdout.format === 'table' ? planSummary(plan) : runbook) });
  if (plan.stages.length > 0) notice(`To start, see ${join(flags.output, RUNBOOK)}`);
  return plan.status === 'planned' ? EXIT.pass : EXIT.failed;
}
