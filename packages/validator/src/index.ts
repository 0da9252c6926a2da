export { requiredAccess } from './access.ts';
export { readForSnapshot } from './capture.ts';
export type { Access } from './checks/check.ts';
export type { ReaderSource } from './look.ts';
export { type RenderReview, renderedObjects, reviewRender } from './rendered.ts';
export * from './report.ts';
export { chosenComponents, recipeFlaws, type ValidateOptions } from './scope.ts';
export { validate } from './validate.ts';
export { type WaitOptions, type WaitProgress, waitUntilReady } from './wait.ts';
