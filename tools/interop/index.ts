import { join } from 'node:path';

export const USAGE =
  "Usage: pnpm test:interop DIR [vitest arguments]\nDIR holds other projects' data: Go AICR's catalog and recipes, and rendered charts.";

/** A path inside the folder that was given to `pnpm test:interop`. */
export function interopData(...segments: string[]): string {
  const root = process.env.AICR_INTEROP_DATA;
  if (!root) throw new Error(`AICR_INTEROP_DATA is not set. ${USAGE}`);
  return join(root, ...segments);
}
