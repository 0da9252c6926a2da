import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { aicr, folderWith } from './helpers.ts';

const overlay = (ref) => ({
  apiVersion: 'aicr.run/v1',
  kind: 'RecipeMetadata',
  metadata: { name: 'site' },
  spec: { componentRefs: [ref] },
});

it('refuses to bundle when --data is forgotten, or has an edit that the recipe lacks', async () => {
  const site = (replicaCount) =>
    folderWith({
      'overlays/site.yaml': overlay({ name: 'cert-manager', overrides: { replicaCount } }),
      'components/cert-manager/values.yaml': { siteValue: 1 },
    });
  const cwd = folderWith();
  const run = (...args) => aicr(args, { cwd });
  expect((await run('recipe', '--data', site(2), '-o', 'recipe.yaml')).stderr).toContain(
    'and so drops fullnameOverride',
  );
  const [given, forgotten, edited] = await Promise.all(
    [['--data', site(2)], [], ['--data', site(3)]].map((flags, index) =>
      run('bundle', '-r', 'recipe.yaml', '-o', `b${index}`, ...flags),
    ),
  );
  expect(given.code).toBe(0);
  expect(readFileSync(join(cwd, 'b0/README.md'), 'utf8')).toContain('--to . --data ');
  expect(forgotten).toMatchObject({ code: 2, stderr: expect.stringContaining('pass --data') });
  expect(edited).toMatchObject({ code: 2, stderr: expect.stringContaining('overlays/site.yaml') });
});

it("gives no verdict without the site's records, from a recipe or from its bundle", async () => {
  const steps = [{ steps: [{ id: 'ask', description: 'Ask the platform team.' }] }];
  const cwd = folderWith({
    'site/upgrades/cert-manager.yaml': {
      apiVersion: 'aicr.run/v1beta1',
      kind: 'ComponentUpgrades',
      component: 'cert-manager',
      transitions: [
        { from: '<1.21.0', to: '>=1.21.0', verdict: 'blocked', summary: 'Not yet.', stepsByDeployer: steps },
      ],
    },
    'old.yaml': { componentRefs: [{ name: 'cert-manager', source: 'https://charts.jetstack.io', version: 'v1.20.2' }] },
  });
  const run = (...args) => aicr(args, { cwd });
  await run('recipe', '--data', 'site', '-o', 'new.yaml');
  await run('bundle', '-r', 'new.yaml', '--data', 'site', '-o', 'bundle');
  const check = (to, ...flags) =>
    run('upgrade-check', '--from', 'old.yaml', '--to', to, '-d', 'helm', '-t', 'json', ...flags);
  const [given, ...forgotten] = await Promise.all([
    check('new.yaml', '--data', 'site'),
    check('new.yaml'),
    check('bundle'),
  ]);
  expect(given.json().components.find(({ component }) => component === 'cert-manager').verdict).toBe('blocked');
  for (const result of forgotten)
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('needs upgrades/cert-manager.yaml') });
});
