import { InputError, optionName, toYamlWithoutDollars, type Values } from '@aicr/schema';
import { isOci, type UpstreamChart } from '../release.ts';
import { repositoryName } from './renderer.ts';

/** The namespace of Flux, and the name of the GitRepository that `flux bootstrap` makes. */
export const FLUX_SYSTEM = 'flux-system';
export const OWN_SOURCE = 'aicr-bundle';
const SOURCE_API = 'source.toolkit.fluxcd.io/v1';

export function fluxObject(apiVersion: string, kind: string, name: string, body: Values, annotations?: Values): string {
  return toYamlWithoutDollars({ apiVersion, kind, metadata: { name, namespace: FLUX_SYSTEM, annotations }, ...body });
}

export function helmRepository(chart: UpstreamChart): string {
  const spec = { ...(isOci(chart) && { type: 'oci' }), url: chart.repository, interval: '1h' };
  return fluxObject(SOURCE_API, 'HelmRepository', repositoryName(chart.repository), { spec });
}

/** Argo CD asks the repository what a name stands for. Flux must be told. */
function gitRef(revision: string): Record<string, string> {
  const refuse = (message: string) => new InputError([{ field: optionName('targetRevision'), message }]);
  if (revision.startsWith('refs/')) return { name: revision };
  if (/^([0-9a-f]{40}|[0-9a-f]{64})$/.test(revision)) return { commit: revision };
  if (/^v?\d+\.\d+\.\d+([-+].*)?$/.test(revision)) return { tag: revision };
  if (revision === 'HEAD') throw refuse("Flux cannot follow HEAD; name the repository's default branch, such as main");
  if (/^(?=.*\d)[0-9a-f]{7,}$/.test(revision)) {
    throw refuse(`Flux needs a commit's full hash; give that, or refs/heads/${revision} if it is a branch`);
  }
  if (/^v?\d+(\.\d+)*$/.test(revision)) {
    throw refuse(`${revision} could be a tag or a branch; write refs/tags/${revision} or refs/heads/${revision}`);
  }
  return { branch: revision };
}

export function gitRepository(repo: string, revision: string): string {
  // Flux does not read the user@host:path form.
  const url = repo.replace(/^([\w.-]+@[\w.-]+):\/?/, 'ssh://$1/');
  const secret = url.startsWith('ssh://') && { secretRef: { name: OWN_SOURCE } };
  const spec = { url, ref: gitRef(revision), ...secret, interval: '1m' };
  return fluxObject(SOURCE_API, 'GitRepository', OWN_SOURCE, { spec });
}
