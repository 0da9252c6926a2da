import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { FAULTS, faultProxies } from '../../../tools/fault-proxy/index.ts';
import { smiOutput } from '../../../tools/nvidia-smi/index.ts';
import { gpuNode, namespace, standInStack } from '../../../tools/stack/index.ts';
import { startCluster, type TestCluster, waitFor } from '../../../tools/test-cluster/index.ts';
import { aicr, BIN, folderWith, startAicr } from './helpers.ts';

const IMAGE = 'registry.example.com/aicr:test';
const GPU_IMAGE = 'registry.example.com/cuda:test';
const NODES = ['gpu-1', 'gpu-2', 'gpu-3'];

const recipe = {
  componentRefs: [
    {
      name: 'gpu-operator',
      namespace: 'gpu',
      readiness: { namespace: 'gpu' },
      customChecks: ['gpuNodesReady'],
      values: { driver: { version: '580.65.06' } },
    },
  ],
  validation: { deployment: { checks: ['check-nvidia-smi'] } },
};
const validators = [
  { name: 'check-nvidia-smi', phase: 'deployment', args: [`--gpu-image=${GPU_IMAGE}`, '--concurrency=2'] },
];
const folder = folderWith({
  'recipe.yaml': recipe,
  'data/validators/catalog.yaml': { apiVersion: 'aicr.run/v1', kind: 'ValidatorCatalog', validators },
  // A container's HOME is a folder named after its pod, and so after its node.
  'bin/nvidia-smi': `#!/bin/sh\ncd "$(dirname "$0")"; case $HOME in *gpu-3*) cat gpu-3 ;; *) cat healthy ;; esac\n`,
  'bin/healthy': smiOutput(),
  'bin/gpu-3': smiOutput({ pending: 'Yes' }),
});
const flags = ['-r', join(folder, 'recipe.yaml'), '--data', join(folder, 'data'), '--image', IMAGE, '-n', 'strict'];

let cluster: TestCluster;
const start = (...args) =>
  startAicr(['validate', '--in-cluster', '--format=json', ...flags, ...args], {
    env: { KUBECONFIG: cluster.kubeconfig },
  });
const testPods = async () =>
  (await cluster.request('GET', '/api/v1/pods?labelSelector=aicr.run/validator=nvidia-smi')).items;

async function occupy(...nodes) {
  const containers = [{ name: 'train', image: 'train', resources: { limits: { 'nvidia.com/gpu': '1' } } }];
  await cluster.apply(
    nodes.map((name) => ({ apiVersion: 'v1', kind: 'Pod', metadata: { name }, spec: { nodeName: name, containers } })),
  );
  onTestFinished(() => cluster.kubectl(['delete', 'pod', ...nodes]).then(() => {}));
}

beforeAll(async () => {
  chmodSync(join(folder, 'bin/nvidia-smi'), 0o755);
  vi.stubEnv('PATH', `${join(folder, 'bin')}${delimiter}${process.env.PATH}`);
  cluster = await startCluster({ controllers: true });
  cluster.kubelet.addImage(IMAGE, [process.execPath, BIN]);
  cluster.kubelet.addImage(GPU_IMAGE, []);
  const taints = [{ key: 'dedicated', value: 'gpu', effect: 'NoSchedule' }];
  await Promise.all([
    cluster.addNode({ name: 'cpu' }),
    ...NODES.map((name) => cluster.addNode({ ...gpuNode(name), taints })),
  ]);
  const metadata = { name: 'strict', labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } };
  await cluster.apply([...standInStack(recipe), { ...namespace('strict'), metadata }]);
  await cluster.kubectl(['wait', 'deployment', '--all', '-n', 'gpu', '--for=condition=Available', '--timeout=90s']);
});
afterAll(async () => {
  vi.unstubAllEnvs();
  await cluster?.stop();
});
afterEach(async () => {
  await cluster.kubelet.reset();
  await waitFor(async () => (await cluster.kubectl(['get', 'job,pod', '-n', 'strict', '-o', 'name'])) === '');
});

it('fails the node with a fault, passes the healthy one, and names the busy one', async () => {
  await occupy('gpu-2');
  const run = await start().done;
  const { findings, nodes } = run.json();
  expect(findings).toMatchObject([
    {
      status: 'passed',
      nodes: ['gpu-1'],
      message: 'gpu-1: nvidia-smi shows 8 GPUs with no fault, on driver 580.65.06',
    },
    { status: 'skipped', nodes: ['gpu-2'], reason: 'node-busy' },
  ]);
  expect(nodes.filter(({ status }) => status !== 'ready')).toMatchObject([
    { name: 'gpu-3', findings: [{ check: 'check-nvidia-smi', status: 'failed', reason: 'row-remap-pending' }] },
  ]);
  expect(run.code).toBe(1);
});

it('is no pass when every node is busy', async () => {
  await occupy(...NODES);
  const run = await start().done;
  expect([run.code, run.json().findings.at(-1).reason]).toEqual([3, 'nothing-checked']);
});

it('takes all GPUs of two nodes at a time, and leaves no pod behind when interrupted', async () => {
  await cluster.kubelet.set('ready', GPU_IMAGE);
  const run = start();
  const pods = await waitFor(async () => {
    const bound = (await testPods()).filter(({ status }) => status.phase === 'Running');
    return bound.length >= 2 && bound;
  });
  expect(
    pods.map(({ spec }) => [
      spec.nodeName,
      spec.containers[0].resources.limits['nvidia.com/gpu'],
      spec.automountServiceAccountToken,
    ]),
  ).toEqual([
    ['gpu-1', '8', false],
    ['gpu-2', '8', false],
  ]);
  expect(await cluster.kubectl(['get', 'job', '-n', 'strict', '-o', 'name'])).not.toContain('gpu-3');
  run.child.kill('SIGINT');
  expect((await run.done).code).toBe(3);
});

it('starts after the readiness Job when rendered with --wait, and then completes', async () => {
  await occupy('gpu-3');
  await cluster.kubelet.set('pending', ({ metadata }) => metadata.labels?.['aicr.run/validator'] === 'readiness');
  const { stdout: input } = await aicr(['job', 'render', ...flags, '--wait']);
  const polls = await cluster.requestsDuring(async () => {
    await cluster.kubectl(['apply', '-f', '-'], { input });
    const isPoll = ({ verb, objectRef, user }) =>
      verb === 'list' && objectRef.resource === 'jobs' && user.username.includes('nvidia-smi');
    await waitFor(async () => (await cluster.requestsDuring(() => sleep(2100))).some(isPoll), { intervalMs: 0 });
  });
  expect(polls.filter(({ verb, user }) => verb === 'create' && user.username.includes('nvidia-smi'))).toEqual([]);
  await cluster.kubelet.reset();
  await cluster.kubectl([
    'wait',
    'job',
    '-l',
    'aicr.run/validator=check-nvidia-smi',
    '-n',
    'strict',
    '--for=condition=Complete',
    '--timeout=90s',
  ]);
  await cluster.kubectl(['delete', '-f', '-'], { input });
});

it.each([
  [undefined, undefined],
  ['500', /^GET \/api\/v1\/nodes/],
  ['403', /^GET .*\/jobs\/owner/],
  ['cut body', /^GET \/api\/v1\/pods.*gpu-1/],
  ['403', /^POST .*\/jobs/],
  ['403', /^GET .*\/jobs\/.*gpu-1/],
  ['500', /^GET .*gpu-1.*\/log/],
])('passes only if no read fails: %s at %s', async (fault, at) => {
  await occupy('gpu-3');
  const template = { spec: { restartPolicy: 'Never', containers: [{ name: 'idle', image: IMAGE }] } };
  const metadata = { name: 'owner', namespace: 'strict' };
  await cluster.apply([{ apiVersion: 'batch/v1', kind: 'Job', metadata, spec: { suspend: true, template } }]);
  const proxy = await (await faultProxies(cluster))({ fault, at });
  const { code, stdout } = await aicr(['job', 'nvidia-smi', '--job=owner', `--gpu-image=${GPU_IMAGE}`], {
    env: { KUBECONFIG: proxy.kubeconfig, AICR_NAMESPACE: 'strict', AICR_RUN_ID: 'faults' },
  });
  proxy.close();
  await cluster.kubectl(['delete', 'job', 'owner', '-n', 'strict']);
  expect([code, proxy.injected() > 0], stdout).toEqual(fault ? [3, true] : [0, false]);
  expect(stdout).toMatch(FAULTS[fault]?.cause ?? /gpu-1, gpu-2: nvidia-smi shows/);
});
