import { printable } from '@aicr/schema';

/** One line for the person at the terminal, kept out of the results on stdout. */
export function notice(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}
