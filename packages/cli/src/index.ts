import { run } from '@oclif/core';
import { reportFailure } from './failure.ts';

export { COMMANDS } from './commands/index.ts';

/** Runs the command line. Each command's `run` returns its exit code. */
export async function main(root: string): Promise<void> {
  // Write errors reach the code that wrote; without a listener they would also crash the process.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  try {
    process.exitCode = Number((await run(process.argv.slice(2), { root, userPlugins: false, devPlugins: false })) ?? 0);
  } catch (error) {
    process.exitCode = reportFailure(error);
  }
}
