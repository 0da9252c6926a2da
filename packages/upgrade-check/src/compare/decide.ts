import { optionName } from '@aicr/schema';
import type { RequirementResult, Row } from '../report.ts';
import { NO_CLUSTER } from '../requires/finding.ts';
import { type Reason, strictness } from '../verdict.ts';
import { acceptIdOf } from './accept.ts';
import type { Change, Objection } from './change.ts';

export interface DecisionOptions {
  /** Passes dropped values, and version changes with no record unless their numbers mark a breaking change. */
  allowUnknown?: boolean;
  /** The `acceptId`s of rows to pass. */
  accept?: readonly string[];
}

/** Of equally strict objections, these give the row its reason, the last before all others. */
const PREFERRED: readonly Reason[] = ['identity-changed', 'kubernetes-too-old', 'precondition-failed'];

const mostImportantFirst = (a: Objection, b: Objection) =>
  strictness(b) - strictness(a) ||
  Number(a.allowable ?? false) - Number(b.allowable ?? false) ||
  PREFERRED.indexOf(b.reason) - PREFERRED.indexOf(a.reason);

function isAllowable({ row, judgement }: Change): boolean {
  if (!judgement || row.change !== 'version' || row.breaking || row.identityChanges?.length) return false;
  const { reason, level, crossed, record } = judgement;
  if (reason === 'no-record' || reason === 'no-boundary-crossed') return true;
  const needsNothing = !record || record.transition.verdict === 'safe';
  return reason === 'beyond-record-ceiling' && level === 'patch' && crossed.length === 0 && needsNothing;
}

function objectionsOf(change: Change, requires: readonly RequirementResult[]): Objection[] {
  const { verdict, reason, explanation } = change.row;
  const found = [...(change.objections ?? [])];
  if (verdict && reason) found.unshift({ verdict, reason, explanation, allowable: isAllowable(change) });
  const unmet = requires.filter(({ status }) => status === 'unmet').map(({ message }) => message);
  const couldPass = found.every((each) => each.verdict === 'safe' || each.allowable);
  if (unmet.length > 0) {
    found.push({
      verdict: 'blocked',
      reason: 'precondition-failed',
      explanation: `A precondition is not met: ${unmet.join('; ')}.`,
    });
  } else if (couldPass && requires.some(({ status }) => status !== 'met')) {
    const needsCluster = requires.some(({ message }) => message.endsWith(NO_CLUSTER.message));
    const remedy = needsCluster ? ` Use ${optionName('from', 'cluster')}, or ${optionName('scanCluster')}.` : '';
    found.push({
      verdict: 'unknown',
      reason: 'precondition-unchecked',
      explanation: `The record has preconditions, and they were not checked.${remedy}`,
    });
  }
  return found.sort(mostImportantFirst);
}

type Decision = Pick<Row, 'verdict' | 'reason' | 'explanation' | 'acceptId' | 'accepted' | 'failsRun'>;

/** A row's verdict from all its objections, and whether it fails the run. */
export function decide(
  change: Change,
  requires: readonly RequirementResult[],
  { allowUnknown, accept = [] }: DecisionOptions,
): Decision {
  const objections = objectionsOf(change, requires);
  const [strictest] = objections;
  if (!strictest) return { explanation: change.row.explanation, failsRun: false };
  const { verdict, reason } = strictest;
  const decision = {
    verdict,
    reason,
    explanation: [...new Set(objections.flatMap((each) => each.explanation ?? []))].join(' '),
  };
  const failing = objections.filter((each) => each.verdict !== 'safe' && !(allowUnknown && each.allowable));
  if (failing.length === 0) return { ...decision, failsRun: false };

  const isUnread = change.unread || requires.some(({ status }) => status === 'error');
  if (isUnread || (verdict !== 'manual' && verdict !== 'unknown')) return { ...decision, failsRun: true };
  const acceptId = acceptIdOf(change, failing);
  // An id that also names what --allow-unknown passes covers the same change.
  const accepted = [acceptId, acceptIdOf(change, objections)].find((id) => accept.includes(id));
  return accepted
    ? { ...decision, acceptId: accepted, accepted: true, failsRun: false }
    : { ...decision, acceptId, failsRun: true };
}
