import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { output } from '../test-cluster/processes.ts';

const repository = fileURLToPath(new URL('../..', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'aicr-install-'));
const tarballs = join(scratch, 'tarballs');
// A user's shell has none of the settings that a package manager hands to its scripts.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(package|lifecycle|command|exec|node)|npm_config_(user_agent|local_prefix)|pnpm_|NODE_PATH)/i.test(name),
  ),
);
const inScratch = (command, ...args) => output(command, args, { cwd: scratch, env });

beforeAll(() => output('pnpm', ['--filter', '@aicr/*', 'pack', '--pack-destination', tarballs], { cwd: repository }));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

async function expectWorkingCli(prefix) {
  const aicr = (...args) => inScratch(join(prefix, 'bin/aicr'), ...args);
  const example = (name) => join(repository, 'examples/validate', name);
  await aicr('recipe', '--service', 'eks', '--accelerator', 'h100', '--intent', 'training', '-o', 'recipe.yaml');
  await aicr('bundle', '-r', 'recipe.yaml', '-o', join(prefix, 'bundle'));
  expect(existsSync(join(prefix, 'bundle/deploy.sh'))).toBe(true);
  expect(await aicr('validate', '-r', example('recipe.yaml'), '--snapshot', example('ready.snapshot.json'))).toMatch(
    /^Ready: /m,
  );
}

it('installs from a tarball, with no network', async () => {
  const tarball = readdirSync(tarballs).find((name) => name.startsWith('aicr-cli-'));
  await inScratch(
    'npm',
    'install',
    '--global',
    '--offline',
    '--prefix',
    join(scratch, 'from-tarball'),
    join(tarballs, tarball),
  );
  await expectWorkingCli(join(scratch, 'from-tarball'));
});

it('installs from a git URL, with the command in the README', async () => {
  // A repository of the working tree, so that uncommitted changes are tested too.
  const copy = join(scratch, 'repository');
  const files = await output('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: repository,
  });
  for (const file of files.split('\0').filter((file) => file && existsSync(join(repository, file))))
    cpSync(join(repository, file), join(copy, file));
  const git = (...args) =>
    inScratch(
      'git',
      '-C',
      copy,
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@example.com',
      '-c',
      'commit.gpgsign=false',
      ...args,
    );
  await git('init');
  await git('add', '.');
  await git('commit', '-m', 'Everything');

  const [, command] = /`(npm install .*?)`/.exec(readFileSync(join(repository, 'README.md'), 'utf8'));
  // Refusing git URLs is npm 12's default.
  const settings = { npm_config_prefix: join(scratch, 'from-git'), npm_config_allow_git: 'none' };
  await output('sh', ['-c', command], { cwd: copy, env: { ...env, ...settings } });
  await expectWorkingCli(join(scratch, 'from-git'));
});

const PROGRAM = `
import * as bundler from '@aicr/bundler';
import { connect, type Reader } from '@aicr/cluster';
import * as nodeReadiness from '@aicr/node-readiness';
import { loadCatalog, resolveRecipe } from '@aicr/resolver';
import type { Recipe } from '@aicr/schema';
import * as upgradeCheck from '@aicr/upgrade-check';
import { type Report, validate } from '@aicr/validator';
import { renderJob } from '@aicr/validator/job';

const recipe: Recipe = resolveRecipe(loadCatalog(), { service: 'eks' });
// @ts-expect-error The types must be real ones, not \`any\`.
const wrong: number = recipe.componentRefs[0]?.name;
const connection = await connect({ kubeconfig: 'kubeconfig' });
const reader: Reader = connection.reader({ signal: AbortSignal.abort() });
const report: Report = await validate(recipe, reader);
connection.close();
console.log(report.status, typeof wrong, typeof renderJob, [bundler, nodeReadiness, upgradeCheck].every((it) => Object.keys(it).length > 0));
`;

it('gives libraries that import, with types, in a plain TypeScript project', async () => {
  const cwd = join(scratch, 'project');
  mkdirSync(cwd);
  const files = {
    'package.json': '{"type": "module"}',
    'tsconfig.json':
      '{"compilerOptions": {"module": "nodenext", "target": "es2022", "strict": true, "types": ["node"]}}',
    'main.ts': PROGRAM,
    kubeconfig:
      'current-context: a\ncontexts: [{name: a, context: {cluster: a}}]\nclusters: [{name: a, cluster: {server: "https://127.0.0.1:1"}}]',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const libraries = readdirSync(tarballs).flatMap((name) => (name.startsWith('aicr-cli-') ? [] : join(tarballs, name)));
  await output('npm', ['install', '@types/node@20', ...libraries], { cwd, env });
  await output(join(repository, 'node_modules/.bin/tsc'), [], { cwd, env });
  expect(await output(process.execPath, ['main.js'], { cwd, env })).toBe('unknown string function true\n');
});
