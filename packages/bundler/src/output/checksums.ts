import { compareText, digestsIn } from '@aicr/schema';
import { sha256 } from '../digest.ts';
import type { Files } from '../release.ts';

/** Starts checksums.txt while a folder is changed file by file. lib.sh refuses to deploy such a folder. */
const INCOMPLETE = '# incomplete: aicr is writing this bundle, or was interrupted. Run aicr bundle again.\n';

export interface Checksums {
  digests: Map<string, string[]>;
  incomplete: boolean;
}

/** In the format of `sha256sum`. */
export function formatChecksums(files: Files): string {
  const sorted = [...files].sort(([a], [b]) => compareText(a, b));
  return sorted.map(([path, text]) => `${sha256(text)}  ${path}\n`).join('');
}

/** Lists the files of both bundles, so that the next run knows them all as its own if this one is killed. */
export function interimChecksums({ digests }: Checksums, next: Files): string {
  const earlier = [...digests].flatMap(([path, each]) => each.map((digest) => `${digest}  ${path}\n`));
  return INCOMPLETE + earlier.join('') + formatChecksums(next);
}

export function parseChecksums(text: string): Checksums {
  return { digests: digestsIn(text), incomplete: text.startsWith(INCOMPLETE) };
}
