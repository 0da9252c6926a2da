import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { renderAccess } from '@aicr/validator/job';
import { expect, it, onTestFinished } from 'vitest';
import { BIN } from '../../../packages/cli/test/helpers.ts';
import { namespace, workload } from '../../../tools/stack/index.ts';
import { startCluster, waitFor } from '../../../tools/test-cluster/index.ts';
import { startDaemon } from '../../../tools/test-cluster/processes.ts';

const IMAGE = 'registry.example.com/aicr:test';
const COMPILED = fileURLToPath(new URL('../dist/main.js', import.meta.url));

const recipeFor = (name) => ({
  componentRefs: [{ name, readiness: { namespace: 'shop', selector: { part: name } } }],
});

it('answers each request with a Job', async () => {
  const cluster = await startCluster({ controllers: true });
  onTestFinished(() => cluster.stop());
  cluster.kubelet.addImage(IMAGE, [process.execPath, BIN]);
  await cluster.addNode({ name: 'node-1' });
  const account = { name: 'validator', namespace: 'default' };
  await cluster.apply([
    namespace('shop'),
    workload('Deployment', 'shop', 'web', { labels: { part: 'web' } }),
    ...renderAccess({ name: 'readiness', phase: 'deployment' }, recipeFor('web'), account),
  ]);
  await cluster.kubectl(['rollout', 'status', '-n', 'shop', 'deployment/web']);

  const controller = startDaemon(
    [process.execPath, COMPILED, IMAGE, account.name],
    join(cluster.dir, 'controller.log'),
    cluster.env,
  );
  onTestFinished(() => controller.kill());

  const requests = { healthy: recipeFor('web'), missing: recipeFor('database'), malformed: {} };
  await cluster.apply(
    Object.entries(requests).map(([name, recipe]) => ({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name, labels: { 'example.com/validation': 'requested' } },
      data: { 'recipe.yaml': JSON.stringify(recipe) },
    })),
  );
  const answers = await waitFor(async () => {
    controller.assertRunning();
    const { items } = await cluster.request(
      'GET',
      '/api/v1/namespaces/default/configmaps?labelSelector=example.com/validation',
    );
    const labels = items.map(({ metadata }) => [metadata.name, metadata.labels['example.com/validation']]);
    return labels.every(([, value]) => value !== 'requested') && Object.fromEntries(labels);
  });
  expect(answers).toEqual({ healthy: 'ready', missing: 'not-ready', malformed: 'unknown' });
});
