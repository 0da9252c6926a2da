import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { aicr, REPOSITORY } from './helpers.ts';

const { commands } = JSON.parse(readFileSync(join(REPOSITORY, 'packages/cli/oclif.manifest.json'), 'utf8'));

it.each(Object.keys(commands))('%s has examples, which use only flags that it has', (id) => {
  const { examples, flags } = commands[id];
  const known = Object.values(flags).flatMap(({ name, char }) => [`--${name}`, `--no-${name}`, `-${char}`]);
  const used = examples.flatMap(
    (example) =>
      (example.command ?? example)
        .split('<%= config.bin %>')
        .at(-1)
        .split('|')[0]
        .match(/(?<= )--?[a-z-]+/g) ?? [],
  );
  expect(examples.length).toBeGreaterThan(0);
  expect(used.filter((flag) => !known.includes(flag))).toEqual([]);
});

it.each([
  [['val'], 'validate'],
  [['node-gate', ''], 'manifests plan run --help'],
  [['node-gate', 'plan', '--sn'], '--snapshot'],
  [['validate', '-r', 'x', '--format', 'j'], 'json junit'],
  [['validate', '--no-f'], '--no-fail-on-error'],
  [['validate', '-r', ''], ''],
])('bash completes %j to %j', async (words, expected) => {
  const typed = `COMP_WORDS=(aicr ${words.map((word) => `'${word}'`).join(' ')}); COMP_CWORD=${words.length}; _aicr; echo "\${COMPREPLY[*]}"`;
  const input = `${(await aicr(['completion', 'bash'])).stdout}${typed}`;
  expect(execFileSync('bash', { input, encoding: 'utf8' }).trim()).toBe(expected);
});

it.each(['recipe', 'upgrades', 'node-rule'])('prints the %s schema that the package also ships', async (name) => {
  const shipped = readFileSync(join(REPOSITORY, `packages/schema/generated/${name}.schema.json`), 'utf8');
  expect((await aicr(['schema', name])).json()).toEqual({
    ...JSON.parse(shipped),
    $schema: expect.stringContaining('draft-07'),
  });
});

it.each([
  [['--version'], 0, /^aicr \d+\.\d+\.\d+\n$/],
  [[], 0, /^ +validate +Tell whether/m],
  [['node-gate'], 0, /^ +node-gate plan /m],
  [['validate', '-r', 'none.yaml', '-h'], 0, /^EXAMPLES$/m],
  [['help', 'job', 'render'], 0, /\$ aicr job render/],
  [['valdate'], 2, /command valdate not found/],
  [['recipe', 'stray'], 2, /Unexpected argument: stray/],
])('answers %j', async (args, code, text) => {
  const result = await aicr(args);
  expect([result.code, result.stdout + result.stderr]).toEqual([code, expect.stringMatching(text)]);
});
