import { isDeepStrictEqual } from 'node:util';
import {
  type ComponentRef,
  conditionValues,
  fromLeaves,
  leavesOf,
  mergeValues,
  RECIPE,
  type Recipe,
  type Values,
  withoutCredentials,
} from '@aicr/schema';
import { TAINT_OVERRIDE } from '../../checks/tunings/check.ts';

/** Checks read the taint, and the switches that turn components and workloads on and off. Neither can hold a secret. */
function checkedOverrides(overrides: Values): Values {
  const isSwitch = (value: unknown) => [true, false, 'true', 'false'].some((each) => each === value);
  return fromLeaves(
    leavesOf(overrides).filter(
      ({ path, value }) => isSwitch(value) || (typeof value === 'string' && isDeepStrictEqual(path, TAINT_OVERRIDE)),
    ),
  );
}

const definedFields = <T extends object>(object: T, fields: object = {}) =>
  Object.fromEntries(Object.entries(object).filter(([key]) => Object.hasOwn(fields, key))) as T;

/**
 * The recipe as a Job's ConfigMap may hold it: without Helm values, the credentials in a source's URL, or fields that
 * aicr does not define. Validating it gives the same report as validating the whole recipe.
 */
export function mountedRecipe(recipe: Recipe): Recipe {
  const fields = RECIPE.compiled.schema.properties;
  const componentRefs = recipe.componentRefs.map((ref): ComponentRef => {
    const {
      source,
      overrides = {},
      values = {},
      valuesOrigin,
      ...rest
    } = definedFields(ref, fields?.componentRefs?.items?.properties);
    const kept = checkedOverrides(mergeValues(conditionValues(ref, values), overrides));
    return {
      ...rest,
      // A token can be in the query too.
      ...(source && { source: withoutCredentials(source).replace(/\?.*/s, '') }),
      ...(Object.keys(kept).length > 0 && { overrides: kept }),
    };
  });
  const metadata = recipe.metadata && definedFields(recipe.metadata, fields?.metadata?.properties);
  return { ...definedFields(recipe, fields), ...(metadata && { metadata }), componentRefs };
}
