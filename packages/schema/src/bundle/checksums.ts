import { groupBy } from '../yaml/values.ts';

export const CHECKSUMS_FILE = 'checksums.txt';

/** The digests that `sha256sum` lists, by path. A file of an incomplete bundle has two: the old and the new one. */
export function digestsIn(checksums: string): Map<string, string[]> {
  const lines = groupBy(checksums.matchAll(/^([0-9a-f]{64}) {2}(.+)$/gm), ([, , path = '']) => path);
  return new Map([...lines].map(([path, each]) => [path, each.map(([, digest = '']) => digest)]));
}
