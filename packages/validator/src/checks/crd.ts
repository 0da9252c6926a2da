import { RESOURCES } from '@aicr/cluster';
import { conditionOf, type WithConditions } from '@aicr/kube';
import { type CheckVerdict, failed, judged, NOT_FOUND, passed, TERMINATING } from '../verdict.ts';
import type { Check } from './check.ts';

const CRD = RESOURCES.CustomResourceDefinition;

const ESTABLISHED = passed('established', 'is Established');

function judgeCrd(crd: WithConditions | undefined): CheckVerdict {
  if (!crd) return NOT_FOUND;
  if (crd.metadata.deletionTimestamp) return TERMINATING;
  if (conditionOf(crd, 'Established')?.status === 'True') return ESTABLISHED;
  const names = conditionOf(crd, 'NamesAccepted');
  return failed('not-established', `is not Established${names?.status === 'False' ? `: ${names.message}` : ''}`);
}

// By name and not as a list: a cluster's CRDs run to many megabytes.
export const crdCheck: Check = {
  reads: ({ crds = [] }) => crds.map((name) => ({ resource: CRD, names: [name], fields: ['status.conditions'] })),
  run: ({ reader }, { crds = [] }) =>
    Promise.all(
      crds.map((name) =>
        judged('crd', { kind: CRD.kind, name }, async () =>
          (await reader.showsEstablished?.(name)) ? ESTABLISHED : judgeCrd(await reader.get(CRD, name)),
        ),
      ),
    ),
};
