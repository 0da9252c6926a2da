import { parseVersion } from '@aicr/schema';
import type { Release } from '../release.ts';
import { admissionPolicy, annotation } from './admission-policy.ts';

// Argo CD and Flux apply a chart's CRDs with no step in between that could compare them with the cluster's. So an
// admission policy refuses the change that leads there: a lower version on the Application or the HelmRelease.

export const DOWNGRADE_POLICY_FILE = 'crd-downgrade-policy.yaml';

const CRDS_VERSION = 'aicr.run/crds-version';
const VERSION_ORDER = 'aicr.run/version-order';
const ALLOWED = 'aicr.run/allow-downgrade-from';

/** Text that sorts as the versions do. A version that is not semantic sorts last, so a move to it is never refused. */
function sortable(version: string): string {
  if (!parseVersion(version)) return '~';
  const [, release = '', prerelease = '~'] = /^v?([^-+]*)(-[^+]*)?/.exec(version) ?? [];
  const padded = (text: string) => text.replace(/\d+/g, (digits) => digits.padStart(8, '0'));
  return padded([...release.split('.'), '0', '0'].slice(0, 3).join('.') + prerelease);
}

/** What the policy reads on the object that deploys a release. Applying them withdraws an approval, so it counts once. */
export function versionAnnotations({ version, installsCrds }: Release): Record<string, string> {
  return {
    [VERSION_ORDER]: sortable(version),
    ...(installsCrds && parseVersion(version) && { [CRDS_VERSION]: version, [ALLOWED]: 'none' }),
  };
}

export interface DeployingKind {
  group: string;
  resource: string;
  /** The optional path, in CEL, to an upstream chart's version. */
  chartVersion: string;
}

export function downgradePolicy(name: string, { group, resource, chartVersion }: DeployingKind): string {
  const variables = {
    installed: annotation('oldObject', CRDS_VERSION),
    before: annotation('oldObject', VERSION_ORDER),
    after: annotation('object', VERSION_ORDER),
    allowed: `[${annotation('oldObject', ALLOWED)}, ${annotation('object', ALLOWED)}]`,
    // A bundle from aicr 0.1 has no annotations.
    sameChart: `object.${chartVersion}.orValue('') == oldObject.${chartVersion}.orValue('')`,
  };
  const command = `kubectl -n ' + request.namespace + ' annotate --overwrite --field-manager=flux-client-side-apply ${resource}.${group} ' + request.name + ' ${ALLOWED}=' + variables.installed`;
  const validation = {
    expression: [
      "variables.installed == ''",
      'variables.after >= variables.before',
      "(variables.after == '' && variables.sameChart)",
      'variables.installed in variables.allowed',
    ].join(' || '),
    messageExpression: `'this downgrades ' + request.name + ' from ' + variables.installed + ', and older CRDs delete the fields that they lack from every object. Back up its custom resources, then allow it with: ${command}`,
    reason: 'Forbidden',
  };
  const rule = { apiGroups: [group], apiVersions: ['*'], operations: ['UPDATE'], resources: [resource], scope: '*' };
  return admissionPolicy(name, {
    matchConstraints: { resourceRules: [rule] },
    variables: Object.entries(variables).map(([name, expression]) => ({ name, expression })),
    validations: [validation],
  });
}
