import { accessSync, chmodSync, constants, existsSync, lstatSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { textAt } from '@aicr/kube';
import {
  BUNDLE_INFO_FILE,
  collectProblems,
  describeSystemError,
  InputError,
  isFolder,
  optionName,
  parseChartYaml,
  parseYaml,
  summarise,
} from '@aicr/schema';
import type { Files } from '../release.ts';
import { interimChecksums } from './checksums.ts';
import { withClusterValues } from './keep.ts';
import { withLock } from './lock.ts';
import { replaceFiles, replaceFolder } from './replace.ts';
import { type Survey, surveyFolder } from './survey.ts';

export interface WriteOptions {
  /** Write into a folder that has edits or other files. What aicr did not write stays. */
  force?: boolean;
  /** Refuse to replace a bundle for another deployer, even with `force`. */
  keepDeployer?: boolean;
  /** Make the folder readable by its owner alone. */
  ownerOnly?: boolean;
  /** For a folder that is no bundle: the file by which an earlier one of its kind is known. */
  marker?: string;
}

function deployerIn(info: string | Buffer = ''): string | undefined {
  const document = collectProblems([], () => parseYaml({ name: BUNDLE_INFO_FILE, text: info.toString() }));
  return textAt(document, 'build', 'deployer');
}

function deployerChange({ owned }: Survey, files: Files): string | undefined {
  const earlier = deployerIn(owned.get(BUNDLE_INFO_FILE)?.bytes);
  const next = deployerIn(files.get(BUNDLE_INFO_FILE));
  if (!earlier || earlier === next) return undefined;
  return `is a bundle for ${earlier}, and this one is for ${next}; pass ${optionName('deployer', earlier)} to keep it, or ${optionName('deployer', next)} to change it`;
}

/** Go AICR leaves a Flux release's name and storage to Flux, which uninstalls the release when either changes. */
function releasesNamedByFlux({ owned }: Survey): string[] {
  return [...owned]
    .filter(([path]) => basename(path) === 'helmrelease.yaml')
    .filter(([name, { bytes }]) => {
      const objects = collectProblems([], () => parseChartYaml({ name, text: bytes.toString() })) ?? [];
      return objects.some((object) => object.kind === 'HelmRelease' && !textAt(object, 'spec', 'storageNamespace'));
    })
    .map(([path]) => dirname(path));
}

function refusal(survey: Survey, discarded: readonly string[], force?: boolean): string | undefined {
  const { foreign, inTheWay } = survey;
  if (inTheWay.length > 0) {
    return `contains ${summarise(inTheWay)}, which aicr did not write and will not replace; choose another folder`;
  }
  if (force) return undefined;
  const uninstalled = releasesNamedByFlux(survey);
  const reasons = [
    uninstalled.length > 0 &&
      `is a Flux bundle that names and stores its releases differently, so Flux would uninstall ${summarise(uninstalled)} if ${optionName('force')} replaced it`,
    discarded.length > 0 && `has changes to ${summarise(discarded)}, which ${optionName('force')} would discard`,
    foreign.length > 0 &&
      `contains ${summarise(foreign)}, which aicr did not write and ${optionName('force')} would keep`,
  ];
  return reasons.filter(Boolean).join('; and it ') || undefined;
}

/** Renaming fails for a mount point, or under a read-only parent. */
function canRename(folder: string): boolean {
  try {
    accessSync(dirname(folder), constants.R_OK | constants.W_OK);
  } catch {
    return !existsSync(folder);
  }
  const { dev } = statSync(dirname(folder));
  return (statSync(folder, { throwIfNoEntry: false })?.dev ?? dev) === dev;
}

/** The path itself or the nearest one above it that exists, if that is no folder. */
function obstacle(path: string): string | undefined {
  if (isFolder(path)) return undefined;
  const parent = dirname(path);
  if (parent !== path && !isFolder(parent)) return obstacle(parent);
  return lstatSync(path, { throwIfNoEntry: false }) && path;
}

/** The folder's path with no links in it, so that every run locks the same one. It makes the parent. */
function realTarget(path: string): string {
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return realpathSync(path);
  mkdirSync(dirname(path), { recursive: true });
  return join(realpathSync(dirname(path)), basename(path));
}

/**
 * Puts a bundle in `folder`, which must be new, empty or an earlier bundle. That bundle's cluster-values.yaml files and
 * its permissions are kept. Runs take turns, and each finishes or undoes what a killed one left.
 */
export function writeBundle(folder: string, next: Files, options: WriteOptions = {}): void {
  const refuse = (message: string, cause?: unknown) => new InputError([{ file: folder, message }], { cause });

  function write(target: string, work: string): void {
    const survey = existsSync(target) ? surveyFolder(target, next, options.marker) : undefined;
    const { files, discarded } = survey ? withClusterValues(next, survey) : { files: next, discarded: [] };
    const reason =
      survey && ((options.keepDeployer && deployerChange(survey, next)) || refusal(survey, discarded, options.force));
    if (reason) throw refuse(reason);
    if (survey && options.ownerOnly) chmodSync(target, statSync(target).mode & 0o7700);
    // Renaming the current folder would leave the user's shell in a deleted one.
    const mustStay = dirname(work) === target || `${process.cwd()}${sep}`.startsWith(`${target}${sep}`);
    if (survey && (mustStay || survey.foreign.length > 0)) {
      replaceFiles({ target, work, files, survey }, interimChecksums(survey.checksums, next));
    } else replaceFolder({ target, work, files, survey }, options.ownerOnly ? 0o700 : 0o777);
  }

  try {
    const blocked = obstacle(resolve(folder));
    if (blocked) {
      throw refuse(
        `cannot be written: ${blocked} is ${existsSync(blocked) ? 'a file' : 'a broken link'}, not a folder`,
      );
    }
    const target = realTarget(resolve(folder));
    withLock(target, canRename(target) ? dirname(target) : target, (work) => write(target, work));
  } catch (error) {
    if (!(error instanceof Error && 'errno' in error)) throw error;
    throw refuse(`cannot be written: ${describeSystemError(error)}`, error);
  }
}
