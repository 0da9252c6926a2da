import { posix } from 'node:path';
import { type Deployer, InputError, isRunByHand, maskCredentials, optionName } from '@aicr/schema';
import { EMBEDDED } from '../../generated/embedded.js';
import type { Files, GeneratedChart } from '../release.ts';

/** Where Argo CD or Flux will find the bundle. */
export interface GitOptions {
  repo?: string;
  /** The bundle's folder in the repository; its root by default. */
  repoPath?: string;
  /** A branch, a tag, a full ref or a commit; `main` by default. */
  targetRevision?: string;
  /** The name of Argo CD's parent Application. */
  appName?: string;
}

const URL_SHAPE = /^(https?:\/\/[^\s@/]+|(ssh:\/\/[\w.-]+@|ssh:\/\/)[^\s@/]+|[\w.-]+@[\w.-]+:[^\s/]*)(\/\S*)?$/;
const SHAPES = [
  ['repo', URL_SHAPE, "a Git repository's https:// or SSH URL, with no credentials"],
  ['repoPath', /^(?!\/|\.\.(\/|$))[\w./ @+-]+$/, 'a folder inside the repository'],
  ['targetRevision', /^\w[\w./@+-]*$/, 'a branch, a tag, a ref or a commit'],
  ['appName', /^[a-z0-9]([-a-z0-9]{0,51}[a-z0-9])?$/, 'at most 53 lower-case letters, digits and hyphens'],
] as const;

export function gitLocation({ repo, repoPath = '.', targetRevision = 'main', appName = 'nvidia-stack' }: GitOptions) {
  const path = posix.normalize(repoPath).replace(/(?<=.)\/$/, '');
  const given = { repo, repoPath: path, targetRevision, appName };
  const problems = SHAPES.flatMap(([name, shape, expected]) => {
    const found = given[name];
    if (found === undefined || shape.test(found)) return [];
    return { field: optionName(name), message: `found "${maskCredentials(found)}", expected ${expected}` };
  });
  if (problems.length > 0) throw new InputError(problems);
  return { repo, path, revision: targetRevision, appName };
}

/** The options that a deployer has a use for. */
export function usedGitOptions(
  { repo, repoPath, targetRevision, appName }: GitOptions,
  deployer: Deployer,
): GitOptions {
  if (isRunByHand(deployer)) return {};
  // Without a repository of its own, a Flux bundle follows whatever Flux's own GitRepository does.
  if (deployer === 'flux') return { repo, repoPath, ...(repo && { targetRevision }) };
  return { repo, repoPath, targetRevision, appName };
}

/** A note for each Git option that the deployer has no use for, which usually means that no deployer was chosen. */
export function unusedGitNotes(options: GitOptions, deployer: Deployer): string[] {
  const used = usedGitOptions(options, deployer);
  return SHAPES.map(([name]) => name)
    .filter((name) => options[name] !== used[name])
    .map((name) => {
      const unless = deployer === 'flux' && name === 'targetRevision' ? ` unless you pass ${optionName('repo')}` : '';
      return `${optionName(name)} has no effect with ${optionName('deployer', deployer)}${unless}`;
    });
}

export type GitLocation = ReturnType<typeof gitLocation>;

/** The value in which an Application or a HelmRelease names the digest of the chart that it was written for. */
export const DIGEST_VALUE = 'aicrDigest';

/** A generated chart as it is kept in Git. */
export function guardedChart({ files }: GeneratedChart): Files {
  return new Map(files).set('templates/aicr-guard.yaml', EMBEDDED['digest-guard.tpl']);
}
