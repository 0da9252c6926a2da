import { Config, run } from '@oclif/core';
import { COMMANDS } from './commands/index.ts';
import { EXIT } from './exit.ts';

export { COMMANDS };

/** Runs the command that `argv` names, and returns its exit code. Help, and whatever names no command, is oclif's. */
export async function dispatch(argv: string[], root: string, version: string): Promise<number> {
  const options = { root, userPlugins: false, devPlugins: false };
  const wantsHelp = argv.some((argument) => argument === '--help' || argument === '-h');
  for (const [id, Command] of Object.entries(COMMANDS)) {
    const words = id.split(':');
    if (wantsHelp || words.some((word, index) => argv[index] !== word)) continue;
    // The Config stays unloaded: with no plugins or hooks to find, loading it would only add a fifth to start-up.
    return new Command(argv.slice(words.length), Object.assign(new Config(options), { version })).run();
  }
  return Number((await run(argv[0] === 'help' ? [...argv.slice(1), '--help'] : argv, options)) ?? EXIT.pass);
}
