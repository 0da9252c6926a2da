import { InputError, locate, type Recipe, readArtifact } from '@aicr/schema';
import {
  chosenComponents,
  fleetStatus,
  type Report,
  recipeFlaws,
  unconnectedReport,
  type ValidateOptions,
  validate,
  waitUntilReady,
} from '@aicr/validator';
import { catalogOptions, type FlagsOf } from '../commands/flags.ts';
import { VALIDATE_FORMATS, type Validate } from '../commands/validate.ts';
import { type ExitCode, verdictExitCode } from '../exit.ts';
import { chooseFormat, writeResult } from '../print/output.ts';
import { formatReadiness } from '../print/readiness/index.ts';
import { waitProgress } from '../print/readiness/progress.ts';
import { paintFor } from '../print/style.ts';
import { DEFAULT_TIMEOUT_MS, forEachCluster, readSnapshot } from './clusters.ts';

type Flags = FlagsOf<typeof Validate>;

const DEFAULT_WAIT_MS = 600_000;

async function readRecipe(flags: Flags, options: ValidateOptions): Promise<Recipe> {
  const { recipe, source } = readArtifact(flags.recipe);
  const flaws = recipeFlaws(recipe, options);
  if (flaws.length > 0) throw new InputError(locate(source, flaws));
  chosenComponents(recipe, options);
  if (!flags.hydrate) return recipe;
  const { hydrateRecipe, loadCatalog } = await import('@aicr/resolver');
  return hydrateRecipe(recipe, loadCatalog(catalogOptions(flags)));
}

async function waitForClusters(recipe: Recipe, flags: Flags, options: ValidateOptions): Promise<Report[]> {
  const { timeout: timeoutMs = DEFAULT_WAIT_MS, 'stable-for': stableForMs = 0 } = flags;
  if (stableForMs >= timeoutMs)
    throw new InputError('--stable-for must be shorter than --timeout, which defaults to 10m');
  const progress = waitProgress(stableForMs);
  try {
    const waitOptions = { ...options, timeoutMs, stableForMs, onProgress: progress.update };
    return await forEachCluster(
      flags,
      (connection) => waitUntilReady(recipe, connection, waitOptions),
      unconnectedReport,
    );
  } finally {
    progress.clear();
  }
}

async function judge(recipe: Recipe, flags: Flags, options: ValidateOptions): Promise<Report[]> {
  if (flags.phase !== 'deployment')
    throw new InputError(`--phase ${flags.phase} runs validators in pods, so it needs --in-cluster`);
  if (flags.snapshot !== undefined) return [await validate(recipe, readSnapshot(flags.snapshot).reader, options)];
  if (flags.wait || flags['stable-for'] !== undefined) return waitForClusters(recipe, flags, options);
  const deadline = () => ({ signal: AbortSignal.timeout(flags.timeout ?? DEFAULT_TIMEOUT_MS) });
  return forEachCluster(
    flags,
    (connection) => validate(recipe, connection.reader(deadline()), options),
    unconnectedReport,
  );
}

export async function runValidate(flags: Flags, version: string): Promise<ExitCode> {
  const startMs = Date.now();
  const options = { components: flags.component, skipRollout: flags.skip === 'rollout' };
  const reports = await judge(await readRecipe(flags, options), flags, options);

  const run = { version, startMs, stopMs: Date.now(), paint: paintFor(flags.output) };
  await writeResult(formatReadiness(reports, chooseFormat(VALIDATE_FORMATS, flags), run), flags.output);
  const unchecked = reports.some(({ status, summary }) => status === 'unknown' || summary.errors > 0);
  return verdictExitCode({ failed: fleetStatus(reports) === 'not-ready', unchecked }, flags['fail-on-error']);
}
