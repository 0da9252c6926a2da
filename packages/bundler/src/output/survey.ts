import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { BUNDLE_INFO_FILE, CHECKSUMS_FILE } from '@aicr/schema';
import { sha256 } from '../digest.ts';
import type { Files } from '../release.ts';
import { type Checksums, parseChecksums } from './checksums.ts';
import { isWorkFolder } from './lock.ts';

export interface OwnedFile {
  bytes: Buffer;
  edited: boolean;
}

/** What an output folder contains, by paths from its root. */
export interface Survey {
  checksums: Checksums;
  /** The files of an earlier bundle. */
  owned: Map<string, OwnedFile>;
  /** The files of that bundle that were deleted since. */
  missing: string[];
  /** The permissions of those files and their folders. */
  modes: Map<string, number>;
  /** Files, links and whole folders that aicr did not write. */
  foreign: string[];
  /** The foreign entries that stand where the new bundle needs a file or a folder. */
  inTheWay: string[];
}

/** Every folder that leads to one of these paths, parents first. */
export function foldersOf(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  function addParent(path: string): void {
    const parent = posix.dirname(path);
    if (parent === posix.dirname(parent) || folders.has(parent)) return;
    addParent(parent);
    folders.add(parent);
  }
  for (const path of paths) addParent(path);
  return folders;
}

/** Some other tool's checksums.txt must not make its files look like ours. */
function earlierChecksums(root: string, marker: string): Checksums {
  const path = join(root, CHECKSUMS_FILE);
  const bytes = lstatSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : Buffer.alloc(0);
  const checksums = parseChecksums(bytes.toString());
  if (!checksums.digests.has(marker)) return parseChecksums('');
  checksums.digests.set(CHECKSUMS_FILE, [sha256(bytes)]);
  return checksums;
}

/** Only paths that a walk finds are reported, and it follows no link, so checksums.txt cannot point outside `root`. */
export function surveyFolder(root: string, next: Files, marker = BUNDLE_INFO_FILE): Survey {
  const checksums = earlierChecksums(root, marker);
  const listed = checksums.digests;
  const [earlierFolders, nextFolders] = [foldersOf(listed.keys()), foldersOf(next.keys())];
  const survey: Survey = { checksums, owned: new Map(), missing: [], modes: new Map(), foreign: [], inTheWay: [] };

  function walk(folder: string): void {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const path = posix.join(folder, entry.name);
      if (isWorkFolder(root, path)) continue;
      if (entry.isDirectory() && (earlierFolders.has(path) || nextFolders.has(path))) walk(path);
      else if (entry.isFile() && listed.has(path)) {
        const bytes = readFileSync(join(root, path));
        survey.owned.set(path, { bytes, edited: !listed.get(path)?.includes(sha256(bytes)) });
      } else {
        survey.foreign.push(path);
        if (next.has(path) || nextFolders.has(path)) survey.inTheWay.push(path);
        continue;
      }
      survey.modes.set(path, lstatSync(join(root, path)).mode & 0o777);
    }
  }
  walk('.');
  if (!checksums.incomplete) survey.missing = [...listed.keys()].filter((path) => !survey.owned.has(path));
  return survey;
}

/** The files that say which chart, version and values a release has. */
const RELEASE_FILE = /^helmfile\.yaml$|\/(upstream\.env|(values|application|helmrelease)\.yaml)$/;

/** Those that were edited by hand, so that the bundle's recipe no longer describes it. A checkout's CRLF is no edit. */
export function editedReleaseFiles(root: string): string[] {
  const { owned, checksums } = surveyFolder(root, new Map());
  const isEdit = (path: string, bytes: Buffer) =>
    !checksums.digests.get(path)?.includes(sha256(bytes.toString().replaceAll('\r\n', '\n')));
  return [...owned]
    .filter(([path, { bytes, edited }]) => edited && RELEASE_FILE.test(path) && isEdit(path, bytes))
    .map(([path]) => path);
}
