import { compiled } from '../generated/recipe.js';
import { componentListFlaws } from './contract.ts';
import type { DocumentType } from './document/load.ts';
import type { ComponentRef, Recipe } from './documents/recipe.ts';

export const RECIPE: DocumentType<Recipe> = {
  compiled,
  rules: ({ componentRefs }) => componentListFlaws(componentRefs, ['componentRefs']),
};

export function isEnabled({ overrides }: ComponentRef): boolean {
  return overrides?.enabled !== false && overrides?.enabled !== 'false';
}

export function enabledComponents(recipe: Recipe): ComponentRef[] {
  return recipe.componentRefs.filter(isEnabled);
}

/** The component has no upstream chart or kustomization: its manifests are all there is. */
export function isManifestOnly({ type, source }: ComponentRef): boolean {
  return type !== 'Kustomize' && !source;
}
