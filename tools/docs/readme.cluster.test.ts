import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { readArtifact } from '@aicr/schema';
import { expect, it, onTestFinished } from 'vitest';
import { aicr, folderWith, REPOSITORY } from '../../packages/cli/test/helpers.ts';
import { gpuNode, standInStack } from '../stack/index.ts';
import { startCluster } from '../test-cluster/index.ts';
import { readmeCommands } from './readme.ts';

it("runs the README's cluster commands on the bundle that it makes", async () => {
  const cluster = await startCluster({ controllers: true });
  onTestFinished(cluster.stop);
  const options = { cwd: folderWith(), env: { KUBECONFIG: cluster.kubeconfig } };
  cpSync(join(REPOSITORY, 'examples/node-gate'), join(options.cwd, 'examples/node-gate'), { recursive: true });
  const { offline, live } = readmeCommands();
  for (const args of offline.slice(0, 2)) await aicr(args, options);
  await cluster.addNode(gpuNode('gpu-1'));
  await cluster.apply(standInStack(readArtifact(join(options.cwd, 'bundle')).recipe));

  const [upgrade, ready, plan] = live;
  expect(await aicr(ready, options)).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Ready: /m) });
  // The stand-ins were applied without Helm, so their versions cannot be known.
  expect(await aicr(upgrade, options)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('installed-unmanaged'),
  });
  expect(await aicr(plan, options)).toMatchObject({ code: 0, stdout: expect.stringContaining('gpu-1') });
});
