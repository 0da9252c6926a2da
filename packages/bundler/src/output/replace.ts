import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { CHECKSUMS_FILE } from '@aicr/schema';
import { type Contents, isClusterValues, keptModes } from './keep.ts';
import { SET_ASIDE } from './lock.ts';
import { foldersOf, type Survey } from './survey.ts';

export interface Replacement {
  target: string;
  /** A private folder on the same file system. */
  work: string;
  files: Contents['files'];
  /** Unset if the target does not exist. */
  survey?: Survey;
}

type ModeOf = ReturnType<typeof keptModes>;

const folderMode = (path: string, modeOf: ModeOf) => modeOf(path, 0o777) | 0o700;

function writeTree(root: string, files: Contents['files'], modeOf: ModeOf): void {
  for (const folder of foldersOf(files.keys())) mkdirSync(join(root, folder), folderMode(folder, modeOf));
  for (const [path, text] of files) {
    const isScript = typeof text === 'string' && text.startsWith('#!');
    writeFileSync(join(root, path), text, { mode: modeOf(path, isScript ? 0o777 : 0o666) });
  }
}

function removeEmptyFolders(root: string, paths: Iterable<string>): void {
  for (const folder of [...foldersOf(paths)].reverse().map((folder) => join(root, folder))) {
    if (existsSync(folder) && statSync(folder).isDirectory() && readdirSync(folder).length === 0) rmdirSync(folder);
  }
}

/** Writes the bundle aside and renames it into place. If this stops half way, the lock puts the earlier one back. */
export function replaceFolder({ target, work, files, survey }: Replacement, newMode: number): void {
  const [fresh, earlier] = [join(work, 'new'), join(work, SET_ASIDE)];
  mkdirSync(fresh, newMode);
  writeTree(fresh, files, survey ? keptModes(survey) : (_, usual) => usual);
  if (survey) {
    chmodSync(fresh, statSync(target).mode);
    renameSync(target, earlier);
  }
  renameSync(fresh, target);
}

/**
 * Changes a folder that must stay, one rename at a time. `interim` stands in for checksums.txt meanwhile, so that any
 * later run can finish the work. After an error, the earlier files are put back.
 */
export function replaceFiles({ target, work, files, survey }: Required<Replacement>, interim: string): void {
  const { owned, modes } = survey;
  const modeOf = keptModes(survey);
  const changed = new Map([...files].filter(([path, text]) => !owned.get(path)?.bytes.equals(Buffer.from(text))));
  const leaving = [...owned.keys()].filter((path) => !files.has(path));
  if (changed.size + leaving.length === 0) return;

  const [fresh, backup, first] = [join(work, 'new'), join(work, 'backup'), join(work, 'interim')];
  const stage = (root: string, contents: Contents['files'], mode = modeOf) => {
    mkdirSync(root);
    writeTree(root, contents, mode);
  };
  const arriving = [...changed.keys()].filter((path) => path !== CHECKSUMS_FILE);
  const replaced = [...owned].filter(([path]) => changed.has(path) || !files.has(path) || path === CHECKSUMS_FILE);
  stage(first, new Map([[CHECKSUMS_FILE, interim]]));
  stage(fresh, changed.set(CHECKSUMS_FILE, files.get(CHECKSUMS_FILE) ?? ''));
  stage(backup, new Map(replaced.map(([path, { bytes }]) => [path, bytes])), (path, usual) => modes.get(path) ?? usual);

  const touched = new Set<string>();
  function put(root: string, path: string): void {
    for (const folder of foldersOf([path])) {
      mkdirSync(join(target, folder), { recursive: true, mode: folderMode(folder, modeOf) });
    }
    renameSync(join(root, path), join(target, path));
    touched.add(path);
  }
  function remove(path: string): void {
    rmSync(join(target, path), { force: true });
    touched.add(path);
  }
  try {
    put(first, CHECKSUMS_FILE);
    for (const path of leaving.filter((path) => !isClusterValues(path))) remove(path);
    for (const path of arriving) put(fresh, path);
    // The user's values are never in the work folder alone.
    for (const path of leaving.filter(isClusterValues)) remove(path);
    removeEmptyFolders(target, leaving);
    put(fresh, CHECKSUMS_FILE);
  } catch (error) {
    for (const path of [...touched].reverse()) {
      if (owned.has(path)) put(backup, path);
      else remove(path);
    }
    removeEmptyFolders(target, arriving);
    throw error;
  }
}
