import { existsSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { describeSystemError, InputError, toYaml } from '@aicr/schema';

function writeAtomically(path: string, text: string): void {
  const existing = existsSync(path) ? statSync(path) : undefined;
  // A device or a pipe cannot be replaced, only written to.
  if (existing && !existing.isFile()) {
    writeFileSync(path, text);
    return;
  }
  const target = existing ? realpathSync(path) : path;
  const partial = `${target}.${process.pid}.tmp`;
  try {
    writeFileSync(partial, text, { mode: existing?.mode, flag: 'wx', flush: true });
    renameSync(partial, target);
  } finally {
    if (existsSync(partial)) rmSync(partial);
  }
}

function writeStdout(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    // A reader that has seen enough, as `head` has, is not a failure.
    process.stdout.write(text, (error) =>
      error && (error as NodeJS.ErrnoException).code !== 'EPIPE' ? reject(error) : resolve(),
    );
  });
}

export const isStdout = (output: string | undefined): output is undefined | '-' =>
  output === undefined || output === '-';

/** Writes a command's result to the `--output` file, whole or not at all, or else to stdout. */
export async function writeResult(text: string, output?: string): Promise<void> {
  try {
    if (isStdout(output)) await writeStdout(text);
    else writeAtomically(output, text);
  } catch (error) {
    const file = isStdout(output) ? 'stdout' : output;
    throw new InputError([{ file, message: `cannot be written: ${describeSystemError(error)}` }], { cause: error });
  }
}

const FORMAT_BY_EXTENSION: Record<string, string> = {
  '.json': 'json',
  '.yaml': 'yaml',
  '.yml': 'yaml',
  '.md': 'markdown',
  '.xml': 'junit',
};

/** `--format`, else the format that the `--output` file's extension stands for, else the first of `formats`. */
export function chooseFormat<F extends string>(
  formats: readonly [F, ...F[]],
  flags: { format?: F; output?: string },
): F {
  const implied = FORMAT_BY_EXTENSION[extname(flags.output ?? '')];
  return flags.format ?? formats.find((format) => format === implied) ?? formats[0];
}

export function serialise(value: unknown, format: 'json' | 'yaml'): string {
  return format === 'json' ? `${JSON.stringify(value, null, 2)}\n` : toYaml(value);
}
