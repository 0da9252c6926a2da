import { textAt } from '@aicr/kube';
import { expectedOneOf, InputError, spellOptionsWith } from '@aicr/schema';
import { Errors, run } from '@oclif/core';
import { COMMANDS } from './commands/index.ts';
import { asFlag } from './commands/option-flags.ts';
import { parseCommandLine } from './commands/parse.ts';
import { HOW_TO_GET_A_RECIPE } from './commands/recipe-hint.ts';
import { EXIT } from './exit.ts';
import { RUNNERS } from './run/index.ts';

export { COMMANDS };

const IDS = Object.keys(COMMANDS) as (keyof typeof COMMANDS)[];
const PATHS = IDS.map((id) => id.split(':'));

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

function withRecipeHint(error: unknown, { recipe }: { recipe?: string }): unknown {
  if (!(error instanceof InputError) || textAt(error.cause, 'code') !== 'ENOENT') return error;
  const isRecipe = recipe !== undefined && error.problems.some(({ file }) => file === recipe);
  return isRecipe ? new InputError([...error.problems, { message: HOW_TO_GET_A_RECIPE }]) : error;
}

/**
 * Runs the command that `argv` names, and returns its exit code. oclif runs only for help: loading its Config
 * would add a fifth to start-up. So its hooks and plugins never run.
 */
export async function dispatch(argv: string[], root: string, version: string): Promise<number> {
  spellOptionsWith(asFlag);
  const options = { root, userPlugins: false, devPlugins: false };
  const wantsHelp = argv[0] === 'help' || argv.some((argument) => argument === '--help' || argument === '-h');
  if (!wantsHelp) {
    const typed = IDS.filter((id) => id.split(':').every((word, index) => argv[index] === word));
    // A command may also be a topic, so the longest id wins.
    const [id] = typed.sort((a, b) => b.length - a.length);
    if (id) {
      const flags = await parseCommandLine(argv.slice(id.split(':').length), COMMANDS[id]);
      return (await RUNNERS[id]())(flags as never, version).catch((error) => {
        throw withRecipeHint(error, flags);
      });
    }
    refuseUnlessTopic(argv);
  }
  return Number((await run(argv[0] === 'help' ? [...argv.slice(1), '--help'] : argv, options)) ?? EXIT.pass);
}
