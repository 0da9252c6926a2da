import { isStdout } from './output.ts';

const CODES = { good: 32, bad: 31, doubtful: 33, strong: 1, faint: 2 };

export type Tone = keyof typeof CODES;

/** Marks text that is already printable. */
export type Paint = (tone: Tone | undefined, text: string) => string;

export const noColour: Paint = (_tone, text) => text;

/** Colour goes only to a terminal, and never against NO_COLOR. */
export function paintFor(output: string | undefined): Paint {
  if (!isStdout(output) || !process.stdout.isTTY || process.env.NO_COLOR || process.env.TERM === 'dumb')
    return noColour;
  return (tone, text) => (tone ? `\x1b[${CODES[tone]}m${text}\x1b[0m` : text);
}
