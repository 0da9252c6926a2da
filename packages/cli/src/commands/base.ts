import { Command, type Interfaces } from '@oclif/core';
import type { ExitCode } from '../exit.ts';
import { parseCommandLine } from './parse.ts';

/**
 * A command declares its flags and help here, and imports its work from `run/` only when it runs, so that no command
 * pays for loading another.
 */
export abstract class AicrCommand extends Command {
  abstract override run(): Promise<ExitCode>;

  /** Unlike oclif's own, it needs no loaded Config. */
  protected override parse<
    F extends Record<string, unknown>,
    B extends Record<string, unknown>,
    A extends Record<string, unknown>,
  >(command: Interfaces.Input<F, B, A>): Promise<Interfaces.ParserOutput<F, B, A>> {
    return parseCommandLine(this.argv, command);
  }
}
