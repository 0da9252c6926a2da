import { Args, Config } from '@oclif/core';
import { AicrCommand } from './base.ts';

export const SHELLS = ['bash', 'zsh', 'fish'] as const;

export class Completion extends AicrCommand {
  static override summary = 'Print a script that completes commands, flags and their values.';
  static override examples = [
    'eval "$(<%= config.bin %> completion bash)"',
    'source <(<%= config.bin %> completion zsh)',
    '<%= config.bin %> completion fish > ~/.config/fish/completions/aicr.fish',
  ];
  static override args = {
    shell: Args.custom<(typeof SHELLS)[number]>({ options: [...SHELLS] })({
      required: true,
      description: 'The shell.',
    }),
  };

  async run() {
    const { args } = await this.parse(Completion);
    const { commands } = await Config.load(this.config.options);
    return (await import('../run/completion.ts')).runCompletion(args.shell, commands);
  }
}
