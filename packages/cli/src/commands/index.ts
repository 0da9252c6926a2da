import { Lint } from './lint.ts';
import { Recipe } from './recipe.ts';

/** A colon in an id separates a topic from its command: `job:render` is typed `aicr job render`. */
export const COMMANDS = {
  lint: Lint,
  recipe: Recipe,
};
