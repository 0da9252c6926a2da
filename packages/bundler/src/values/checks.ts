import { parsePath, testField, valueAt } from '@aicr/kube';
import {
  type ComponentRef,
  changedProfileValues,
  InputError,
  optionName,
  type Recipe,
  type RegistryEntry,
  summarise,
  type Values,
} from '@aicr/schema';
import { withErrorPrefix } from './set.ts';

const isEmpty = (value: unknown) => [value ?? []].flat().join('').trim() === '';

/** Refuses values that lack something which the registry requires of them. */
export function checkRequiredValues(values: Values, entry: RegistryEntry | undefined): void {
  for (const { path, when, reason } of entry?.requiredValues ?? []) {
    withErrorPrefix(entry?.name ?? '', () => {
      const { met, found } = testField(values, { field: when.path, in: when.in });
      if (met && isEmpty(valueAt(values, ...parsePath(path)))) {
        throw new InputError(`${when.path} is ${found}, so ${path} must be set. ${reason}`);
      }
    });
  }
}

/** Throws if a bundle with these values would undo the recipe's profile, or reset the values of an installed release. */
export function refuseUnsafeValues(recipe: Recipe, ref: ComponentRef, stated: Values, values: Values): void {
  if (ref.valuesOmitted) {
    throw new InputError(
      `the installed release of ${ref.name} has values that the recipe lacks, and this bundle would reset them; write the recipe with ${optionName('withValues')}, or pass them in ${optionName('valuesFiles', `${ref.name}=FILE`)}`,
    );
  }
  const locked = changedProfileValues(recipe, ref.name, stated, values);
  if (locked.length === 0) return;
  const { name, value } = recipe.metadata?.selectedProfile ?? {};
  throw new InputError(
    `the profile ${name}=${value} sets ${summarise(locked)} of ${ref.name}; to change that, write the recipe with another ${optionName('profile')}`,
  );
}
