import { describeSystemError, InputError } from '@aicr/schema';
import { EXIT, type ExitCode } from './exit.ts';
import { notice } from './print/notice.ts';

export function unwritable(file: string, cause: unknown): InputError {
  return new InputError([{ file, message: `cannot be written: ${describeSystemError(cause)}` }], { cause });
}

/** Prints why a command could not run, and picks its exit code. Errors are told apart by name to keep their packages unloaded. */
export function reportFailure(thrown: unknown): ExitCode {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  const lines = error.message.split('\n').filter((line) => line.trim());
  const isUsage = 'oclif' in error;
  if (error.name === 'InputError') for (const line of lines) notice(`error: ${line}`);
  else for (const [index, line] of lines.entries()) notice(index === 0 ? `error: ${line}` : line);
  if (isUsage && !error.message.includes('--help')) notice('See more help with --help');

  if (isUsage || error.name === 'InputError') return EXIT.badInput;
  if (process.env.AICR_DEBUG) console.error(error);
  else if (error.name !== 'ClusterError') notice('This is a fault in aicr. Set AICR_DEBUG=1 to see where it happened.');
  return EXIT.couldNotCheck;
}
