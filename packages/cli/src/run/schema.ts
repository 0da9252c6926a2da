import {
  MIXIN,
  NODE_RULE,
  OVERLAY,
  publishedSchema,
  RECIPE,
  REGISTRY,
  UPGRADES,
  VALIDATOR_CATALOG,
} from '@aicr/schema';
import type { SCHEMA_NAMES } from '../commands/schema.ts';
import { EXIT, type ExitCode } from '../exit.ts';
import { serialise, writeResult } from '../print/output.ts';

const TYPES = {
  recipe: RECIPE,
  registry: REGISTRY,
  overlay: OVERLAY,
  mixin: MIXIN,
  upgrades: UPGRADES,
  'validator-catalog': VALIDATOR_CATALOG,
  'node-rule': NODE_RULE,
};

export async function runSchema(name: (typeof SCHEMA_NAMES)[number], output: string | undefined): Promise<ExitCode> {
  await writeResult(serialise(publishedSchema(TYPES[name].compiled.schema), 'json'), output);
  return EXIT.pass;
}
