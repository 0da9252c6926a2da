import { expect, it } from 'vitest';
import { aicr, folderWith } from './helpers.ts';

const IMAGE = ['--image', 'registry.example.com/aicr:test'];
const componentRefs = [
  { name: 'shop', namespace: 'shop', readiness: { namespace: 'shop' }, crds: ['widgets.example.com'] },
];
const cwd = folderWith({
  'recipe.yaml': { componentRefs },
  'checks.yaml': { componentRefs, validation: { conformance: { checks: ['gang-scheduling'] } } },
  'broken/validators/catalog.yaml':
    'apiVersion: aicr.run/v1\nkind: ValidatorCatalog\nvalidators:\n  - {name: a, phase: conformance}\n',
});

it('job render prints the namespace, ConfigMap, RBAC and Job', async () => {
  const placement = ['--job-node-selector', 'pool=cpu', '--job-node-toleration', 'dedicated=system:NoSchedule'];
  const { stdout } = await aicr(['job', 'render', '-r', 'recipe.yaml', ...IMAGE, '--run-id', 'nightly', ...placement], {
    cwd,
  });
  await expect(stdout).toMatchFileSnapshot('golden/job-render.yaml');
});

it.each([
  [['job', 'render', '-r', 'recipe.yaml'], '--image'],
  [['job', 'render', '-r', 'recipe.yaml', ...IMAGE, '--timeout=1m'], '--timeout needs --wait'],
  [['job', 'render', '-r', 'recipe.yaml', '--phase=performance'], 'names no validator'],
  [
    ['job', 'render', '-r', 'checks.yaml', '--phase=conformance'],
    /checks.yaml:\d+:\d+: .*unknown conformance validator "gang-scheduling"/,
  ],
  [['job', 'render', '-r', 'recipe.yaml', ...IMAGE, '--data=broken'], /catalog.yaml:4:\d+: .*"image" is missing/],
  [['validate', '-r', 'recipe.yaml', '--in-cluster'], '--image'],
  [['validate', '-r', 'recipe.yaml', ...IMAGE], '--in-cluster'],
  [['validate', '-r', 'recipe.yaml', '--no-cleanup'], '--in-cluster'],
])('%j is bad input', async (args, message) => {
  const { code, stdout, stderr } = await aicr(args, { cwd });
  expect(stderr).toMatch(message);
  expect([code, stdout]).toEqual([2, '']);
});

it('lint reports a broken validator catalog', async () => {
  expect(await aicr(['lint', '--data=broken'], { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('"image" is missing'),
  });
});

it("lint reports an overlay's checks that nothing would run", async () => {
  const validation = {
    deployment: { checks: ['operator-health', 'smi'] },
    conformance: { checks: ['probe', 'prboe'] },
  };
  const data = folderWith({
    'validators/catalog.yaml': {
      apiVersion: 'aicr.run/v1',
      kind: 'ValidatorCatalog',
      validators: [{ name: 'probe', phase: 'conformance', image: 'example.com/probe:1' }],
    },
    'overlays/site.yaml': {
      apiVersion: 'aicr.run/v1',
      kind: 'RecipeMetadata',
      metadata: { name: 'site' },
      spec: { criteria: { service: 'eks' }, validation },
    },
  });
  const run = await aicr(['lint', '--data', data, '--format=json']);
  expect(run.json().problems).toMatchObject([
    { file: expect.stringContaining('site.yaml'), field: 'spec.validation.deployment.checks[1]' },
    { file: expect.stringContaining('site.yaml'), field: 'spec.validation.conformance.checks[1]' },
  ]);
});

it.each([
  { when: 'a missing recipe', args: ['job', 'run'], path: 'absent.yaml' },
  { when: 'a file that is no recipe', args: ['job', 'run'], path: 'broken/validators/catalog.yaml' },
  { when: 'an unknown flag', args: ['job', 'run', '--from-a-later-version'], path: 'recipe.yaml' },
  { when: 'an unknown command', args: ['job', 'walk'], path: 'recipe.yaml' },
  { when: 'no cluster', args: ['job', 'run'], path: 'recipe.yaml' },
])('as a validator, $when exits 3 and so never reads as a skip', async ({ args, path }) => {
  const env = { AICR_VALIDATOR_NAME: 'readiness', AICR_RECIPE_PATH: path };
  expect((await aicr(args, { cwd, env })).code).toBe(3);
});

it('starts as a user id that the system does not know, as containers often do', async () => {
  const preload = folderWith({
    'no-user.cjs': 'require("node:os").userInfo = () => { throw new Error("no such user"); };',
  });
  const env = { NODE_OPTIONS: `--require=${preload}/no-user.cjs` };
  expect(await aicr(['job', 'render', '-r', 'recipe.yaml', ...IMAGE], { cwd, env })).toMatchObject({
    code: 0,
    stderr: '',
  });
});
