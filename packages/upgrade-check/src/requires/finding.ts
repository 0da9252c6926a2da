import type { RequirementResult } from '../report.ts';

/** What one test found. */
export type Finding = Pick<RequirementResult, 'status' | 'message' | 'objects'>;

export const NO_CLUSTER: Finding = { status: 'not-checked', message: 'no cluster was read' };
