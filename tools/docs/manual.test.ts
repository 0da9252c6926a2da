import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { rbacRules } from '@aicr/cluster';
import { distinctQueries, loadCatalog, resolveRecipe } from '@aicr/resolver';
import { loadUpgrades, parseYaml, testsOf } from '@aicr/schema';
import { readinessReads } from '@aicr/validator';
import { describe, expect, it } from 'vitest';
import { aicr, BIN, folderWith, REPOSITORY } from '../../packages/cli/test/helpers.ts';
import { generatedPages } from './pages.ts';
import { codeBlocks, readmeSection } from './readme.ts';

const read = (path) => readFileSync(join(REPOSITORY, path), 'utf8');
const yamlIn = (page) => codeBlocks(read(page), 'yaml').map((text) => parseYaml({ name: page, text }));
const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(REPOSITORY, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

describe('the README', () => {
  const cwd = folderWith();
  cpSync(join(REPOSITORY, 'examples/validate'), join(cwd, 'examples/validate'), { recursive: true });
  cpSync(join(REPOSITORY, 'examples/upgrade'), join(cwd, 'examples/upgrade'), { recursive: true });

  it('starts with a command that passes, and shows a real report', async () => {
    const { commands, shown } = readmeSection('aicr');
    expect(await aicr(commands[0], { cwd })).toMatchObject({
      code: 0,
      stderr: '',
      stdout: expect.stringMatching(/^Ready: /m),
    });
    const { code, stdout } = await aicr(['nodes', '--snapshot', 'examples/validate/converging.snapshot.json'], { cwd });
    expect([code, stdout.split('\n')]).toEqual([1, expect.arrayContaining(shown)]);
  });

  it('has upgrade commands that do what it says', async () => {
    const { commands, shown } = readmeSection('I am upgrading');
    const results = await Promise.all(commands.map((args) => aicr(args, { cwd })));
    expect(results.map(({ code }) => code)).toEqual([1, 1, 0]);
    expect(results[0].stdout.split('\n')).toEqual(expect.arrayContaining(shown));
  });

  it('links to every page', () => {
    expect(PAGES.slice(1).filter((page) => !read('README.md').includes(`(${page}`))).toEqual([]);
  });
});

it.each(Object.entries(generatedPages()))('%s is what pnpm docs:generate writes', (path, text) => {
  expect(read(path)).toBe(text);
});

it.each(PAGES)('%s links only to files and headings that exist', (page) => {
  const anchors = (path) =>
    [...read(path).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...read(page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(join(REPOSITORY, target)) || (anchor && !anchors(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

it('documents a role that covers every built-in recipe', () => {
  const [{ rules }] = yamlIn('docs/rbac.md');
  const catalog = loadCatalog();
  const needed = rbacRules(distinctQueries(catalog).flatMap((query) => readinessReads(resolveRecipe(catalog, query))));
  const permissions = (some) =>
    some.flatMap(({ apiGroups: [group], resources, verbs }) =>
      resources.flatMap((resource) => verbs.map((verb) => `${verb} ${resource}.${group}`)),
    );
  expect(permissions(needed).filter((permission) => !permissions(rules).includes(permission))).toEqual([]);
});

it('documents a role that covers every group that the built-in records and contracts name', () => {
  const [, { rules }] = yamlIn('docs/rbac.md');
  const catalog = loadCatalog();
  const withOwnRule = rules.slice(0, -1).flatMap(({ apiGroups }) => apiGroups);
  const named = [...catalog.registry.keys()]
    .flatMap((name) => loadUpgrades(catalog, name)?.document ?? [])
    .flatMap((document) => [
      ...testsOf(document).map(({ test }) => test),
      ...(document.transitions ?? []).flatMap(({ affectedResources = [] }) => affectedResources),
    ])
    .flatMap(({ group }) => (group === undefined || withOwnRule.includes(group) ? [] : group));
  const refs = distinctQueries(catalog).flatMap((query) => resolveRecipe(catalog, query).componentRefs);
  const ofContracts = [...refs, ...catalog.registry.values()].flatMap(({ crds = [] }) =>
    crds.map((crd) => crd.replace(/^[^.]+\./, '')),
  );
  expect(rules.at(-1).apiGroups).toEqual([...new Set([...named, ...ofContracts])].sort());
});

it('shows catalog files that pass the lint', async () => {
  const files = PAGES.flatMap((page) => codeBlocks(read(page), 'yaml')).flatMap((text) => {
    const [, path] = /^# [\w-]+\/(\S+\.yaml)\n/.exec(text) ?? [];
    return path ? [[path, text]] : [];
  });
  expect(files.length).toBeGreaterThanOrEqual(3);
  expect(await aicr(['lint', '--data', folderWith(Object.fromEntries(files))])).toMatchObject({ code: 0 });
});

function withExtra(version) {
  const recipe = parseYaml({ name: 'installed.yaml', text: read('examples/upgrade/installed.yaml') });
  return { componentRefs: [...recipe.componentRefs, { name: 'extra', source: 'https://charts.example.com', version }] };
}

it.each([
  ['the same recipe', withExtra('1.0.0'), '', 0, 'Unchanged'],
  ['a blocked upgrade', read('examples/upgrade/target.yaml'), '', 1, 'blocked'],
  ['an upgrade with no record', withExtra('1.1.0'), '', 1, 'extra@1.0.0..1.1.0'],
  ['that upgrade once it is accepted', withExtra('1.1.0'), 'extra@1.0.0..1.1.0 # read\n', 0, 'accepted'],
])('has a CI gate that judges %s, and shows the plan', (_, proposed, accepted, code, text) => {
  const [check, show] = yamlIn('docs/ci.md').find(([{ name }]) => name === 'Check the upgrade');
  const cwd = folderWith({
    'recipe.yaml': withExtra('1.0.0'),
    'proposed.yaml': proposed,
    'accepted.txt': accepted,
  });
  const runner = { GITHUB_BASE_REF: 'main', RUNNER_TEMP: cwd, GITHUB_STEP_SUMMARY: 'summary.md' };
  const env = { PATH: process.env.PATH, HOME: cwd, NODE: process.execPath, BIN, ...runner };
  const step = (run) => spawnSync('bash', ['-ec', `aicr() { "$NODE" "$BIN" "$@"; }\n${run}`], { cwd, env }).status;
  step(`git init; git add recipe.yaml; git -c user.name=test -c user.email=test@example.com commit -m base
    git update-ref refs/remotes/origin/main HEAD; mv proposed.yaml recipe.yaml`);

  expect([step(check.run), step(show.run)]).toEqual([code, 0]);
  expect(readFileSync(join(cwd, 'summary.md'), 'utf8')).toContain(text);
});
