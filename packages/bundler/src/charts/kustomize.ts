import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { type ComponentRef, describeSystemError, InputError, maskCredentials } from '@aicr/schema';
import type { Manifest } from './generate.ts';

const BUILDERS = [
  ['kustomize', 'build'],
  ['kubectl', 'kustomize'],
] as const;
const LIMITS = { maxBuffer: 64 * 1024 * 1024, timeout: 300_000 };

function targetOf({ name, source, path = '', tag }: ComponentRef): string {
  if (!source && (tag || !path))
    throw new InputError(`${name} is a Kustomize component with no ${tag ? 'source for its tag' : 'source or path'}`);
  if (!source) return resolve(path);
  if (!/^\w/.test(source))
    throw new InputError(`${name}.source: found "${source}", expected the URL of a Git repository`);
  const folder = path && `//${path.replace(/^\/+/, '')}`;
  return `${source.replace(/\/+$/, '')}${folder}${tag ? `?ref=${encodeURIComponent(tag)}` : ''}`;
}

/** Builds a Kustomize component with the user's own kustomize, or else kubectl. */
export function buildKustomization(ref: ComponentRef): Manifest {
  const target = targetOf(ref);
  for (const [program, verb] of BUILDERS) {
    const { error, status, stdout, stderr } = spawnSync(program, [verb, target], { encoding: 'utf8', ...LIMITS });
    if ((error as NodeJS.ErrnoException | undefined)?.code === 'ENOENT') continue;
    if (status === 0 && !error && stdout.trim()) return { path: 'kustomized.yaml', text: stdout, templated: false };
    const cause = error ? describeSystemError(error) : stderr.trim() || 'it gave no objects';
    throw new InputError(
      maskCredentials(`${ref.name}: ${program} ${verb} ${target} failed: `) + maskCredentials(cause),
    );
  }
  throw new InputError(
    `${ref.name} is a Kustomize component, and neither kustomize nor kubectl is on PATH to build it`,
  );
}
