import { existsSync, fstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { CHECKSUMS_FILE, digestsIn, InputError, isStdin, onInput } from '@aicr/schema';
import { isSameFile, replacedFile } from './write.ts';

/** Whether the bundle in `folder` has this file among its own. */
function isPartOfBundle(file: string, folder: string): boolean {
  const checksums = join(folder, CHECKSUMS_FILE);
  const path = relative(realpathSync(folder), realpathSync(file)).replaceAll(sep, '/');
  if (!existsSync(checksums)) return false;
  return path === CHECKSUMS_FILE || digestsIn(readFileSync(checksums, 'utf8')).has(path);
}

/** From now on, reading the file that `output` would replace is bad input, under whatever name it is read. */
export function protectInputs(output: string | undefined): void {
  const replaced = replacedFile(output);
  if (!output || !replaced) return;
  onInput((path) => {
    if (!isStdin(path) && !existsSync(path)) return;
    const input = isStdin(path) ? fstatSync(0) : statSync(path);
    if (input.isDirectory() ? isPartOfBundle(output, path) : isSameFile(input, replaced))
      throw new InputError([
        { file: output, message: 'is an input of this command, so --output must name another file' },
      ]);
  });
}

/** For a result that people go on to edit, which a second run must not replace. */
export function refuseToReplace(output: string | undefined): void {
  if (replacedFile(output)?.size)
    throw new InputError([{ file: output, message: 'already exists; write to a new file, then merge the two' }]);
}
