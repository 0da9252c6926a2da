import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect, openSnapshot, takeSnapshot } from '@aicr/cluster';
import { parseYaml } from '@aicr/schema';
import { readForUpgradeCheck } from '@aicr/upgrade-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { codeBlocks } from '../../../tools/docs/readme.ts';
import { crd } from '../../../tools/stack/index.ts';
import { startCluster } from '../../../tools/test-cluster/index.ts';
import { REPOSITORY } from './helpers.ts';
import { CASES, catalog, faultsOf, recipeWith, rowIn } from './precondition-cases.ts';

const LIVE = CASES.filter(({ faulty }) => faulty.objects?.length);
const isCrd = ({ kind }) => kind === 'CustomResourceDefinition';

function crdFor({ apiVersion, kind }) {
  const [group] = apiVersion.split('/');
  const isBuiltIn = !group.includes('.') || group.endsWith('.k8s.io');
  return isBuiltIn ? [] : crd(`${kind.toLowerCase()}s.${group}`, { kind, scope: 'Namespaced' });
}

let cluster;
let connection;

beforeAll(async () => {
  cluster = await startCluster();
  const objects = LIVE.flatMap(({ faulty, healthy }) => [faulty, ...healthy].flatMap((state) => state.objects ?? []));
  const definitions = new Map(objects.flatMap(crdFor).map((definition) => [definition.metadata.name, definition]));
  const role = codeBlocks(readFileSync(join(REPOSITORY, 'docs/rbac.md'), 'utf8'), 'yaml')
    .map((text) => parseYaml({ name: 'rbac.md', text }))
    .find(({ metadata }) => metadata?.name === 'aicr-upgrade-check');
  await cluster.apply([
    ...definitions.values(),
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default', namespace: 'default' } },
    role,
    {
      ...{ apiVersion: role.apiVersion, kind: 'ClusterRoleBinding', metadata: role.metadata },
      roleRef: { kind: 'ClusterRole', name: role.metadata.name },
      subjects: [{ kind: 'User', name: 'checker' }],
    },
  ]);
  const canList = ['auth', 'can-i', 'list', 'secrets', '-A', '--as', 'checker'];
  await cluster.waitFor(async () => (await cluster.run('kubectl', canList)).stdout.startsWith('yes'));
  connection = await connect({ kubeconfig: await cluster.kubeconfigFor({ user: 'checker' }), env: {} });
});

afterAll(async () => {
  connection?.close();
  await cluster?.stop();
});

/** The faults that the cluster shows to the documented role. A snapshot must show the same, and hold no secret. */
async function faultsIn(state, testCase) {
  const { objects = [] } = state;
  await cluster.apply(objects);
  try {
    const recipe = recipeWith({ [testCase.component]: { version: testCase.from } });
    const snapshot = await takeSnapshot(connection.reader(), [
      (reader) => readForUpgradeCheck(recipe, catalog, reader),
    ]);
    const text = JSON.stringify(snapshot);
    expect(text).not.toContain('hunter2');
    const live = await rowIn(state, testCase, connection.reader());
    const saved = await rowIn(state, testCase, openSnapshot({ name: 'snapshot.json', text }).reader);
    expect(saved.requires).toEqual(live.requires);
    return faultsOf(live);
  } finally {
    await Promise.all(objects.filter((object) => !isCrd(object)).map((object) => cluster.delete(object)));
  }
}

it.each(LIVE)('$component $from to $to finds $cause, and passes what only looks like it', async (testCase) => {
  expect(await faultsIn(testCase.faulty, testCase)).toEqual([expect.stringMatching(/^unmet: /)]);
  for (const state of testCase.healthy) expect(await faultsIn(state, testCase)).toEqual([]);
});
