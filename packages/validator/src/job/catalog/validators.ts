import {
  expectedOneOf,
  type FieldError,
  NVIDIA_SMI_VALIDATOR,
  optionName,
  type Phase,
  READINESS_VALIDATOR,
  type Recipe,
  throwFieldErrors,
  VALIDATOR_CATALOG_PATH,
  type Validation,
  type Validator,
  type ValidatorCatalog,
} from '@aicr/schema';
import { deploymentCheckErrors, recipeErrors } from '../../lint/recipe.ts';
import { COVERED_CHECKS, podChecksOf } from '../../settings.ts';

/** The catalog's validators for a phase, or for all. The deployment phase has aicr's own two even if the catalog leaves them out. */
export function phaseValidators({ validators }: ValidatorCatalog, phase?: Phase): Validator[] {
  const own: Validator = validators.find(isReadiness) ?? { name: READINESS_VALIDATOR, phase: 'deployment' };
  const all = [own, ...validators.filter((validator) => !isReadiness(validator))];
  if (!all.some(({ name }) => name === NVIDIA_SMI_VALIDATOR))
    all.push({ name: NVIDIA_SMI_VALIDATOR, phase: 'deployment' });
  return all.filter((validator) => !phase || validator.phase === phase);
}

export const isReadiness = ({ name }: Pick<Validator, 'name'>) => name === READINESS_VALIDATOR;

export const isNvidiaSmi = ({ name, image }: Validator) => name === NVIDIA_SMI_VALIDATOR && !image;

/** It runs aicr's image, and ends its log with a report. */
export const isBuiltIn = (validator: Validator) => isReadiness(validator) || isNvidiaSmi(validator);

// Readiness does the work of Go AICR's image, but not of another that a catalog lists under the same name.
const isCovered = ({ name, image = '' }: Validator) =>
  COVERED_CHECKS.includes(name) && /(^|\/)aicr-validators\/deployment[:@]/.test(image);

/** The names that a recipe may list as deployment checks because of this catalog. */
export function podChecksIn(catalog: ValidatorCatalog): string[] {
  return phaseValidators(catalog, 'deployment').flatMap((validator) =>
    isReadiness(validator) || isCovered(validator) ? [] : validator.name,
  );
}

export function unknownValidator(name: string, catalog: ValidatorCatalog, phase?: Phase): string {
  const elsewhere = phaseValidators(catalog).find((validator) => validator.name === name);
  if (elsewhere) return `"${name}" is a validator of the ${elsewhere.phase} phase, not of ${phase}`;
  const known = phaseValidators(catalog, phase).map((validator) => validator.name);
  const advice =
    known.length > 0
      ? expectedOneOf(name, known)
      : `define it in ${VALIDATOR_CATALOG_PATH} under ${optionName('data')}`;
  return `unknown ${phase ? `${phase} ` : ''}validator "${name}"; ${advice}`;
}

/** The names in one phase's `checks` that nothing would run. */
export function checkErrors(validation: Validation | undefined, catalog: ValidatorCatalog, phase: Phase): FieldError[] {
  if (phase === 'deployment') return deploymentCheckErrors(validation, podChecksIn(catalog));
  const known = new Set(phaseValidators(catalog, phase).map(({ name }) => name));
  return (validation?.[phase]?.checks ?? []).flatMap((name, index) =>
    known.has(name)
      ? []
      : { path: ['validation', phase, 'checks', index], message: unknownValidator(name, catalog, phase) },
  );
}

/** What keeps a well-formed recipe from being validated in this phase. */
export function phaseErrors(recipe: Recipe, catalog: ValidatorCatalog, phase: Phase): FieldError[] {
  if (phase === 'deployment') return recipeErrors(recipe, { podChecks: podChecksIn(catalog) });
  return checkErrors(recipe.validation, catalog, phase);
}

/** The validators that a recipe asks for in a phase, in its order. Throws an InputError for an unknown name. */
export function selectValidators(recipe: Recipe, catalog: ValidatorCatalog, phase: Phase): Validator[] {
  throwFieldErrors(phaseErrors(recipe, catalog, phase));
  const names =
    phase === 'deployment'
      ? [READINESS_VALIDATOR, ...podChecksOf(recipe, { podChecks: podChecksIn(catalog) })]
      : recipe.validation?.[phase]?.checks;
  const available = phaseValidators(catalog, phase);
  return [...new Set(names)].flatMap((name) => available.find((validator) => validator.name === name) ?? []);
}

export function noValidators(phase: Phase): string {
  return `the recipe names no validator in validation.${phase}.checks`;
}
