import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { COMMANDS } from '../src/commands/index.ts';
import { asFlag } from '../src/commands/option-flags.ts';
import { REPOSITORY } from './helpers.ts';

it.each([
  [['allowEmpty'], '--allow-empty'],
  [['deployer', 'flux'], '--deployer flux'],
  [['skipNodes'], '--skip nodes'],
  [['builtinOverlays', 'false'], '--no-builtin-overlays'],
  [['valuesFiles', 'a=FILE'], '--values a=FILE'],
])('spells the option %j as %s', (option, flag) => expect(asFlag(...option)).toBe(flag));

it('has a flag for each option that a library names in a message', () => {
  const packages = join(REPOSITORY, 'packages');
  const sources = readdirSync(packages).flatMap((name) =>
    readdirSync(join(packages, name, 'src'), { recursive: true })
      .filter((path) => path.endsWith('.ts'))
      .map((path) => readFileSync(join(packages, name, 'src', path), 'utf8')),
  );
  const names = [...sources.join().matchAll(/optionName\('(\w+)'/g)].map(([, name]) => name);
  const flags = Object.values(COMMANDS).flatMap(({ flags = {} }) => Object.keys(flags).map((name) => `--${name}`));
  expect(names).toContain('data');
  expect(names.filter((name) => !flags.includes(asFlag(name).split(' ')[0]))).toEqual([]);
});
