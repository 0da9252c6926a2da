// Captures examples/validate again: `pnpm build && pnpm tool tools/examples/capture.ts`.
import { mkdirSync } from 'node:fs';
import { readArtifact } from '@aicr/schema';
import { aicr } from '../cli.ts';
import { clusterPolicy, gpuNode, standInStack, tuning } from '../stack/index.ts';
import { output, startCluster } from '../test-cluster/index.ts';

const FOLDER = 'examples/validate';
const RECIPE = `${FOLDER}/recipe.yaml`;

const cluster = await startCluster({ controllers: true });
function cli(...args: string[]): Promise<string> {
  const [node = '', ...rest] = aicr(...args);
  return output(node, rest, { env: cluster.env });
}

try {
  mkdirSync(FOLDER, { recursive: true });
  await cli('recipe', '--service=eks', '--accelerator=h100', '--os=ubuntu', '--intent=training', '-o', RECIPE);
  for (const name of ['gpu-1', 'gpu-2']) {
    const labels = { ...gpuNode(name).labels, 'node.kubernetes.io/instance-type': 'p5.48xlarge' };
    await cluster.addNode(
      gpuNode(name, { labels, allocatable: { 'nvidia.com/gpu': '8', 'vpc.amazonaws.com/efa': '32' } }),
    );
  }
  await cluster.apply(standInStack(readArtifact(RECIPE).recipe));
  await cli('validate', '-r', RECIPE, '--wait');
  await cli('snapshot', '-r', RECIPE, '-o', `${FOLDER}/ready.snapshot.json`);

  // Not the device plugin: a real kubelet would then stop offering the node's GPUs.
  await cluster.kubelet.set(
    'crash-looping',
    ({ metadata, spec }) => metadata.name.startsWith('nvidia-dcgm-exporter-') && spec.nodeName === 'gpu-2',
  );
  await cluster.request('PATCH', '/api/v1/nodes/gpu-1/status', { status: { allocatable: { 'nvidia.com/gpu': '7' } } });
  await cluster.apply([clusterPolicy('notReady'), tuning('NodeWright', 'tuning', 'in_progress')]);
  await cluster.waitFor(async () =>
    (await cli('validate', '-r', RECIPE, '--no-fail-on-error')).includes('1/2 pods ready'),
  );
  await cli('snapshot', '-r', RECIPE, '-o', `${FOLDER}/converging.snapshot.json`);
} finally {
  await cluster.stop();
}
