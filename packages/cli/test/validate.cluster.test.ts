import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadCatalog, resolveRecipe } from '@aicr/resolver';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import {
  CLUSTER_POLICY_CRD,
  clusterPolicy,
  crd,
  gpuNode,
  namespace,
  standInStack,
  tuning,
  workload,
} from '../../../tools/stack/index.ts';
import { freePort, startCluster } from '../../../tools/test-cluster/index.ts';
import { aicr, folderWith, startAicr } from './helpers.ts';

const RECIPES = {
  'h100-eks-ubuntu-inference-dynamo': {
    service: 'eks',
    accelerator: 'h100',
    os: 'ubuntu',
    intent: 'inference',
    platform: 'dynamo',
  },
  'h100-gke-cos-training': { service: 'gke', accelerator: 'h100', os: 'cos', intent: 'training' },
};

const fileOf = (recipe) => join(folderWith({ 'recipe.yaml': recipe }), 'recipe.yaml');
const findings = (report, status) =>
  [report, ...report.components, ...(report.nodes ?? [])]
    .flatMap((part) => part.findings)
    .filter((finding) => finding.status === status);

let cluster;
const start = (path, ...args) =>
  startAicr(['validate', '-r', path, '-t', 'json', ...args], { env: { KUBECONFIG: cluster.kubeconfig } });
const validate = (path, ...args) => start(path, ...args).done;
const converge = (path) => validate(path, '--wait', '--timeout', '90s');

/** Waits for the controllers to bring about a failure that `matches`, and returns it. */
const failureLike = (path, matches) =>
  cluster.waitFor(async () => findings((await validate(path)).json(), 'failed').find(matches));

describe.each(Object.entries(RECIPES))('%s', (name, criteria) => {
  const recipe = resolveRecipe(loadCatalog(), criteria);
  const path = fileOf(recipe);
  const nodeInfo = criteria.os === 'cos' ? { osImage: 'Container-Optimized OS from Google' } : {};
  const [tuningName] = recipe.componentRefs.flatMap(({ nodeTunings = [] }) => nodeTunings);

  beforeAll(async () => {
    cluster = await startCluster({ controllers: true });
  });
  afterAll(() => cluster?.stop());

  /** For the tests that need the stack up, whether or not the first one has run. */
  async function install() {
    await Promise.all(['gpu-1', 'gpu-2'].map((node) => cluster.addNode(gpuNode(node, { nodeInfo }))));
    await cluster.apply(standInStack(recipe));
    expect((await converge(path)).code).toBe(0);
  }

  it('fails at each stage of converging, and passes afterwards', async () => {
    const reasons = async () => {
      const { code, json } = await validate(path);
      expect(code).toBe(1);
      return new Set(findings(json(), 'failed').map(({ reason }) => reason));
    };
    expect(recipe.metadata.appliedOverlays).toContain(name);
    expect(await reasons()).toContain('not-found');

    const taints = [{ key: 'nodewright.nvidia.com', value: 'runtime-required', effect: 'NoSchedule' }];
    await cluster.kubelet.set('pending');
    await cluster.addNode(gpuNode('gpu-1', { nodeInfo }));
    await cluster.addNode(gpuNode('gpu-2', { nodeInfo, taints }));
    await cluster.apply(standInStack(recipe));
    await cluster.apply([clusterPolicy('notReady'), tuning('NodeWright', tuningName, 'in_progress')]);
    expect([...(await reasons())]).toEqual(expect.arrayContaining(['pods-unready', 'not-ready', 'not-complete']));

    await cluster.kubelet.reset();
    await cluster.apply([clusterPolicy(), tuning('NodeWright', tuningName)]);
    await cluster.waitFor(async () => (await reasons()).size === 1, { timeoutMs: 90_000 });
    expect([...(await reasons())]).toEqual(['startup-taint']);

    await cluster.addNode(gpuNode('gpu-2', { nodeInfo, taints: [] }));
    const { code, json } = await converge(path);
    expect({ code, status: json().status, context: json().context }).toEqual({
      code: 0,
      status: 'ready',
      context: cluster.context,
    });
  });

  it('only reads, asks nothing twice, and reads no event or Secret when healthy', async () => {
    await install();
    const requests = await cluster.requestsDuring(() => validate(path));
    const uris = requests.map(({ requestURI }) => requestURI);
    expect(new Set(requests.map(({ verb }) => verb))).toEqual(new Set(['get', 'list']));
    expect(new Set(uris).size).toBe(uris.length);
    expect(uris.filter((uri) => /secrets|configmaps|events/.test(uri.split('?')[0].split('/').at(-1)))).toEqual([]);
    expect(uris.filter((uri) => uri.startsWith('/apis/apps/'))).toHaveLength(3);
  });

  it.each([
    ['kube-prometheus-stack', 'StatefulSet', 'monitoring', 'prometheus-kube-prometheus-prometheus'],
    ['cert-manager', 'Deployment', 'cert-manager', 'cert-manager-webhook'],
  ])(
    'fails %s when its %s %s/%s is down or missing, live and from a snapshot',
    async (component, kind, inNamespace, workloadName) => {
      await install();
      await cluster.kubelet.set('crash-looping', `${workloadName}:`);
      await failureLike(path, ({ object, causes }) => object?.name === workloadName && causes);
      const live = (await validate(path)).json();
      expect(live.components.filter(({ status }) => status !== 'ready').map(({ name }) => name)).toEqual([component]);

      const snapshot = join(folderWith(), 'snapshot.json');
      expect((await aicr(['snapshot', '-r', path, '-k', cluster.kubeconfig, '-o', snapshot])).code).toBe(0);
      const offline = await aicr(['validate', '-r', path, '--snapshot', snapshot, '-t', 'json']);
      const { context, checkedAt } = live;
      expect({ ...offline.json(), context, checkedAt }).toEqual({
        ...live,
        snapshot: expect.objectContaining({ file: snapshot }),
      });

      await cluster.kubectl(['delete', kind, '-n', inNamespace, workloadName]);
      expect(findings((await validate(path)).json(), 'failed')).toMatchObject([
        { object: { name: workloadName }, reason: 'not-found' },
      ]);
      await cluster.kubelet.reset();
    },
  );
});

it('stays unready through a whole node-by-node driver upgrade', async () => {
  cluster = await startCluster({ controllers: true });
  onTestFinished(() => cluster.stop());
  const names = ['gpu-1', 'gpu-2'];
  const STATE = 'nvidia.com/gpu-driver-upgrade-state';
  const nodeSelector = { 'nvidia.com/gpu.deploy.driver': 'true' };
  const driver = (image) =>
    workload('DaemonSet', 'gpu', 'driver', { image, nodeSelector, spec: { updateStrategy: { type: 'OnDelete' } } });
  const mark = (name, state, unschedulable = false) =>
    cluster.request('PATCH', `/api/v1/nodes/${name}`, {
      metadata: { labels: { ...nodeSelector, [STATE]: state } },
      spec: { unschedulable },
    });
  const updated = async () => (await cluster.request('GET', '/apis/apps/v1/namespaces/gpu/daemonsets/driver')).status;
  const recipe = {
    componentRefs: [{ name: 'gpu', readiness: { namespace: 'gpu' }, customChecks: ['clusterPolicyReady'] }],
  };
  const path = fileOf(recipe);
  for (const name of names) {
    await cluster.addNode(gpuNode(name));
    await mark(name, 'upgrade-done');
  }
  // The policy says ready throughout, as the real one does at the start and near the end.
  await cluster.apply([namespace('gpu'), CLUSTER_POLICY_CRD, clusterPolicy(), driver('driver:1')]);
  expect((await converge(path)).code).toBe(0);

  await cluster.apply(driver('driver:2'));
  const waiting = start(path, '--wait', '--timeout', '150s');
  await cluster.waitFor(() => waiting.output.stderr.includes('waiting for'));
  const reasonsNow = async () => findings((await validate(path)).json(), 'failed').map(({ reason }) => reason);
  await cluster.waitFor(async () => (await reasonsNow()).includes('rollout-unfinished'));
  for (const name of names) await mark(name, 'upgrade-required');
  for (const [index, name] of names.entries()) {
    expect(await reasonsNow()).toContain('driver-upgrade-unfinished');
    await mark(name, 'pod-restart-required', true);
    await cluster.kubectl(['delete', 'pod', '-n', 'gpu', '--field-selector', `spec.nodeName=${name}`, '--wait=false']);
    await cluster.waitFor(async () => {
      const { updatedNumberScheduled, numberReady } = await updated();
      return updatedNumberScheduled === index + 1 && numberReady === names.length;
    });
    await mark(name, 'uncordon-required');
    expect(await reasonsNow()).toContain('driver-upgrade-running');
    expect(waiting.child.exitCode).toBeNull();
    await mark(name, 'upgrade-done');
  }
  expect((await waiting.done).code).toBe(0);
});

it('answers --selector from the snapshot of a large cluster as the cluster does', async () => {
  cluster = await startCluster();
  onTestFinished(() => cluster.stop());
  const TYPE = 'node.kubernetes.io/instance-type';
  const ofType = (name, type, labels) => gpuNode(name, { labels: { [TYPE]: type, pool: name, ...labels } });
  const nodes = [
    ...Array.from({ length: 160 }, (_, index) => ({ name: `cpu-${index}`, labels: { [TYPE]: 'm5.large' } })),
    ofType('first', 'one', { 'nvidia.com/gpu.count': '8' }),
    ofType('second', 'another', { 'nvidia.com/gpu.present': 'true' }),
    ofType('unlabelled', 'g5.48xlarge'),
  ];
  await Promise.all(nodes.map((node) => cluster.addNode(node)));
  const recipe = fileOf({ componentRefs: [{ name: 'gpu', customChecks: ['gpuNodesReady'] }] });
  const snapshot = join(folderWith(), 'snapshot.json');
  await aicr(['snapshot', '-r', recipe, '-k', cluster.kubeconfig, '-o', snapshot]);
  for (const [selector, names] of [
    ['pool', ['first', 'second', 'unlabelled']],
    ['pool=second', ['second']],
    ['pool=unlabelled', ['unlabelled']],
    ['pool=none', []],
  ]) {
    for (const source of [
      ['-k', cluster.kubeconfig],
      ['-s', snapshot],
    ]) {
      const run = await aicr(['nodes', '--selector', selector, ...source, '-t', 'json']);
      expect([run.code, run.json().nodes.map(({ name }) => name)]).toEqual([names.length > 0 ? 0 : 1, names]);
    }
  }
});

describe('a small stack', () => {
  const recipeFor = (name, rest) =>
    fileOf({ componentRefs: [{ name, namespace: name, readiness: { namespace: name }, ...rest }] });

  async function deploy(name, kind, options) {
    await cluster.apply([namespace(name), workload(kind, name, name, options)]);
    return recipeFor(name);
  }

  beforeAll(async () => {
    cluster = await startCluster({ controllers: true });
    await Promise.all(['gpu-1', 'gpu-2'].map((name) => cluster.addNode(gpuNode(name))));
    await converge(await deploy('mine', 'Deployment'));
  });
  afterEach(() => cluster.kubelet.reset());
  afterAll(() => cluster?.stop());

  it.each([
    ['crash-loop', 'StatefulSet', /pod crash-loop-0 on gpu-\d: container main keeps crashing \(CrashLoopBackOff/],
    ['image-pull', 'Deployment', /container main cannot pull image-pull:1/],
  ])('gives %s as the cause of a failed %s', async (state, kind, message) => {
    await cluster.kubelet.set(state === 'crash-loop' ? 'crash-looping' : 'unpullable', `${state}:`);
    const { causes } = await failureLike(await deploy(state, kind), (finding) => finding.causes?.[0].reason === state);
    expect(causes[0].message).toMatch(message);
  });

  it('says why a pod cannot be scheduled', async () => {
    const path = await deploy('nowhere', 'Deployment', { nodeSelector: { pool: 'none' } });
    const { causes } = await failureLike(path, (finding) => finding.causes?.[0].reason === 'unschedulable');
    expect(causes[0].message).toContain("didn't match Pod's node affinity/selector");
  });

  it.each(['Deployment', 'DaemonSet'])('says that admission refuses the pods of a %s', async (kind) => {
    const name = `refused-${kind.toLowerCase()}`;
    const metadata = { name, labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } };
    await cluster.apply([{ ...namespace(name), metadata }, workload(kind, name, name)]);
    const { causes } = await failureLike(
      recipeFor(name),
      (finding) => finding.causes?.[0].reason === 'admission-refused',
    );
    expect(causes[0].message).toContain('violates PodSecurity');
  });

  it('blames a dead node for its missing pod, and still fails', async () => {
    await cluster.addNode({ name: 'dead', labels: { pool: 'dead' }, ready: false });
    // Left dead, it would take later tests' pods and become their cause.
    onTestFinished(() => cluster.addNode({ name: 'dead', ready: true }));
    await cluster.kubelet.set('pending', 'on-dead-node:');
    const path = await deploy('on-dead-node', 'DaemonSet', { nodeSelector: { pool: 'dead' } });
    expect(await failureLike(path, ({ node }) => node)).toMatchObject({ node: 'dead', reason: 'node-not-ready' });
    expect((await validate(path)).json()).toMatchObject({ status: 'not-ready', summary: { failed: 1 } });
    expect((await validate(path, '--max-unavailable-nodes', '1')).json()).toMatchObject({
      status: 'ready',
      nodes: [{ name: 'dead', tolerated: true }],
    });
  });

  it('checks the GPU nodes with no recipe, live and from a snapshot', async () => {
    await cluster.addNode({ name: 'new', labels: { 'node.kubernetes.io/instance-type': 'p5.48xlarge' } });
    onTestFinished(() => cluster.kubectl(['delete', 'node', 'new']));
    const live = await aicr(['nodes', '-k', cluster.kubeconfig, '-t', 'json']);
    expect([live.code, live.json().nodes.map(({ name, status }) => `${name} ${status}`)]).toEqual([
      1,
      ['gpu-1 ready', 'gpu-2 ready', 'new not-ready'],
    ]);
    const snapshot = join(folderWith(), 'snapshot.json');
    await aicr(['snapshot', '-r', recipeFor('mine'), '-k', cluster.kubeconfig, '-o', snapshot]);
    expect((await aicr(['nodes', '-s', snapshot, '-t', 'json'])).json().nodes).toEqual(live.json().nodes);
  });

  it('fails a stuck rollout that old pods hide, unless told to skip rollouts', async () => {
    const path = await deploy('stuck', 'Deployment');
    await converge(path);
    await cluster.kubelet.set('unpullable', 'stuck:2');
    await deploy('stuck', 'Deployment', { image: 'stuck:2' });
    expect(await failureLike(path, ({ causes }) => causes?.[0].reason === 'image-pull')).toMatchObject({
      check: 'rollout',
    });
    expect((await validate(path, '--skip', 'rollout')).code).toBe(0);
  });

  it('works under a Role, where a 403 affects only the checks that needed that read', async () => {
    const path = recipeFor('mine');
    const kubeconfig = await cluster.kubeconfigFor({ serviceAccount: 'reader', namespace: 'mine' });
    await cluster.kubectl([
      'create',
      'role',
      'reader',
      '-n',
      'mine',
      '--verb=get,list',
      '--resource=namespaces,deployments,daemonsets,statefulsets',
    ]);
    await cluster.kubectl([
      'create',
      'rolebinding',
      'reader',
      '-n',
      'mine',
      '--role=reader',
      '--serviceaccount=mine:reader',
    ]);
    await cluster.waitFor(async () => (await validate(path, '-k', kubeconfig)).code === 0);

    const both = fileOf({
      componentRefs: [
        { name: 'mine', readiness: { namespace: 'mine' } },
        { name: 'theirs', crds: ['things.example.com'] },
      ],
    });
    const { code, json } = await validate(both, '-k', kubeconfig);
    expect(code).toBe(3);
    expect(json().components.map(({ status }) => status)).toEqual(['ready', 'unknown']);
    expect(findings(json(), 'error')).toMatchObject([
      { reason: 'forbidden', message: expect.stringMatching(/get.*customresourcedefinitions/) },
    ]);
  });

  it('skips the GPU checks whose kinds are not served, and fails a ClusterPolicy that is served but absent', async () => {
    const path = recipeFor('mine', { customChecks: ['clusterPolicyReady', 'skyhookReady'], nodeTunings: ['tuning'] });
    await cluster.apply(crd('dynamomodels.nvidia.com'));
    const { code, json } = await validate(path);
    expect([code, findings(json(), 'skipped').map(({ check }) => check)]).toEqual([
      0,
      ['clusterPolicyReady', 'skyhookReady'],
    ]);
    await cluster.apply(crd('clusterpolicies.nvidia.com', { kind: 'ClusterPolicy' }));
    expect(await failureLike(path, () => true)).toMatchObject({ check: 'clusterPolicyReady', reason: 'not-found' });
  });

  it('lists what is still unready, and why, at the deadline', async () => {
    await cluster.kubelet.set('crash-looping', 'never:');
    const path = await deploy('never', 'Deployment');
    await failureLike(path, ({ causes }) => causes?.[0].reason === 'crash-loop');
    let result;
    const requests = await cluster.requestsDuring(async () => {
      result = await validate(path, '--wait', '--timeout', '3s');
    });
    const { code, json } = result;
    const ofDeployments = requests.filter(({ objectRef }) => objectRef?.resource === 'deployments');
    // Nothing is listed again once the watch is open.
    expect(ofDeployments.map(({ verb }) => verb).slice(-2)).toEqual(['list', 'watch']);
    expect(code).toBe(1);
    expect(findings(json(), 'failed')).toMatchObject([
      { object: { name: 'never' }, causes: [{ reason: 'crash-loop' }] },
    ]);
  });

  it.each(['yaml', 'json'])('reads a kubectl dump in %s, and cannot check a kind that it lacks', async (format) => {
    await cluster.apply([workload('DaemonSet', 'default', 'dumped'), workload('StatefulSet', 'default', 'dumped')]);
    const dump = async (kinds) =>
      join(folderWith({ dump: await cluster.kubectl(['get', kinds, '-A', '-o', format]) }), 'dump');
    expect((await validate(recipeFor('mine'), '--snapshot', await dump('ns,deploy,ds,sts'))).code).toBe(0);
    const { code, json } = await validate(recipeFor('mine'), '--snapshot', await dump('ns,deploy,sts'));
    expect([code, findings(json(), 'error').map(({ reason }) => reason)]).toEqual([3, ['not-captured']]);
  });

  it('reports on a fleet in which one cluster is dead', async () => {
    const kubeconfig = join(folderWith(), 'fleet');
    writeFileSync(kubeconfig, readFileSync(cluster.kubeconfig));
    const config = (...args) => cluster.kubectl(['config', '--kubeconfig', kubeconfig, ...args]);
    await config('set-cluster', 'dead', `--server=https://127.0.0.1:${await freePort()}`);
    await config('set-credentials', 'dead', '--token=none');
    await config('set-context', 'dead', '--cluster=dead', '--user=dead');

    const args = [
      'validate',
      '-r',
      recipeFor('mine'),
      '-k',
      kubeconfig,
      '--context',
      'dead',
      '--context',
      cluster.context,
    ];
    const { code, json } = await aicr([...args, '-t', 'json']);
    expect(code).toBe(3);
    expect(json()).toMatchObject({
      status: 'unknown',
      clusters: [
        { context: 'dead', status: 'unknown' },
        { context: cluster.context, status: 'ready' },
      ],
    });
    expect((await aicr(args)).stdout).toMatch(/^mine +unknown +ready$/m);
  });

  it('waits for a CRD that does not exist yet, through an API server restart', async () => {
    const waiting = start(recipeFor('mine', { crds: ['lates.example.com'] }), '--wait', '--timeout', '120s');
    await cluster.waitFor(() => waiting.output.stderr.includes('waiting for mine'));
    await cluster.restartApiServer();
    await cluster.apply(crd('lates.example.com'));
    expect((await waiting.done).code).toBe(0);
  });
});
