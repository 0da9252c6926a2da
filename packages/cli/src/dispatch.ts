import { expectedOneOf } from '@aicr/schema';
import { Config, Errors, run } from '@oclif/core';
import { COMMANDS } from './commands/index.ts';
import { EXIT } from './exit.ts';

export { COMMANDS };

const PATHS = Object.keys(COMMANDS).map((id) => id.split(':'));

/** oclif answers a topic with its help and exit 0 whatever follows, so `node-gate -f rule.yaml` would pass for a plan. */
function refuseUnlessTopic(argv: readonly string[]): void {
  let paths = PATHS;
  for (const [depth, word] of argv.entries()) {
    const choices = [...new Set(paths.flatMap((path) => path[depth] ?? []))].sort();
    paths = paths.filter((path) => path[depth] === word);
    if (paths.length > 0) continue;
    const typed = ['aicr', ...argv.slice(0, depth)].join(' ');
    const problem = word.startsWith('-') ? `needs a command before ${word}` : `has no command "${word}"`;
    throw new Errors.CLIError(`${typed} ${problem}; ${expectedOneOf(word, choices)}`);
  }
}

/** Runs the command that `argv` names, and returns its exit code. Help is oclif's. */
export async function dispatch(argv: string[], root: string, version: string): Promise<number> {
  const options = { root, userPlugins: false, devPlugins: false };
  const wantsHelp = argv[0] === 'help' || argv.some((argument) => argument === '--help' || argument === '-h');
  if (!wantsHelp) {
    for (const [id, Command] of Object.entries(COMMANDS)) {
      const words = id.split(':');
      if (words.some((word, index) => argv[index] !== word)) continue;
      // The Config stays unloaded: with no plugins or hooks to find, loading it would only add a fifth to start-up.
      return new Command(argv.slice(words.length), Object.assign(new Config(options), { version })).run();
    }
    refuseUnlessTopic(argv);
  }
  return Number((await run(argv[0] === 'help' ? [...argv.slice(1), '--help'] : argv, options)) ?? EXIT.pass);
}
