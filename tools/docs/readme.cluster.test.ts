import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ruleCrd } from '@aicr/node-readiness';
import { readArtifact } from '@aicr/schema';
import { expect, it, onTestFinished } from 'vitest';
import { aicr, folderWith, REPOSITORY } from '../../packages/cli/test/helpers.ts';
import { crd, gpuNode, standInStack } from '../stack/index.ts';
import { startCluster } from '../test-cluster/index.ts';
import { codeBlocks, readmeCommands } from './readme.ts';

it("runs the README's cluster commands on the bundle that it makes, each under its documented role", async () => {
  const cluster = await startCluster({ controllers: true });
  onTestFinished(cluster.stop);
  const options = { cwd: folderWith(), env: { KUBECONFIG: cluster.kubeconfig } };
  cpSync(join(REPOSITORY, 'examples/node-gate'), join(options.cwd, 'examples/node-gate'), { recursive: true });
  const { offline, live } = readmeCommands();
  for (const args of offline.slice(0, 2)) await aicr(args, options);
  await cluster.addNode(gpuNode('gpu-1'));
  await cluster.apply(standInStack(readArtifact(join(options.cwd, 'bundle')).recipe));

  // A kind that is not served would need no permission.
  await cluster.apply([
    ruleCrd(),
    crd('applications.argoproj.io', { kind: 'Application', version: 'v1alpha1', scope: 'Namespaced' }),
    crd('jobsets.jobset.x-k8s.io', { kind: 'JobSet' }),
  ]);
  const roles = codeBlocks(readFileSync(join(REPOSITORY, 'docs/rbac.md'), 'utf8'), 'yaml');
  await cluster.kubectl(['apply', '-f', '-'], { input: roles.join('---\n') });
  async function under(names, args) {
    const account = names.join('.');
    const KUBECONFIG = await cluster.kubeconfigFor({ serviceAccount: account });
    for (const name of names) {
      const binding = [`${account}.${name}`, `--clusterrole=aicr-${name}`, `--serviceaccount=default:${account}`];
      await cluster.kubectl(['create', 'clusterrolebinding', ...binding]);
    }
    return aicr(args, { ...options, env: { KUBECONFIG } });
  }

  const [upgrade, ready, plan] = live;
  expect(await under(['validate'], ready)).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Ready: /m) });
  // The stand-ins were applied without Helm, so their versions cannot be known.
  expect(await under(['upgrade-check'], upgrade)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('installed-unmanaged'),
    stderr: '',
  });
  expect(await under(['node-gate-plan'], plan)).toMatchObject({ code: 0, stdout: expect.stringContaining('gpu-1') });
  expect(await under(['validate', 'upgrade-check'], ['snapshot', '-r', 'bundle'])).toMatchObject({ code: 0 });
});
