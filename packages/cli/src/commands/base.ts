import { Command, type Interfaces, Parser } from '@oclif/core';
import type { ExitCode } from '../exit.ts';

/**
 * A command declares its flags and help here, and imports its work from `run/` only when it runs, so that no command
 * pays for loading another.
 */
export abstract class AicrCommand extends Command {
  abstract override run(): Promise<ExitCode>;

  /** Needs no loaded Config, and accepts `--flag=true` and `--flag=false` for switches, as kubectl and Go AICR do. */
  protected override parse<
    F extends Record<string, unknown>,
    B extends Record<string, unknown>,
    A extends Record<string, unknown>,
  >(command: Interfaces.Input<F, B, A>): Promise<Interfaces.ParserOutput<F, B, A>> {
    const argv = this.argv.flatMap((argument) => {
      const [, name = '', value] = /^--([a-z-]+)=(true|false)$/.exec(argument) ?? [];
      const flag = this.ctor.flags?.[name];
      if (flag?.type !== 'boolean') return [argument];
      if (value === 'true') return [`--${name}`];
      return flag.allowNo ? [`--no-${name}`] : [];
    });
    return Parser.parse(argv, command);
  }
}
