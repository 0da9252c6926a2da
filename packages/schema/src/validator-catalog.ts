import { compiled } from '../generated/validator-catalog.js';
import type { CatalogFiles } from './catalog.ts';
import { type DocumentType, duplicateFlaws } from './document/load.ts';
import type { Validator, ValidatorCatalog } from './documents/validator-catalog.ts';
import { parseDurationMs } from './duration.ts';
import type { Flaw } from './errors.ts';

export const VALIDATOR_CATALOG_PATH = 'validators/catalog.yaml';

/** The validator that is aicr's own readiness engine. It always runs in the deployment phase. */
export const READINESS_VALIDATOR = 'readiness';

/** What every validator's container is told. */
export const VALIDATOR_VARIABLES = [
  'AICR_RECIPE_PATH',
  'AICR_SNAPSHOT_PATH',
  'AICR_VALIDATOR_NAME',
  'AICR_VALIDATOR_PHASE',
  'AICR_RUN_ID',
  'AICR_NAMESPACE',
] as const;

function readinessFlaws(validator: Validator): Flaw[] {
  const fixed = (['command', 'args', 'rules'] as const).filter((field) => validator[field]?.length);
  const what = `"${READINESS_VALIDATOR}" is aicr's own validator`;
  return [
    ...fixed.map((field) => ({ path: [field], inKey: true, message: `${what}, and takes no ${field}` })),
    ...(validator.phase === 'deployment' ? [] : [{ path: ['phase'], message: `${what}, of the deployment phase` }]),
  ];
}

function validatorFlaws(validator: Validator): Flaw[] {
  const { name, image, timeout, env = [] } = validator;
  const flaws = duplicateFlaws(env, ['env'], (variable) => variable.name);
  if (name === READINESS_VALIDATOR) flaws.push(...readinessFlaws(validator));
  else if (!image) flaws.push({ path: [], message: 'the required field "image" is missing' });
  if (timeout !== undefined && !parseDurationMs(timeout)) {
    flaws.push({ path: ['timeout'], message: `found "${timeout}", expected a duration above zero` });
  }
  for (const [index, variable] of env.entries()) {
    if (VALIDATOR_VARIABLES.some((reserved) => reserved === variable.name)) {
      flaws.push({ path: ['env', index, 'name'], message: `${variable.name} is set by aicr` });
    }
  }
  return flaws;
}

export const VALIDATOR_CATALOG: DocumentType<ValidatorCatalog> = {
  compiled,
  rules: ({ validators }) => [
    ...duplicateFlaws(validators, ['validators'], ({ name }) => name),
    ...validators.flatMap((validator, index) =>
      validatorFlaws(validator).map((flaw) => ({ ...flaw, path: ['validators', index, ...flaw.path] })),
    ),
  ],
};

/** A catalog's validators. One that stands alone may have none. */
export function readValidatorCatalog(files: CatalogFiles): ValidatorCatalog {
  if (files.has(VALIDATOR_CATALOG_PATH)) return files.document(VALIDATOR_CATALOG_PATH, VALIDATOR_CATALOG);
  return { apiVersion: 'aicr.run/v1', kind: 'ValidatorCatalog', validators: [] };
}
