import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { strictReader } from '../../../tools/reads/index.ts';
import { allFindings, checkNodes, nodeBudget, readinessReads, validate } from '../src/index.ts';
import { aNamespace, aNode, aWorkload, IDLE, readerOf, recipeOf, troubles } from './fixtures.ts';

const GPU = { 'nvidia.com/gpu.present': 'true' };
const labelled = (labels) => ({ labels: { ...GPU, ...labels } });
const DEAD = { ready: 'Unknown' };
const CORDONED = { spec: { unschedulable: true } };
const gpuNodes = (count, changes = {}) =>
  Array.from({ length: count }, (_, index) => aNode(`n${index}`, changes[index]));
const policy = (state = 'ready', reason = 'OperandNotReady') => ({
  kind: 'ClusterPolicy',
  metadata: { name: 'cluster-policy' },
  status: { state, conditions: state === 'ready' ? [] : [{ type: 'Error', status: 'True', reason }] },
});

/** A DaemonSet with a pod on each node. Those on `down` are not ready, and those on `old` are of an earlier revision. */
function daemonSet(name, nodes, { down = [], old = [], template, spec, status } = {}) {
  const pods = nodes.map(({ metadata: { name: node } }) => ({
    kind: 'Pod',
    metadata: {
      name: `${name}-${node}`,
      namespace: 'app',
      labels: { app: name, 'pod-template-generation': old.includes(node) ? '1' : '2' },
    },
    spec: { nodeName: node },
    status: { phase: 'Running', conditions: [{ type: 'Ready', status: down.includes(node) ? 'False' : 'True' }] },
  }));
  const { length } = nodes;
  const counts = {
    desiredNumberScheduled: length,
    currentNumberScheduled: length,
    numberReady: length - down.length,
    updatedNumberScheduled: length - old.length,
  };
  return [
    aWorkload('DaemonSet', name, { spec: { template: { spec: template }, ...spec }, status: { ...counts, ...status } }),
    ...pods,
  ];
}

const OPERATOR = { readiness: { namespace: 'app' }, customChecks: ['clusterPolicyReady'] };

/** Through a reader that allows only the declared reads. */
function run(objects, settings = {}, cluster = {}, component = OPERATOR) {
  const recipe = recipeOf(component);
  const hasPolicy = objects.some(({ kind }) => kind === 'ClusterPolicy');
  const reader = readerOf(
    [aNamespace('app'), aWorkload('Deployment'), ...objects, ...(hasPolicy ? [] : [policy()])],
    cluster,
  );
  return validate(recipe, strictReader(reader, readinessReads(recipe, settings)), settings);
}

const failures = (report) => troubles(report).filter((text) => !text.startsWith('skipped'));

describe('gpuNodesReady', () => {
  it('is implied by clusterPolicyReady, and runs once if it is also listed', async () => {
    const nodes = gpuNodes(2, { 1: { gpus: 7 } });
    expect(failures(await run(nodes))).toEqual(['failed gpuNodesReady n1 gpus-unhealthy']);
    const both = { customChecks: ['clusterPolicyReady', 'gpuNodesReady'] };
    expect(failures(await run(nodes, {}, {}, both))).toEqual(['failed gpuNodesReady n1 gpus-unhealthy']);
    expect(troubles(await run(nodes, { skipNodes: true }))).toEqual(['skipped gpuNodesReady turned-off']);
  });

  it('needs one GPU node that is ready', async () => {
    expect(failures(await run([]))).toEqual(['failed gpuNodesReady no-gpu-nodes']);
    expect(failures(await run(gpuNodes(1, [CORDONED])))).toEqual(['failed gpuNodesReady no-ready-gpu-nodes']);
    expect(await run(gpuNodes(2, [CORDONED]))).toMatchObject({
      status: 'ready',
      nodes: [{ status: 'excluded' }, { status: 'ready' }],
    });
  });

  it.each(['forbidden', 'not-captured'])('names the flag that leaves it out when nodes are %s', async (reason) => {
    const report = await run(gpuNodes(1), {}, { failing: { Node: reason } });
    expect(report.status).toBe('unknown');
    expect(allFindings(report).find(({ status }) => status === 'error').message).toContain('`skipNodes`');
  });

  it('needs ResourceSlices only for a node that may use DRA', async () => {
    const empty = (labels) => ({
      ...aNode('n', labelled(labels)),
      status: { conditions: [{ type: 'Ready', status: 'True' }] },
    });
    const statusOf = async (node, reason) =>
      (await checkNodes(readerOf([node], { failing: { ResourceSlice: reason } }))).status;
    expect(await statusOf(aNode('n'), 'not-captured')).toBe('ready');
    expect(await statusOf(empty({}), 'not-captured')).toBe('not-ready');
    expect(await statusOf(empty({}), 'forbidden')).toBe('unknown');
    expect(await statusOf(empty({ 'nvidia.com/gpu.deploy.device-plugin': 'true' }), 'forbidden')).toBe('not-ready');
    expect(await statusOf(empty({ 'nvidia.com/gpu.deploy.dra-driver': 'true' }), 'not-captured')).toBe('unknown');
  });

  describe('under a DeviceTaintRule', () => {
    const node = {
      ...aNode('n', labelled({ 'nvidia.com/gpu.deploy.dra-driver': 'true' })),
      status: { conditions: [{ type: 'Ready', status: 'True' }] },
    };
    const slice = {
      kind: 'ResourceSlice',
      metadata: { name: 'n' },
      spec: {
        driver: 'gpu.nvidia.com',
        nodeName: 'n',
        pool: { name: 'n' },
        devices: [{ name: 'gpu-0' }, { name: 'gpu-1', basic: {} }],
      },
    };
    const rule = (deviceSelector, effect = 'NoSchedule') => ({
      kind: 'DeviceTaintRule',
      metadata: { name: 'repair' },
      spec: { deviceSelector, taint: { key: 'example.com/repair', effect } },
    });

    it.each([
      ['every device', rule({}), 0],
      ['its pool', rule({ driver: 'gpu.nvidia.com', pool: 'n' }, 'NoExecute'), 0],
      ['one of its GPUs', rule({ device: 'gpu-1' }), 1],
      ['another pool', rule({ pool: 'other' }), 2],
      ['another driver', rule({ driver: 'nic.example.com' }), 2],
      ['nothing', rule(undefined), 2],
      ['it with no effect', rule({}, 'None'), 2],
    ])('that taints %s', async (_what, taintRule, offered) => {
      const { status, nodes } = await checkNodes(readerOf([node, slice, taintRule]));
      expect([status, nodes[0].gpus.offered]).toEqual([offered === 2 ? 'ready' : 'not-ready', offered]);
    });

    const CEL = [{ cel: { expression: 'device.attributes["gpu.nvidia.com"].uuid == "GPU-1"' } }];

    it.each([
      ['a device class', rule({ deviceClassName: 'nic.example.com' }), 'unknown'],
      ['CEL', rule({ selectors: CEL }), 'unknown'],
      ['CEL in another pool', rule({ pool: 'other', selectors: CEL }), 'ready'],
      ['CEL, with no effect', rule({ selectors: CEL }, 'None'), 'ready'],
    ])('that selects by %s is never a failure', async (_what, taintRule, status) => {
      expect((await checkNodes(readerOf([node, slice, taintRule]))).status).toBe(status);
    });

    it('that cannot be read, a node still has the GPUs of its slices', async () => {
      const unmarked = {
        ...node,
        metadata: aNode('n', labelled({ 'nvidia.com/gpu.deploy.device-plugin': 'true' })).metadata,
      };
      const report = await checkNodes(readerOf([unmarked, slice], { failing: { DeviceTaintRule: 'forbidden' } }));
      expect(report).toMatchObject({ status: 'unknown', nodes: [{ gpus: { offered: 2 } }] });
    });

    it.each([
      [{ unserved: ['DeviceTaintRule'] }, 'ready'],
      [{ failing: { DeviceTaintRule: 'not-captured' } }, 'ready'],
      [{ failing: { DeviceTaintRule: 'forbidden' } }, 'unknown'],
    ])('with %j is %s', async (options, status) => {
      expect((await checkNodes(readerOf([node, slice], options))).status).toBe(status);
    });
  });

  it.each([
    ['alone', [], false],
    ['beside one that has only its instance type', [{ 'node.kubernetes.io/instance-type': 'p5.48xlarge' }], false],
    ['beside a labelled one, if every node is at hand', [GPU], true],
    ['beside a labelled one, in a large cluster', [GPU], false],
  ])('finds a GPU node that has no label %s', async (_where, others, prefersWholeList) => {
    const nodes = [aNode('bare', { labels: {}, gpus: 7 }), ...others.map((labels) => aNode('n', { labels }))];
    const report = await checkNodes({ ...readerOf(nodes), prefersWholeList: async () => prefersWholeList });
    expect(report).toMatchObject({ status: 'not-ready', summary: { nodes: nodes.length, notReady: 1 } });
  });

  const TYPE = 'node.kubernetes.io/instance-type';
  const SURVEYED = { 'feature.node.kubernetes.io/kernel-version.major': '6' };
  const inLargeCluster = (nodes) => ({ ...readerOf(nodes), prefersWholeList: async () => false });

  it.each([
    ['an EC2 type with GPUs', { [TYPE]: 'g6e.48xlarge' }],
    ['the type of a labelled node', { [TYPE]: 'k3s', ...SURVEYED }],
  ])('finds a GPU node with no label by %s', async (_what, labels) => {
    const reportWith = (gpus) =>
      checkNodes(inLargeCluster([aNode('n', labelled({ [TYPE]: 'k3s' })), aNode('bare', { labels, gpus })]));
    expect(await reportWith(7)).toMatchObject({ status: 'not-ready', summary: { nodes: 2, notReady: 1 } });
    expect(await reportWith(8)).toMatchObject({ status: 'ready', summary: { nodes: 2 } });
  });

  it('downloads no node of a large cluster that its type or feature discovery shows to have no GPU', async () => {
    const cpuNode = (name, labels) => ({ kind: 'Node', metadata: { name, labels } });
    const reader = inLargeCluster([
      aNode('n'),
      cpuNode('cloud', { [TYPE]: 'm5.large' }),
      cpuNode('surveyed', SURVEYED),
      cpuNode('unknown', {}),
    ]);
    const downloaded = [];
    const list = async (...query) => {
      const objects = await reader.list(...query);
      downloaded.push(...objects.map(({ metadata }) => metadata.name));
      return objects;
    };
    expect(await checkNodes({ ...reader, list })).toMatchObject({ status: 'ready', summary: { nodes: 1 } });
    expect(downloaded).toEqual(['n', 'unknown']);
  });
});

describe('a dead node', () => {
  const nodes = gpuNodes(4, [DEAD]);
  const stack = [
    ...nodes,
    ...daemonSet('a', nodes, { down: ['n0'] }),
    ...daemonSet('b', nodes, { down: ['n0'], old: ['n0'] }),
    policy('notReady'),
  ];

  it('is one failure, which lists what it affects', async () => {
    const report = await run(stack);
    expect(failures(report)).toEqual(['failed gpuNodesReady n0 node-not-ready']);
    expect(report.nodes[0].affects.map(({ name }) => name)).toEqual(['a', 'b', 'cluster-policy']);
    expect(report).toMatchObject({ status: 'not-ready', components: [{ status: 'not-ready' }] });
  });

  it.each([
    [0, 'not-ready'],
    [1, 'ready'],
    ['24%', 'not-ready'],
    ['25%', 'ready'],
  ])('with a limit of %s is %s', async (maxUnavailableNodes, status) => {
    const report = await run(stack, { maxUnavailableNodes });
    expect([report.status, report.summary.nodes.tolerated]).toEqual([status, Number(status === 'ready')]);
  });

  it('hides no failure that it does not explain', async () => {
    const settings = { maxUnavailableNodes: 1 };
    const missingPod = daemonSet('a', nodes, { down: ['n0'], status: { numberReady: 2 } });
    expect(failures(await run([...nodes, ...missingPod], settings))).toEqual(['failed workload a pods-unready']);
    const broken = [...nodes, ...daemonSet('a', nodes, { down: ['n0'] }), policy('notReady', 'ReconcileFailed')];
    expect(failures(await run(broken, settings))).toEqual(['failed clusterPolicyReady cluster-policy not-ready']);
    expect(failures(await run([...nodes, policy('notReady')], settings))).toEqual([
      'failed clusterPolicyReady cluster-policy not-ready',
    ]);
  });

  it('does not stand for another pod once its taint has taken it out of the count', async () => {
    const tainted = gpuNodes(3, [
      { ...DEAD, spec: { taints: [{ key: 'node.kubernetes.io/unreachable', effect: 'NoSchedule' }] } },
    ]);
    const objects = daemonSet('a', tainted, { down: ['n0'], status: { desiredNumberScheduled: 3, numberReady: 2 } });
    expect((await run([...tainted, ...objects], { maxUnavailableNodes: 1 })).status).toBe('not-ready');
  });

  it('counts if it has no GPU, too', async () => {
    const cpu = { ...aNode('cpu', { labels: {} }), status: { conditions: [{ type: 'Ready', status: 'False' }] } };
    const all = [...gpuNodes(2), cpu];
    const objects = [...all, ...daemonSet('a', all, { down: ['cpu'] })];
    expect(failures(await run(objects))).toEqual(['failed workload cpu node-not-ready']);
    expect((await run(objects, { maxUnavailableNodes: 1 })).status).toBe('ready');
  });

  it('is left out with ignoreCordoned only once it is cordoned', async () => {
    expect((await run(stack, { ignoreCordoned: true })).status).toBe('not-ready');
    const report = await run([aNode('n0', { ...DEAD, ...CORDONED }), ...stack.slice(1)], { ignoreCordoned: true });
    expect(report).toMatchObject({ status: 'ready', summary: { nodes: { excluded: 1, tolerated: 0 } } });
  });
});

it('passes exactly when the distinct failing nodes are within the limit, and one node is left', async () => {
  const names = ['n0', 'n1', 'n2', 'n3'];
  const some = fc.subarray(names);
  const property = fc.asyncProperty(some, some, some, fc.nat(4), async (lost, a, b, maxUnavailableNodes) => {
    const nodes = names.map((name) => aNode(name, { gpus: lost.includes(name) ? 7 : 8 }));
    const report = await run([...nodes, ...daemonSet('a', nodes, { down: a }), ...daemonSet('b', nodes, { down: b })], {
      maxUnavailableNodes,
    });
    const { size } = new Set([...lost, ...a, ...b]);
    expect(report.status).toBe(size <= maxUnavailableNodes && size < names.length ? 'ready' : 'not-ready');
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

it.each([
  [0, 'ready'],
  [2, 'not-ready'],
])('takes a percentage of the nodes in service, so with %i of 4 opted out it is %s', async (count, status) => {
  const optedOut = Array(count).fill(labelled({ 'nvidia.com/gpu.deploy.operands': 'false' }));
  expect((await run(gpuNodes(4, [DEAD, ...optedOut]), { maxUnavailableNodes: '25%' })).status).toBe(status);
});

it.each([
  ['6.8.0', 'ready'],
  ['custom', 'not-ready'],
])('tolerates an old kernel beside a node with %s as %s', async (kernelVersion, status) => {
  const nodes = gpuNodes(3, [{ nodeInfo: { kernelVersion: '5.4.0' } }, { nodeInfo: { kernelVersion } }]);
  const constraints = [{ name: 'OS.sysctl./proc/sys/kernel/osrelease', value: '>= 6.8' }];
  const recipe = recipeOf({ customChecks: ['gpuNodesReady'] }, { constraints });
  const report = await validate(recipe, readerOf([aNamespace('app'), ...nodes]), { maxUnavailableNodes: 1 });
  expect(report.status).toBe(status);
});

it.each(['-1', '1.5', '101%', 'some', '', '5 %'])('refuses the limit %j', (limit) => {
  expect(() => nodeBudget(limit)).toThrow('expected a count');
});

describe('the GPU Operator', () => {
  const operand = (name) => ({ nodeSelector: { [`nvidia.com/gpu.deploy.${name}`]: 'true' } });
  const deploy = (name, value) => labelled({ [`nvidia.com/gpu.deploy.${name}`]: value });
  const upgrade = (state, more) => labelled({ 'nvidia.com/gpu-driver-upgrade-state': state, ...more });

  it('is not ready while a node is queued for a driver upgrade, although that node is', async () => {
    const report = await run(gpuNodes(2, [upgrade('upgrade-required')]));
    expect(failures(report)).toEqual(['failed gpuNodesReady driver-upgrade-unfinished']);
    expect(report.nodes[0].status).toBe('ready');
  });

  it.each([{ maxUnavailableNodes: 1 }, { ignoreCordoned: true }])(
    'is not ready during the last upgrade, even with %j',
    async (settings) => {
      const report = await run(gpuNodes(2, [{ ...upgrade('drain-required'), ...CORDONED }]), settings);
      expect(failures(report)).toEqual(['failed gpuNodesReady driver-upgrade-unfinished']);
    },
  );

  it('is not ready while the last node reboots in its upgrade, although a dead node is tolerated', async () => {
    const statusIn = async (state) =>
      (await run(gpuNodes(2, [{ ...upgrade(state), ...DEAD }]), { maxUnavailableNodes: 1 })).status;
    expect(await statusIn('pod-restart-required')).toBe('not-ready');
    expect(await statusIn('upgrade-done')).toBe('ready');
  });

  it('passes an idle driver over unreadable nodes only with the flag that it names', async () => {
    const idle = aWorkload('DaemonSet', 'driver', { ...IDLE, spec: { template: { spec: operand('driver') } } });
    const forbidden = { failing: { Node: 'forbidden' } };
    const errors = allFindings(await run([idle], {}, forbidden)).filter(({ status }) => status === 'error');
    expect(errors.map(({ message }) => message.includes('`skipNodes`'))).toEqual([true, true]);
    expect((await run([idle], { skipNodes: true }, forbidden)).status).toBe('ready');
  });

  it.each([
    ['it upgrades drivers itself', upgrade('upgrade-done'), ['failed rollout driver rollout-unfinished']],
    ['automatic upgrades are off', {}, []],
    [
      'the node keeps its driver on purpose',
      upgrade('upgrade-done', { 'nvidia.com/gpu-driver-upgrade.skip': 'true' }),
      [],
    ],
  ])('judges an old driver pod when %s', async (_when, changes, expected) => {
    const nodes = gpuNodes(2, [changes]);
    const driver = daemonSet('driver', nodes, {
      old: ['n0'],
      template: operand('driver'),
      spec: { updateStrategy: { type: 'OnDelete' } },
    });
    expect(failures(await run([...nodes, ...driver]))).toEqual(expected);
  });

  it.each([
    ['driver', deploy('driver', 'pre-installed'), 'ready'],
    ['driver', deploy('driver', 'true'), 'not-ready'],
    ['vfio-manager', deploy('driver', 'true'), 'ready'],
    ['vfio-manager', deploy('vfio-manager', 'true'), 'not-ready'],
    ['device-plugin', deploy('sandbox-validator', 'true'), 'ready'],
    ['device-plugin', deploy('driver', 'true'), 'not-ready'],
  ])('with an idle %s over %j is %s', async (name, changes, status) => {
    const idle = aWorkload('DaemonSet', name, { ...IDLE, spec: { template: { spec: operand(name) } } });
    expect((await run([aNode('n0', changes), idle])).status).toBe(status);
  });
});

it.each([
  [{ pool: 'a' }, 'does not tolerate the taint dedicated=gpu:NoSchedule'],
  [{ pool: 'b' }, 'needs a node with pool=a'],
])('says why a DaemonSet wants no pods on a tainted node with %j', async (labels, message) => {
  const node = aNode('n0', {
    ...labelled(labels),
    spec: { taints: [{ key: 'dedicated', value: 'gpu', effect: 'NoSchedule' }] },
  });
  const idle = aWorkload('DaemonSet', 'a', { ...IDLE, spec: { template: { spec: { nodeSelector: { pool: 'a' } } } } });
  expect(allFindings(await run([node, idle])).find(({ status }) => status === 'failed').message).toContain(message);
});

describe('the DRA plugin', () => {
  const nodes = gpuNodes(2);
  const plugin = daemonSet('x-kubelet-plugin', nodes, { template: { containers: [{ name: 'compute-domains' }] } });
  const slice = (nodeName, devices = [{ name: 'channel-0' }], driver = 'compute-domain.nvidia.com') => ({
    kind: 'ResourceSlice',
    metadata: { name: nodeName },
    spec: { driver, nodeName, pool: { name: nodeName, generation: 1, resourceSliceCount: 1 }, devices },
  });
  const MISSING = ['failed draKubeletPluginReady x-kubelet-plugin no-slices'];

  it.each([
    ['a slice', [slice('n1')], {}, []],
    ['none', [], {}, MISSING],
    ['an empty slice', [slice('n1', [])], {}, MISSING],
    ['only that of another driver', [slice('n1', undefined, 'gpu.nvidia.com')], {}, MISSING],
    ['none, and is tolerated', [], { maxUnavailableNodes: 1 }, []],
    ['none, and nodes are skipped', [], { skipNodes: true }, []],
  ])('when the second node has %s', async (_has, slices, settings, expected) => {
    const report = await run(
      [...nodes, ...plugin, slice('n0'), ...slices],
      settings,
      {},
      { customChecks: ['draKubeletPluginReady'] },
    );
    expect(failures(report)).toEqual(expected);
  });
});

describe('a tuning', () => {
  const STATUS = {
    status: 'complete',
    observedGeneration: 1,
    packageList: 'a:1.0.0',
    nodeStatus: { n0: 'complete', n1: 'complete' },
  };
  const ERRORING = { status: 'erroring', nodeStatus: { n0: 'complete', n1: 'erroring' } };
  const STALE = ['failed skyhookReady tuning stale-status'];

  it.each([
    ['only its generation has moved', 2, {}, {}, []],
    ['its packages have changed', 2, { packageList: 'a:0.9.0' }, {}, STALE],
    ['a node has joined', 3, {}, {}, STALE],
    ['it selects fewer nodes', 1, {}, {}, STALE],
    ['one node fails', 2, ERRORING, {}, ['failed skyhookReady tuning not-complete']],
    ['that node is tolerated', 2, ERRORING, { maxUnavailableNodes: 1 }, []],
    [
      'that node is within the limit, but another has joined',
      3,
      ERRORING,
      { maxUnavailableNodes: 1 },
      ['failed skyhookReady tuning not-complete', ...STALE],
    ],
    [
      'one node has joined within the limit, but one has left',
      3,
      { nodeStatus: { ...STATUS.nodeStatus, gone: 'complete' } },
      { maxUnavailableNodes: 1 },
      STALE,
    ],
    [
      'it is paused',
      2,
      { ...ERRORING, status: 'paused' },
      { maxUnavailableNodes: 1 },
      ['failed skyhookReady tuning not-complete'],
    ],
  ])('when %s', async (_when, count, status, settings, expected) => {
    const tuning = {
      kind: 'NodeWright',
      metadata: { name: 'tuning', generation: 5 },
      spec: { packages: { a: { version: '1.0.0' } } },
      status: { ...STATUS, ...status },
    };
    const component = { customChecks: ['skyhookReady'], nodeTunings: ['tuning'] };
    expect(failures(await run([...gpuNodes(count), tuning], settings, {}, component))).toEqual(expected);
  });

  it.each([
    [1, 'not-ready'],
    [2, 'ready'],
  ])('counts a node that fails and another that keeps the taint, so a limit of %i is %s', async (limit, status) => {
    const tainted = {
      spec: { taints: [{ key: 'skyhook.nvidia.com', value: 'runtime-required', effect: 'NoSchedule' }] },
    };
    const tuning = {
      kind: 'NodeWright',
      metadata: { name: 'tuning' },
      spec: { runtimeRequired: true },
      status: { ...ERRORING, nodeStatus: { ...ERRORING.nodeStatus, n2: 'complete' } },
    };
    const component = { customChecks: ['skyhookReady'], nodeTunings: ['tuning'] };
    const report = await run(
      [...gpuNodes(3, [tainted, tainted]), tuning],
      { maxUnavailableNodes: limit },
      {},
      component,
    );
    expect(report.status).toBe(status);
  });
});
