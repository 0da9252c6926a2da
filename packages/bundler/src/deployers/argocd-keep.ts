import { textAt } from '@aicr/kube';
import { mergeValues, parseChartYaml, toYamlStream, type Values } from '@aicr/schema';
import type { Files } from '../release.ts';
import { admissionPolicy, annotation } from './admission-policy.ts';

export const KEEP_POLICY_FILE = 'keep-policy.yaml';

const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';
const COMPARE_OPTIONS = 'argocd.argoproj.io/compare-options';

/** Argo CD takes the first value of an option, so one that the object already has stays in force. */
function unprunable(object: Values): Values {
  const added = (key: string, option: string) =>
    [textAt(object, 'metadata', 'annotations', key), option].filter(Boolean).join(',');
  const annotations = {
    [SYNC_OPTIONS]: added(SYNC_OPTIONS, 'Prune=false'),
    [COMPARE_OPTIONS]: added(COMPARE_OPTIONS, 'IgnoreExtraneous'),
  };
  return mergeValues(object, { metadata: { annotations } });
}

/** Helm never deletes what is in crds/, but Argo CD prunes it like any other object. objects.tpl marks the templates. */
export function withKeptCrds(files: Files): Files {
  const marked = (name: string, text: string) => toYamlStream(parseChartYaml({ name, text }).map(unprunable));
  return new Map([...files].map(([path, text]) => [path, path.startsWith('crds/') ? marked(path, text) : text]));
}

/**
 * Argo CD prunes an object although its chart marks it as kept, and an upstream chart cannot be given Prune=false. So the
 * API server refuses that deletion, for the objects of these Applications. The sync then fails before it applies anything.
 */
export function keepPolicy(name: string, argoNamespace: string, applications: readonly string[]): string {
  const old = (key: string) => annotation('oldObject', key);
  const conditions = {
    'by-argo-cd': `request.userInfo.username.matches('^system:serviceaccount:${argoNamespace}:.*application-controller$')`,
    kept: `${old('helm.sh/resource-policy')} == 'keep'`,
    // A hook is deleted in order to run again, by Helm too.
    'not-a-hook': `${old('helm.sh/hook')} == '' && ${old('argocd.argoproj.io/hook')} == ''`,
  };
  // Argo CD tracks by this annotation from 3.0, and before that by the label.
  const trackingId = old('argocd.argoproj.io/tracking-id');
  const label = "oldObject.metadata.?labels[?'app.kubernetes.io/instance'].orValue('')";
  const variables = [
    { name: 'application', expression: `${trackingId} != '' ? ${trackingId}.split(':')[0] : ${label}` },
    {
      name: 'target',
      expression:
        "(has(oldObject.metadata.namespace) ? '-n ' + oldObject.metadata.namespace + ' ' : '') + request.resource.resource + '.' + request.resource.group + ' ' + oldObject.metadata.name",
    },
  ];
  const validation = {
    expression: `!(variables.application in ${JSON.stringify(applications)})`,
    messageExpression: `'the chart marks this object as kept. Delete it yourself, or keep it with: kubectl annotate --overwrite ' + variables.target + ' ${SYNC_OPTIONS}=Prune=false ${COMPARE_OPTIONS}=IgnoreExtraneous'`,
    reason: 'Forbidden',
  };
  const rule = { apiGroups: ['*'], apiVersions: ['*'], operations: ['DELETE'], resources: ['*'], scope: '*' };
  return admissionPolicy(name, {
    matchConstraints: { resourceRules: [rule] },
    matchConditions: Object.entries(conditions).map(([name, expression]) => ({ name, expression })),
    variables,
    validations: [validation],
  });
}
