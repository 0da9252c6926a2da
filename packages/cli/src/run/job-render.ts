import { InputError, toYamlStream } from '@aicr/schema';
import { renderRun, runObjects } from '@aicr/validator/job';
import type { FlagsOf } from '../commands/flags.ts';
import { type JobRender, MANIFEST_FORMATS } from '../commands/job.ts';
import { EXIT, type ExitCode } from '../exit.ts';
import { chooseFormat, serialise, writeResult } from '../print/output.ts';
import { jobOptions, readRunConfig } from './job-input.ts';

export async function runJobRender(flags: FlagsOf<typeof JobRender>): Promise<ExitCode> {
  const config = readRunConfig(flags);
  if (flags.timeout !== undefined && !config.wait) {
    throw new InputError("--timeout needs --wait; a Job's own deadline is the timeout of its catalog entry");
  }
  const items = runObjects(renderRun(config, { ...jobOptions(flags), runId: flags['run-id'] }));
  const asJson = chooseFormat(MANIFEST_FORMATS, flags) === 'json';
  await writeResult(
    asJson ? serialise({ apiVersion: 'v1', kind: 'List', items }, 'json') : toYamlStream(items),
    flags.output,
  );
  return EXIT.pass;
}
