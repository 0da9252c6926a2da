import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { USAGE } from './index.ts';

const [given, ...vitestArgs] = process.argv.slice(2);
// pnpm runs scripts from the workspace root, and keeps the caller's folder in INIT_CWD.
const data = given && resolve(process.env.INIT_CWD ?? '.', given);
if (!data || !statSync(data, { throwIfNoEntry: false })?.isDirectory()) {
  console.error(data ? `${data} is not a folder.\n${USAGE}` : USAGE);
  process.exit(2);
}

const env = { ...process.env, AICR_INTEROP_DATA: data };
for (const args of [['build'], ['exec', 'vitest', 'run', '--project', 'interop', ...vitestArgs]]) {
  const { status } = spawnSync('pnpm', args, { env, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}
