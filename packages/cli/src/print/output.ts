import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  fstatSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, extname } from 'node:path';
import { escapeControls, toYaml } from '@aicr/schema';
import { unwritable } from '../failure.ts';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

function writeAtomically(path: string, text: string): void {
  const existing = existsSync(path) ? statSync(path) : undefined;
  // A device or a pipe cannot be replaced, only written to.
  if (existing && !existing.isFile()) {
    writeFileSync(path, text);
    return;
  }
  const target = existing ? realpathSync(path) : path;
  const partial = `${target}.${process.pid}.tmp`;
  // Without a listener, a signal would end the process with the partial file still there.
  const carryOn = () => {};
  for (const signal of STOP_SIGNALS) process.on(signal, carryOn);
  try {
    writeFileSync(partial, text, { mode: existing?.mode, flag: 'wx', flush: true });
    if (existing) chmodSync(partial, existing.mode);
    renameSync(partial, target);
  } finally {
    if (existsSync(partial)) rmSync(partial);
    for (const signal of STOP_SIGNALS) process.off(signal, carryOn);
  }
}

async function writeStdout(text: string): Promise<void> {
  const stdout = fstatSync(1);
  // To a file, process.stdout writes once, and takes whatever part fitted on the disk for the whole.
  if (!process.stdout.isTTY && (stdout.isFile() || stdout.isCharacterDevice())) return writeFileSync(1, text);
  // `main` listens for the errors of this stream.
  return new Promise((resolve) => process.stdout.write(text, () => resolve()));
}

export const isStdout = (output: string | undefined): output is undefined | '-' | '/dev/stdout' =>
  output === undefined || output === '-' || output === '/dev/stdout';

/** For a run that may be long, whose result would otherwise be lost at its end. */
export function checkWritable(output: string | undefined): void {
  if (isStdout(output) || existsSync(output)) return;
  try {
    accessSync(dirname(output), constants.W_OK);
  } catch (error) {
    throw unwritable(output, error);
  }
}

/** Writes a command's result to the `--output` file, whole or not at all, or else to stdout. */
export async function writeResult(text: string, output?: string): Promise<void> {
  try {
    if (isStdout(output)) await writeStdout(text);
    else writeAtomically(output, text);
  } catch (error) {
    throw unwritable(isStdout(output) ? 'stdout' : output, error);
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
  return format === 'json' ? `${escapeControls(JSON.stringify(value, null, 2))}\n` : toYaml(value);
}
