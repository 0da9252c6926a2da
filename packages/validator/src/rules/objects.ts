import { conditionOf, type Namespace, type WithConditions } from '../objects.ts';
import { failed, NOT_FOUND, passed, TERMINATING, type Verdict } from '../verdict.ts';

export function judgeNamespace(namespace: Namespace | undefined): Verdict {
  if (!namespace) return NOT_FOUND;
  if (namespace.metadata.deletionTimestamp) return TERMINATING;
  const phase = namespace.status?.phase;
  return phase === 'Active'
    ? passed('active', 'is Active')
    : failed('not-active', `is ${phase ?? 'without a phase'}, not Active`);
}

export function judgeCrd(crd: WithConditions | undefined): Verdict {
  if (!crd) return NOT_FOUND;
  if (crd.metadata.deletionTimestamp) return TERMINATING;
  if (conditionOf(crd, 'Established')?.status === 'True') return passed('established', 'is Established');
  const names = conditionOf(crd, 'NamesAccepted');
  return failed('not-established', `is not Established${names?.status === 'False' ? `: ${names.message}` : ''}`);
}
