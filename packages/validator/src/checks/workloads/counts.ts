import type { Workload } from '@aicr/kube';
import { type CheckVerdict, errored } from '../../verdict.ts';

const COUNT = /^replicas$|Replicas$|NumberScheduled$|^numberReady$/;

/**
 * The workload with each count as a number or unset, or the error of one that is neither. A dump that a person wrote or a
 * template filled in can quote its counts, and as text "9" is more than "10".
 */
export function withNumericCounts(workload: Workload): Workload | CheckVerdict {
  const parts: Record<string, Record<string, unknown>> = {};
  for (const part of ['spec', 'status'] as const) {
    const fields: Record<string, unknown> = { ...workload[part] };
    for (const name of Object.keys(fields).filter((key) => COUNT.test(key))) {
      const value = fields[name] ?? undefined;
      if (value !== undefined && (typeof value === 'object' || !/^\d+$/.test(String(value))))
        return errored('unreadable-status', `${part}.${name} is ${JSON.stringify(value)}, not a count`);
      fields[name] = value === undefined ? undefined : Number(value);
    }
    parts[part] = fields;
  }
  return { ...workload, ...parts };
}
