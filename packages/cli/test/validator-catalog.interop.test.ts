import { readdirSync } from 'node:fs';
import { PHASES, readArtifact } from '@aicr/schema';
import { expect, it } from 'vitest';
import { interopData } from '../../../tools/interop/index.ts';
import { aicr } from './helpers.ts';

const data = interopData('aicr-v0.11.1', 'recipes');
const resolved = interopData('aicr-v0.11.1', 'resolved');
const COVERED = ['operator-health', 'expected-resources', 'gpu-operator-version'];

it.each(readdirSync(resolved).filter((name) => name.endsWith('.yaml')))(
  "Go AICR's validators become Jobs for %s",
  async (name) => {
    const path = `${resolved}/${name}`;
    for (const phase of PHASES) {
      const checks = (readArtifact(path).recipe.validation?.[phase]?.checks ?? []).filter(
        (check) => !COVERED.includes(check),
      );
      const expected = phase === 'deployment' ? ['readiness', ...checks] : checks;
      if (expected.length === 0) continue;
      const run = await aicr([
        'job',
        'render',
        '-r',
        path,
        '--data',
        data,
        '--phase',
        phase,
        '--image=example.com/aicr:1',
        '--format=json',
      ]);
      expect(run.stderr).toBe('');
      const jobs = run.json().items.filter(({ kind }) => kind === 'Job');
      expect(jobs.map(({ metadata }) => metadata.labels['aicr.run/validator'])).toEqual(expected);
    }
  },
);
