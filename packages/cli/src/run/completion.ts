import type { Command } from '@oclif/core';
import type { SHELLS } from '../commands/completion.ts';
import { EXIT, type ExitCode } from '../exit.ts';
import { completionScript } from '../print/completion.ts';
import { writeResult } from '../print/output.ts';

export async function runCompletion(
  shell: (typeof SHELLS)[number],
  commands: readonly Command.Loadable[],
): Promise<ExitCode> {
  await writeResult(completionScript(shell, commands));
  return EXIT.pass;
}
