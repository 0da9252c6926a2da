import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { BUNDLE_INFO_FILE } from '@aicr/schema';
import { sha256 } from '../digest.ts';
import type { Files } from '../release.ts';
import { CHECKSUMS_FILE, parseChecksums } from './checksums.ts';

/** What an output folder holds, by paths from its root. */
export interface Survey {
  /** The files of an earlier bundle. */
  owned: string[];
  /** Those of them that were edited or deleted since. */
  touched: string[];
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
function earlierBundle(root: string): Map<string, string> {
  const path = join(root, CHECKSUMS_FILE);
  if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) return new Map();
  const bytes = readFileSync(path);
  const listed = parseChecksums(bytes.toString());
  return listed.has(BUNDLE_INFO_FILE) ? listed.set(CHECKSUMS_FILE, sha256(bytes)) : new Map();
}

/** Only paths that a walk finds are reported, and it follows no link, so checksums.txt cannot point outside `root`. */
export function surveyFolder(root: string, next: Files): Survey {
  const listed = earlierBundle(root);
  const [earlierFolders, nextFolders] = [foldersOf(listed.keys()), foldersOf(next.keys())];
  const survey: Survey = { owned: [], touched: [], foreign: [], inTheWay: [] };

  function walk(folder: string): void {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const path = posix.join(folder, entry.name);
      if (entry.isDirectory() && (earlierFolders.has(path) || nextFolders.has(path))) walk(path);
      else if (entry.isFile() && listed.has(path)) {
        survey.owned.push(path);
        if (sha256(readFileSync(join(root, path))) !== listed.get(path)) survey.touched.push(path);
      } else {
        survey.foreign.push(path);
        if (next.has(path) || nextFolders.has(path)) survey.inTheWay.push(path);
      }
    }
  }
  walk('.');
  const present = new Set(survey.owned);
  return { ...survey, touched: [...survey.touched, ...[...listed.keys()].filter((path) => !present.has(path))] };
}
