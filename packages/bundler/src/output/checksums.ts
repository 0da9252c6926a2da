import { compareText } from '@aicr/schema';
import { sha256 } from '../digest.ts';
import type { Files } from '../release.ts';

export const CHECKSUMS_FILE = 'checksums.txt';

/** In the format of `sha256sum`. */
export function formatChecksums(files: Files): string {
  const sorted = [...files].sort(([a], [b]) => compareText(a, b));
  return sorted.map(([path, text]) => `${sha256(text)}  ${path}\n`).join('');
}

/** Digests by path. */
export function parseChecksums(text: string): Map<string, string> {
  return new Map([...text.matchAll(/^([0-9a-f]{64}) {2}(.+)$/gm)].map(([, digest = '', path = '']) => [path, digest]));
}
