import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { aicr, folderWith } from './helpers.ts';
import { fileWith } from './upgrade-fixtures.ts';

const ref = (name, more) => ({ name, source: 'https://charts.example.com', chart: name, version: '1.0.0', ...more });
const recipeOf = (...componentRefs) => fileWith({ componentRefs });
const diff = (from, to, ...args) => aicr(['diff', '--from', from, '--to', to, ...args]);

describe.concurrent('diff between files', () => {
  it('lists versions, places, values and components, and prints no credential', async () => {
    const values = (replicas, password) => ({ replicas, env: [{ name: 'DB_PASSWORD', value: password }] });
    const from = recipeOf(ref('web', { overrides: values(1, 'planted-one') }), ref('old'), ref('steady'));
    const moved = { version: '1.1.0', namespace: 'other', overrides: values(2, 'planted-two') };
    const result = await diff(from, recipeOf(ref('web', moved), ref('new'), ref('steady')), '-t', 'json');
    expect(result.json()).toMatchObject({
      status: 'different',
      components: [
        { component: 'new', change: 'added' },
        { component: 'old', change: 'removed' },
        {
          ...{ component: 'web', from: '1.0.0', to: '1.1.0' },
          install: [{ path: 'namespace', from: 'web', to: 'other' }],
          values: [{ path: 'env' }, { path: 'replicas', from: 1, to: 2 }],
        },
      ],
      unchanged: ['steady'],
    });
    expect([result.code, result.stdout]).toEqual([1, expect.not.stringContaining('planted')]);
  });

  it('prints no text from the values of a sensitive recipe', async () => {
    const componentRefs = [ref('web', { overrides: { replicas: 2, owner: 'planted', args: ['--a=planted-too'] } })];
    const { stdout } = await diff(fileWith({ metadata: { sensitive: true }, componentRefs }), recipeOf(ref('web')));
    expect(stdout).toContain('replicas: 2 -> unset');
    expect(stdout).not.toContain('planted');
  });

  it('cannot say "same" of values that one side does not show', async () => {
    const result = await diff(recipeOf(ref('web', { valuesFile: 'missing.yaml' })), recipeOf(ref('web')));
    expect(result).toMatchObject({ code: 3, stdout: expect.stringContaining('Could not compare') });
  });

  it.each([
    ['helm', '001-web/upstream.env'],
    ['helmfile', 'helmfile.yaml'],
    ['flux', 'web/helmrelease.yaml'],
    ['argocd', '001-web/application.yaml'],
    ['argocd-helm', '001-web/application.yaml'],
  ])(
    'finds a %s bundle the same as its recipe, until the version or the chart in %s is edited',
    async (deployer, file) => {
      const [recipe, bundle] = [recipeOf(ref('web', { overrides: { volume: { emptyDir: {} } } })), folderWith()];
      const repo = deployer.startsWith('helm') ? [] : ['--repo', 'https://git.example.com/stack.git'];
      await aicr(['bundle', '-r', recipe, '--deployer', deployer, '-o', bundle, ...repo]);
      expect(await diff(recipe, bundle)).toMatchObject({ code: 0, stdout: expect.stringContaining('Same') });
      writeFileSync(join(bundle, file), readFileSync(join(bundle, file), 'utf8').replaceAll('1.0.0', '2.0.0'));
      expect((await diff(recipe, bundle, '-t', 'json')).json().components).toMatchObject([
        { from: '1.0.0', to: '2.0.0' },
      ]);
      expect((await aicr(['upgrade-check', '--from', recipe, '--to', bundle])).code).toBe(1);
      const text = readFileSync(join(bundle, file), 'utf8');
      writeFileSync(join(bundle, file), text.replace(/(CHART='|chart: (\S+\/)?)web/, '$1other'));
      expect((await diff(recipe, bundle, '-t', 'json')).json().components[0].install).toEqual([
        { path: 'chart', from: 'web', to: 'other' },
      ]);
    },
  );

  it.each(
    ['helm', 'helmfile', 'flux', 'argocd'].flatMap((deployer) => ['https', 'oci'].map((scheme) => [deployer, scheme])),
  )('finds the repository that was edited in a %s bundle of an %s chart', async (deployer, scheme) => {
    const [from, to] = ['charts', 'elsewhere'].map((host) => `${scheme}://${host}.example.com/stable`);
    const [recipe, bundle] = [recipeOf(ref('web', { source: from })), folderWith()];
    await aicr(['bundle', '-r', recipe, '--deployer', deployer, '-o', bundle]);
    expect((await diff(recipe, bundle)).code).toBe(0);
    const deployed = /(upstream\.env|helmfile\.yaml|application\.yaml|sources\/.*)$/;
    for (const file of readdirSync(bundle, { recursive: true }).filter((path) => deployed.test(path))) {
      const text = readFileSync(join(bundle, file), 'utf8');
      writeFileSync(join(bundle, file), text.replaceAll('charts.example.com', 'elsewhere.example.com'));
    }
    expect((await diff(recipe, bundle, '-t', 'json')).json().components[0].install).toEqual([
      { path: 'source', from, to },
    ]);
  });
});
