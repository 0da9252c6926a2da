import { PHASES } from '@aicr/schema';
import { Flags } from '@oclif/core';
import { AicrCommand } from './base.ts';
import {
  catalogFlags,
  durationFlag,
  failOnErrorFlag,
  fleetFlags,
  formatFlag,
  outputFlag,
  REPORT_FORMATS,
  recipeFlag,
} from './flags.ts';

export const VALIDATE_FORMATS = [...REPORT_FORMATS, 'ctrf', 'junit'] as const;

export class Validate extends AicrCommand {
  static override summary = 'Tell whether the stack in a recipe is ready on a cluster and, if not, why.';
  static override description =
    'Exits 0 if it is ready, 1 if it is not, 2 for bad input, and 3 if something could not be checked.';
  static override examples = [
    '<%= config.bin %> validate -r recipe.yaml',
    '<%= config.bin %> validate -r bundle --wait --timeout 20m --stable-for 1m',
    '<%= config.bin %> validate -r recipe.yaml --snapshot snapshot.json --format junit -o report.xml',
    '<%= config.bin %> validate -r recipe-from-go-aicr.yaml --hydrate --context prod-east --context prod-west',
  ];
  static override flags = {
    recipe: recipeFlag,
    phase: Flags.option({ options: PHASES })({ default: 'deployment', summary: 'What to validate.' }),
    snapshot: Flags.string({
      char: 's',
      helpValue: 'FILE',
      exclusive: ['kubeconfig', 'context', 'wait', 'stable-for'],
      summary: 'Judge a file from aicr snapshot, or a kubectl dump, instead of a live cluster.',
    }),
    hydrate: Flags.boolean({
      summary: "Fill the contracts that the recipe lacks from the catalog, as Go AICR's recipes need.",
    }),
    component: Flags.string({
      helpValue: 'NAME',
      multiple: true,
      delimiter: ',',
      summary: 'Check only these components.',
    }),
    skip: Flags.option({ options: ['rollout'] as const })({ summary: 'Judge workloads by their pod counts alone.' }),
    wait: Flags.boolean({ summary: 'Keep looking until the stack is ready or the time is up.' }),
    timeout: durationFlag({ summary: 'The deadline for each cluster. Defaults to 1m, or 10m when waiting.' }),
    'stable-for': durationFlag({ summary: 'Wait until the stack has stayed ready for this long.' }),
    'fail-on-error': failOnErrorFlag,
    format: formatFlag(VALIDATE_FORMATS),
    output: outputFlag,
    ...fleetFlags,
    ...catalogFlags,
  };

  async run() {
    const { flags } = await this.parse(Validate);
    return (await import('../run/validate.ts')).runValidate(flags, this.config.version);
  }
}
