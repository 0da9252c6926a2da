import { ClusterError } from '@aicr/cluster';
import type { Reason } from './reasons.ts';
import type { CheckName, Finding, FindingStatus, ObjectRef } from './report.ts';

/** What a rule says of an object. */
export type CheckVerdict = Pick<Finding, 'status' | 'reason' | 'message' | 'nodes'>;

const verdict =
  (status: FindingStatus) =>
  (reason: Reason, message: string): CheckVerdict => ({ status, reason, message });

export const passed = verdict('passed');
export const failed = verdict('failed');
export const skipped = verdict('skipped');
export const errored = verdict('error');

export const NOT_FOUND = failed('not-found', 'does not exist');
export const NOT_INSTALLED = skipped('not-installed', 'is not installed, which its contract allows');
export const TERMINATING = failed('terminating', 'is being deleted');

export function finding(check: CheckName, object: ObjectRef | undefined, { status, ...rest }: CheckVerdict): Finding {
  return { check, status, ...(object && { object }), ...rest };
}

/** A read that failed, as the verdict of the check that needed it. Anything else is a fault, and is thrown on. */
export function unreadable(error: unknown, advice = ''): CheckVerdict {
  if (error instanceof ClusterError) return errored(error.reason, error.message + advice);
  throw error;
}

export async function judged(
  check: CheckName,
  object: ObjectRef | undefined,
  judge: () => Promise<CheckVerdict>,
): Promise<Finding> {
  return finding(check, object, await judge().catch(unreadable));
}
