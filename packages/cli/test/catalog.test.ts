import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { githubAnnotation } from '../src/print/annotations.ts';
import { aicr, folderWith } from './helpers.ts';

const registry = (lines) => `apiVersion: aicr.run/v1\nkind: ComponentRegistry\ncomponents:\n  - name: mine\n${lines}`;

describe('aicr recipe', () => {
  const criteria = ['--service', 'gke', '--accelerator', 'h100', '--os', 'cos', '--intent', 'training'];

  it('prints the same recipe each time, with a contract on every component', async () => {
    const [first, second] = await Promise.all([1, 2].map(() => aicr(['recipe', ...criteria, '-t', 'json'])));
    expect(first).toMatchObject({ code: 0, stderr: '', stdout: second.stdout });
    expect(first.json().componentRefs.filter((ref) => !ref.readiness && !ref.crds && !ref.customChecks)).toEqual([]);
  });

  it('lists the combinations that exist, and refuses another', async () => {
    const { stdout } = await aicr(['recipe', '--list', '--service', 'gke']);
    expect(stdout).toMatch(
      /gke +a100 b200 gb200 gb300 h100 h200 +cos +inference training +dynamo kubeflow kueue nim +gpuStack=gke-default\|/,
    );
    expect(await aicr(['recipe', '--service', 'gke', '--accelerator', 'l40s'])).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('there is no recipe for l40s with service gke'),
    });
  });

  it('lists the known values for an unknown one', async () => {
    expect(await aicr(['recipe', '--service', 'eksx'])).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(/aks, eks, generic, gke/),
    });
  });
});

describe('aicr lint', () => {
  const cwd = folderWith({
    'bad/registry.yaml': registry(''),
    'good/registry.yaml': registry('    readiness: {namespace: mine, selector: app=mine}\n'),
    'fits.yaml': { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'mine', labels: { app: 'mine' } } },
    'misses.yaml': { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'mine' } },
  });
  const lint = (args, env) => aicr(['lint', '--standalone', ...args], { cwd, env });

  it('gives the position of a problem and exits 1', async () => {
    expect(await lint(['--data', 'bad'])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^bad\/registry.yaml:4:5: .*no readiness coverage/),
    });
  });

  it('annotates on GitHub Actions, without spoiling JSON', async () => {
    const env = { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: cwd };
    expect((await lint(['--data', 'bad'], env)).stdout).toMatch(/^::error file=bad\/registry.yaml,line=4,col=5::/);
    expect((await lint(['--data', 'bad', '-t', 'json'], env)).json().summary.problems).toBe(1);
  });

  it('marks no file for a problem that shows in the built-in catalog', () => {
    const problem = { file: '(built-in) registry.yaml', line: 2, column: 5, message: '100% shared' };
    expect(githubAnnotation(problem, cwd)).toBe('::error::(built-in) registry.yaml:2:5: 100%25 shared');
  });

  it('checks a contract against a render', async () => {
    expect((await lint(['--data', 'good', '--rendered', 'mine=fits.yaml'])).code).toBe(0);
    expect(await lint(['--data', 'good', '--rendered', 'mine=misses.yaml'])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/misses.yaml: mine: the selector app=mine matches no workload/),
    });
    expect((await lint(['--data', 'good', '--rendered', 'fits.yaml'])).code).toBe(2);
  });
});

it('gives Dynamo a pull secret once Grove is a release of its own', async () => {
  async function bundleWith(...data) {
    const [recipe, bundle] = ['recipe.yaml', 'bundle'].map((name) => join(folderWith(), name));
    await aicr(['recipe', ...data, '--service=eks', '--accelerator=h100', '--platform=dynamo', '-o', recipe]);
    return { bundle, ...(await aicr(['bundle', ...data, '-r', recipe, '-o', bundle, '--image-pull-secret=pull'])) };
  }
  expect(await bundleWith()).toMatchObject({ code: 2, stderr: expect.stringContaining('global.grove.install') });

  const { code, bundle } = await bundleWith('--data', join(import.meta.dirname, '../../../examples/separate-grove'));
  expect(code).toBe(0);
  const folders = readdirSync(bundle).filter((name) => /-(grove|dynamo-platform)$/.test(name));
  expect(folders.map((name) => readFileSync(join(bundle, name, 'values.yaml'), 'utf8'))).toEqual(
    Array(2).fill(expect.stringMatching(/imagePullSecrets:\s+- name: pull/)),
  );
});
