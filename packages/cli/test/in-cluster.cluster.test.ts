import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadCatalog, resolveRecipe } from '@aicr/resolver';
import { parseYaml } from '@aicr/schema';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { FAULTS, faultProxies } from '../../../tools/fault-proxy/index.ts';
import { gpuNode, namespace, standInStack, workload } from '../../../tools/stack/index.ts';
import { binary, startCluster, type TestCluster, waitFor } from '../../../tools/test-cluster/index.ts';
import { aicr, BIN, folderWith, startAicr } from './helpers.ts';

const IMAGE = 'registry.example.com/aicr:test';
const SHELL = 'registry.example.com/shell:test';
const KINDS = 'namespace,configmap,serviceaccount,role,rolebinding,clusterrole,clusterrolebinding,job,pod';

const criteria = { service: 'eks', accelerator: 'h100', os: 'ubuntu', intent: 'inference', platform: 'dynamo' };
const stack = resolveRecipe(loadCatalog(), criteria);
const component = (name) => ({ name, namespace: name, readiness: { namespace: name } });
const small = { componentRefs: [component('shop')] };
const saved = (recipe) => join(folderWith({ 'recipe.yaml': recipe }), 'recipe.yaml');

let cluster: TestCluster;
const start = (args) => startAicr(['validate', '--format=json', ...args], { env: { KUBECONFIG: cluster.kubeconfig } });
const inProcess = (recipe, ...args) => start(['-r', saved(recipe), ...args]).done;
// In a namespace that exists, a run need not wait for the namespace controller.
const startJobs = (recipe, ...args) => start(['-r', saved(recipe), '--in-cluster', '-n', 'strict', ...args]);
const inCluster = (recipe, ...args) => startJobs(recipe, '--image', IMAGE, ...args).done;
const inOwnNamespace = (recipe, ...args) => start(['-r', saved(recipe), '--in-cluster', '--image', IMAGE, ...args]);
const leftBehind = (kinds = KINDS) => cluster.kubectl(['get', kinds, '-A', '-l', 'aicr.run/run-id', '-o', 'name']);
const reportOf = (run) => ({ ...run.json(), checkedAt: undefined });
const isValidator = (pod) => pod.metadata.labels?.['aicr.run/validator'] !== undefined;
const said = (run, text) => waitFor(() => run.output.stderr.includes(text));

beforeAll(async () => {
  cluster = await startCluster({ controllers: true });
  cluster.kubelet.addImage(IMAGE, [process.execPath, BIN]);
  cluster.kubelet.addImage(SHELL, ['sh', '-c']);
  await Promise.all(['gpu-1', 'gpu-2'].map((name) => cluster.addNode(gpuNode(name))));
  const strict = {
    ...namespace('strict'),
    metadata: { name: 'strict', labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
  };
  await cluster.apply([...standInStack(stack), ...standInStack(small), strict]);
  expect((await inProcess(stack, '--wait', '--timeout=2m')).code).toBe(0);
});
afterAll(() => cluster?.stop());
afterEach(async () => {
  await cluster.kubelet.reset();
  await waitFor(async () => (await leftBehind()) === '', { timeoutMs: 30_000 });
});

describe('the readiness Job', () => {
  it('reports a ready stack as in-process, twice at once, and leaves nothing', async () => {
    const expected = reportOf(await inProcess(stack));
    for (const run of await Promise.all([inOwnNamespace(stack).done, inOwnNamespace(stack).done])) {
      expect(reportOf(run)).toEqual(expected);
      expect(run.code).toBe(0);
    }
    expect(await leftBehind()).toBe('');
  });

  it('reports an unready stack as in-process, with causes', async () => {
    await cluster.kubelet.set('crash-looping', 'cert-manager-webhook');
    await waitFor(async () => (await inProcess(stack)).code === 1);
    const run = await inCluster(stack);
    expect(reportOf(run)).toEqual(reportOf(await inProcess(stack)));
    expect(run).toMatchObject({ code: 1, stdout: expect.stringContaining('crash-loop') });
    expect(run.json().summary.errors).toBe(0);
  });

  it('tolerates a node as in-process', async () => {
    const offer = (gpus) =>
      cluster.request('PATCH', '/api/v1/nodes/gpu-2/status', { status: { allocatable: { 'nvidia.com/gpu': gpus } } });
    await offer('7');
    onTestFinished(() => offer('8'));
    const flags = ['--max-unavailable-nodes=50%', '--skip=version'];
    await waitFor(async () => (await inProcess(stack, ...flags)).code === 0);
    const run = await inCluster(stack, ...flags);
    expect(reportOf(run)).toEqual(reportOf(await inProcess(stack, ...flags)));
    expect(run.json().summary.nodes.tolerated).toBe(1);
  });

  it("reports a namespace that does not exist as in-process, and passes on aicr's own flags", async () => {
    const named = {
      ...component('named'),
      readiness: { namespace: 'named', workloads: [{ kind: 'DaemonSet', name: 'agent' }] },
    };
    const expecting = {
      name: 'expecting',
      expectedResources: [{ kind: 'Deployment', name: 'web', namespace: 'elsewhere' }],
    };
    const recipe = {
      componentRefs: [component('shop'), component('absent'), named, expecting, component('unchosen')],
      constraints: [{ name: 'Deployment.absent.version', value: '>= 1' }],
    };
    const flags = ['--skip=rollout', '--component=shop,absent,named,expecting'];
    const run = await inCluster(recipe, ...flags);
    expect(reportOf(run)).toEqual(reportOf(await inProcess(recipe, ...flags)));
    expect(run.json()).toMatchObject({ status: 'not-ready', summary: { errors: 0, components: 4 } });
  });

  it('fails a namespace that is being deleted, and says why it cannot look inside', async () => {
    const metadata = { name: 'leaving', finalizers: ['example.com/hold'] };
    await cluster.apply([{ ...namespace('leaving'), metadata }]);
    await cluster.kubectl(['delete', 'namespace', 'leaving', '--wait=false']);
    const run = await inCluster({ componentRefs: [component('leaving')] });
    const [first, ...rest] = run.json().components[0].findings;
    expect([run.code, first.reason]).toEqual([1, 'terminating']);
    expect(new Set(rest.map(({ message }) => message.split('; ').at(-1)))).toEqual(
      new Set(['namespace leaving is being deleted, so it holds no Role for aicr']),
    );
  });

  it('waits for a stack whose namespace comes later', async () => {
    const run = startJobs({ componentRefs: [component('late')] }, '--image', IMAGE, '--wait', '--timeout=1m');
    await said(run, 'readiness: running');
    await cluster.apply([namespace('late'), workload('Deployment', 'late', 'web')]);
    expect((await run.done).code).toBe(0);
  });

  it('waits through watches, which its roles allow', async () => {
    await cluster.kubelet.set('unready', ({ metadata }) => metadata.namespace === 'shop');
    await waitFor(async () => (await inProcess(small)).code === 1);
    let run;
    const requests = await cluster.requestsDuring(async () => {
      const { done } = startJobs(small, '--image', IMAGE, '--wait');
      await waitFor(() =>
        readFileSync(join(cluster.dir, 'audit.log'), 'utf8').match(
          /"verb":"watch".*aicr-readiness.*"namespace":"shop"/,
        ),
      );
      const [account] = (await leftBehind('serviceaccount')).match(/(?<=\/).+/);
      await cluster.kubectl([
        'auth',
        'can-i',
        'watch',
        'deployments',
        '-n',
        'shop',
        `--as=system:serviceaccount:strict:${account}`,
      ]);
      await cluster.kubelet.reset();
      run = await done;
    });
    expect(requests.filter(({ verb }) => verb === 'watch').map(({ objectRef }) => objectRef.resource)).toContain(
      'deployments',
    );
    expect(run.code).toBe(0);
  });

  it('has an account that can read no Secret and write nothing, and --no-cleanup keeps it', async () => {
    const { stderr } = await inCluster(stack, '--no-cleanup');
    const [account] = (await leftBehind('serviceaccount')).match(/(?<=\/).+/);
    const kubeconfig = await cluster.kubeconfigFor({ serviceAccount: account, namespace: 'strict' });
    const may = async (...args) =>
      (await cluster.run('kubectl', ['--kubeconfig', kubeconfig, 'auth', 'can-i', ...args])).status === 0;
    expect(await may('list', 'pods', '-n', 'cert-manager')).toBe(true);
    expect(await may('list', 'pods', '-n', 'shop')).toBe(false);
    expect(await may('get', 'secrets', '-n', 'cert-manager')).toBe(false);
    expect(await may('patch', 'deployments', '-n', 'cert-manager')).toBe(false);
    const { items } = JSON.parse(
      await cluster.kubectl(['get', 'role,clusterrole', '-A', '-l', 'aicr.run/run-id', '-o', 'json']),
    );
    const rules = items.flatMap((role) => role.rules);
    expect(new Set(rules.flatMap(({ verbs }) => verbs))).toEqual(new Set(['get', 'list']));
    expect(rules.flatMap(({ resources }) => resources).filter((name) => /secret|\*/.test(name))).toEqual([]);
    await cluster.kubectl(/kubectl (delete .*)/.exec(stderr)[1].split(' '));
  });

  it.each([
    { when: 'exits 2', script: 'echo "error: bad flag"; exit 2', message: 'exited 2: error: bad flag' },
    { when: 'exits 0 with no report', script: 'true', message: 'exited 0' },
    { when: 'is killed', script: 'kill -9 $$', message: 'exited 137' },
  ])('is an error, not a skip or a pass, when it $when', async ({ script, message }) => {
    cluster.kubelet.addImage('registry.example.com/other:1', ['sh', '-c', script]);
    const run = await startJobs(small, '--image', 'registry.example.com/other:1').done;
    expect(run.json().findings).toMatchObject([
      { status: 'error', reason: 'no-report', message: expect.stringContaining(message) },
    ]);
    expect(run.code).toBe(3);
  });
});

describe('under its rendered roles, the readiness Job agrees with a run in-process', () => {
  const readiness = {
    namespace: 'rich',
    workloads: [
      { kind: 'Deployment', name: 'operator', minReplicas: 1 },
      { kind: 'DaemonSet', name: 'agent' },
    ],
    resources: [{ group: 'example.com', kind: 'Widget', conditions: ['Available'] }],
  };
  const installed = {
    ...component('rich'),
    chart: 'rich',
    version: '1.0.0',
    readiness,
    customChecks: ['gpuNodesReady', 'webhooksReady'],
  };
  const extra = { kind: 'Deployment', name: 'extra', condition: 'extra.enabled' };
  const withExtra = (values) => ({ readiness: { ...readiness, workloads: [...readiness.workloads, extra] }, values });
  const withResource = (entry) => ({
    readiness: { ...readiness, resources: [{ ...readiness.resources[0], ...entry }] },
  });

  async function agreed(changes, flags) {
    const recipe = { componentRefs: [{ ...installed, ...changes }] };
    const [job, here] = await Promise.all([inCluster(recipe, ...flags), inProcess(recipe, ...flags)]);
    expect(reportOf(job)).toEqual(reportOf(here));
    return job.code;
  }

  beforeAll(async () => {
    await cluster.apply(standInStack({ componentRefs: [installed] }));
    expect((await inProcess({ componentRefs: [installed] }, '--wait')).code).toBe(0);
  });

  it.each([
    ['another version', { version: '2.0.0' }, [], 1],
    ['another version, skipped', { version: '2.0.0' }, ['--skip=version'], 0],
    ['a workload that its values turn off', withExtra({ extra: { enabled: false } }), [], 0],
    ['a workload that its values turn on', withExtra({ extra: { enabled: true } }), [], 1],
    ['a resource that is not ready', withResource({ conditions: ['Reconciled'] }), [], 1],
    ['a resource of a kind that is not served', withResource({ kind: 'Gadget' }), [], 1],
  ])('on %s', async (_, changes, flags, code) => expect(await agreed(changes, flags)).toBe(code));

  it('on a cordoned node that has lost its GPUs and its pod', async () => {
    const onBroken = ({ metadata, spec }) =>
      metadata.namespace === 'rich' && metadata.name.startsWith('agent') && spec.nodeName === 'gpu-2';
    const offer = (gpus, unschedulable) =>
      Promise.all([
        cluster.request('PATCH', '/api/v1/nodes/gpu-2/status', { status: { allocatable: { 'nvidia.com/gpu': gpus } } }),
        cluster.request('PATCH', '/api/v1/nodes/gpu-2', { spec: { unschedulable } }),
      ]);
    onTestFinished(() => offer('8', false).then(() => {}));
    await Promise.all([offer('0', true), cluster.kubelet.set('crash-looping', onBroken)]);
    await cluster.kubectl(['wait', 'ds/agent', '-n', 'rich', '--for=jsonpath={.status.numberReady}=1']);
    const flags = [
      '--skip=version',
      '--skip=nodes',
      '--max-unavailable-nodes=1',
      '--max-unavailable-nodes=50%',
      '--ignore-cordoned',
    ];
    const codes = [];
    for (const flag of flags) codes.push(await agreed({}, [flag]));
    expect(codes).toEqual([1, 1, 0, 0, 0]);
  });
});

it('runs the Jobs of each cluster in a fleet against its own recipe', async () => {
  const config = parseYaml({ name: 'kubeconfig', text: readFileSync(cluster.kubeconfig, 'utf8') });
  const recipes = { good: 'small.yaml', bad: 'absent.yaml', gone: 'small.yaml' };
  const cwd = folderWith({
    kubeconfig: { ...config, contexts: ['good', 'bad'].map((name) => ({ ...config.contexts[0], name })) },
    'small.yaml': small,
    'absent.yaml': { componentRefs: [component('absent')] },
    'fleet.yaml': { clusters: Object.entries(recipes).map(([context, recipe]) => ({ context, recipe })) },
  });
  const args = ['validate', '--in-cluster', '--fleet=fleet.yaml', '-k', 'kubeconfig', '-n', 'strict', '--image', IMAGE];
  const run = await aicr([...args, '--format=json'], { cwd });
  expect(run.json().clusters).toMatchObject([
    { context: 'good', status: 'ready', components: [{ name: 'shop' }] },
    { context: 'bad', status: 'not-ready', components: [{ name: 'absent' }] },
    { context: 'gone', status: 'unknown', components: [] },
  ]);
  expect([run.code, await leftBehind()]).toEqual([1, '']);
  expect((await aicr([...args, '--context=good'], { cwd })).code).toBe(0);
});

describe('a run that cannot finish', () => {
  it.each([
    ['403', /^GET \/version/],
    ['500', /^POST .*\/configmaps/],
    ['401', /^POST .*\/rolebindings/],
    ['cut body', /^POST .*\/jobs/],
    ['403', /^GET .*\/jobs\//],
    ['403', /^GET .*\/pods\?labelSelector=batch.kubernetes.io\/controller-uid/],
    ['500', /^GET .*\/log/],
  ])('names a %s at %s, and leaves nothing', async (fault, at) => {
    const proxy = await (await faultProxies(cluster))({ fault, at });
    onTestFinished(proxy.close);
    const run = await inCluster(small, '-k', proxy.kubeconfig);
    expect([run.code, proxy.injected() > 0]).toEqual([3, true]);
    expect(run.stdout).toMatch(FAULTS[fault].cause);
  });

  const reasonOf = (run) => ({ code: run.code, ...run.json().findings[0] });

  it('names an image that cannot be pulled', async () => {
    await cluster.kubelet.set('unpullable', IMAGE);
    expect(reasonOf(await inCluster(small))).toMatchObject({
      code: 3,
      reason: 'image-pull',
      message: expect.stringContaining(IMAGE),
    });
  });

  it('says why its pod cannot be scheduled', async () => {
    const run = await inCluster(small, '--job-node-selector', 'pool=none');
    expect(reasonOf(run)).toMatchObject({
      code: 3,
      reason: 'unschedulable',
      message: expect.stringContaining('0/2 nodes'),
    });
  });

  it('says why its pod is refused', async () => {
    const hard = { pods: '0' };
    await cluster.apply([
      namespace('full'),
      {
        apiVersion: 'v1',
        kind: 'ResourceQuota',
        metadata: { name: 'none', namespace: 'full' },
        spec: { hard },
        status: { hard, used: hard },
      },
    ]);
    const run = await inOwnNamespace(small, '-n', 'full').done;
    expect(reasonOf(run)).toMatchObject({
      code: 3,
      reason: 'admission-refused',
      message: expect.stringContaining('exceeded quota'),
    });
  });

  it.each(['SIGINT', 'SIGTERM'])('cleans up on %s, sent twice', async (signal) => {
    await cluster.kubelet.set('pending', isValidator);
    const run = inOwnNamespace(small);
    await said(run, 'waiting for its pod to start');
    run.child.kill(signal);
    await said(run, 'removing');
    run.child.kill(signal);
    expect(reasonOf(await run.done)).toMatchObject({ code: 3, reason: 'interrupted' });
    expect(await leftBehind()).toBe('');
  });

  it('cleans up at --timeout', async () => {
    await cluster.kubelet.set('pending', isValidator);
    expect(reasonOf(await inCluster(small, '--timeout=2s'))).toMatchObject({ code: 3, reason: 'timeout' });
    expect(await leftBehind()).toBe('');
  });

  it('notices that its Job was deleted', async () => {
    await cluster.kubelet.set('ready', isValidator);
    const run = startJobs(small, '--image', IMAGE);
    await said(run, 'running');
    await cluster.kubectl(['delete', 'job', '--all', '-n', 'strict']);
    expect(reasonOf(await run.done)).toMatchObject({ code: 3, reason: 'job-lost' });
  });

  it('removes the half that it could create without the right to the rest', async () => {
    await cluster.kubectl([
      'create',
      'rolebinding',
      'developer',
      '-n',
      'strict',
      '--clusterrole=edit',
      '--user=developer',
    ]);
    const run = await inCluster(small, '--kubeconfig', await cluster.kubeconfigFor({ user: 'developer' }));
    expect(reasonOf(run)).toMatchObject({ code: 3, reason: 'forbidden' });
    expect(run.stderr).not.toContain('warning');
  });

  it('refuses a --namespace that does not exist', async () => {
    expect(await inOwnNamespace(small, '-n', 'nowhere').done).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('nowhere does not exist'),
    });
  });
});

describe("a catalog's validators", () => {
  const kubectl = binary('kubectl');
  const validator = (name, script, more = {}) => ({
    name,
    phase: 'conformance',
    image: SHELL,
    args: [script],
    ...more,
  });
  const validators = [
    validator('reads-inputs', 'grep -q componentRefs "$AICR_RECIPE_PATH" && cat "$AICR_SNAPSHOT_PATH"'),
    validator('fails', 'echo 12 GB/s is too slow; exit 1'),
    validator('skips', 'echo no GPUs; exit 2'),
    validator('crashes', 'exit 7'),
    validator('hangs', 'sleep 600', { timeout: '2s' }),
    validator('undeclared', `${kubectl} get --raw /api/v1/nodes`),
    validator(
      'declared',
      `${kubectl} get nodes && ${kubectl} create configmap scratch --dry-run=server -n "$AICR_NAMESPACE"`,
      {
        rules: [
          { apiGroups: [''], resources: ['nodes'], verbs: ['list'] },
          { apiGroups: [''], resources: ['configmaps'], verbs: ['create'], namespaces: ['$(AICR_NAMESPACE)'] },
        ],
      },
    ),
    validator('unpullable', 'true', { image: 'registry.example.com/absent:1', phase: 'performance' }),
    validator('alone', `${kubectl} get pods -n strict -o name`, {
      phase: 'performance',
      rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['list'], namespaces: ['strict'] }],
    }),
    validator('check-nvidia-smi', 'exit 1', { phase: 'deployment' }),
  ];
  const data = folderWith({
    'validators/catalog.yaml': { apiVersion: 'aicr.run/v1', kind: 'ValidatorCatalog', validators },
    'snapshot.json': 'the snapshot',
  });
  const conformance = (checks, ...args) =>
    startJobs({ ...small, validation: { conformance: { checks } } }, '--phase=conformance', '--data', data, ...args)
      .done;

  it('answer by exit code, and may do only what they declare', async () => {
    const run = await conformance(
      validators.filter(({ phase }) => phase === 'conformance').map(({ name }) => name),
      '--snapshot',
      join(data, 'snapshot.json'),
    );
    expect(run.json().findings.map(({ object, status, message }) => [object.name, status, message])).toEqual([
      ['reads-inputs', 'passed', 'exited 0: the snapshot'],
      ['fails', 'failed', 'exited 1: 12 GB/s is too slow'],
      ['skips', 'skipped', 'exited 2: no GPUs'],
      ['crashes', 'error', 'exited 7'],
      ['hangs', 'error', expect.stringMatching(/catalog's timeout \(.+\)/)],
      ['undeclared', 'failed', expect.stringContaining('Forbidden')],
      ['declared', 'passed', expect.stringContaining('configmap/scratch created')],
    ]);
    expect(run.code).toBe(1);
  });

  it('leave the user id to OpenShift', async () => {
    const name = 'securitycontextconstraints.security.openshift.io';
    const version = { name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } };
    const names = { kind: 'SecurityContextConstraints', plural: 'securitycontextconstraints' };
    const spec = { group: 'security.openshift.io', scope: 'Cluster', names, versions: [version] };
    await cluster.apply({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name },
      spec,
    });
    onTestFinished(() => cluster.kubectl(['delete', 'crd', name]).then(() => {}));
    await waitFor(() => cluster.request('GET', '/apis/security.openshift.io/v1'));
    const contexts = [];
    await cluster.kubelet.set('succeeded', (pod) => isValidator(pod) && contexts.push(pod.spec.securityContext) > 0);
    await conformance(['skips']);
    expect(contexts[0]).toEqual({ runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } });
  });

  it('start only once the pod of one that was given up on is gone', async () => {
    await cluster.kubelet.set('unpullable', 'registry.example.com/absent:1');
    const recipe = { ...small, validation: { performance: { checks: ['unpullable', 'alone'] } } };
    const run = await startJobs(recipe, '--phase=performance', '--data', data).done;
    expect(run.json().findings).toMatchObject([
      { reason: 'image-pull' },
      { message: expect.stringMatching(/^exited 0: pod\/aicr-alone-\S+$/) },
    ]);
  });

  it.each([[[]], [['skips']]])('do not pass a phase with the checks %j', async (checks) => {
    const run = await conformance(checks);
    expect([run.code, run.json().status]).toEqual([3, 'unknown']);
  });

  it('run beside readiness in the deployment phase, where in-process they are skipped', async () => {
    const recipe = { ...small, validation: { deployment: { checks: ['operator-health', 'check-nvidia-smi'] } } };
    const object = { name: 'check-nvidia-smi' };
    expect((await inProcess(recipe, '--data', data)).json().findings).toMatchObject([{ object, status: 'skipped' }]);
    expect((await inCluster(recipe, '--data', data)).json()).toMatchObject({
      status: 'not-ready',
      findings: [{ object, status: 'failed' }],
      components: [{ name: 'shop', status: 'ready' }],
    });
  });
});

it('job render prints what kubectl applies and the Job controller completes', async () => {
  const { stdout: input } = await aicr([
    'job',
    'render',
    '-r',
    saved(small),
    '--image',
    IMAGE,
    '--run-id',
    `Nightly ${'x'.repeat(200)}`,
  ]);
  onTestFinished(() => cluster.kubectl(['delete', '--ignore-not-found', '-f', '-'], { input }).then(() => {}));
  const applied = await cluster.run('kubectl', ['apply', '-f', '-'], { input });
  expect(applied).toMatchObject({ status: 0, stderr: '' });
  const [, name] = /namespace\/(\S+)/.exec(applied.stdout);
  await cluster.kubectl(['wait', 'job', '--all', '-n', name, '--for=condition=Complete', '--timeout=90s']);
  expect(await cluster.kubectl(['logs', '-n', name, '-l', 'aicr.run/validator=readiness'])).toContain('Ready: 1 of 1');
  await cluster.kubectl(['delete', '-f', '-'], { input });
});

it('a Job that was applied before its stack passes once the same output is applied again', async () => {
  const recipe = saved({ componentRefs: [component('fresh')] });
  const { stdout: input } = await aicr(['job', 'render', '-r', recipe, '--image', IMAGE, '-n', 'strict', '--wait']);
  onTestFinished(() => cluster.kubectl(['delete', '--ignore-not-found', '-f', '-'], { input }).then(() => {}));
  expect((await cluster.run('kubectl', ['apply', '-f', '-'], { input })).stderr).toContain('"fresh" not found');
  await cluster.apply([namespace('fresh'), workload('Deployment', 'fresh', 'web')]);
  await cluster.kubectl(['apply', '-f', '-'], { input });
  await cluster.kubectl(['wait', 'job', '--all', '-n', 'strict', '--for=condition=Complete', '--timeout=90s']);
  await cluster.kubectl(['delete', '-f', '-'], { input });
});

it('rides out an API server restart', async () => {
  await cluster.kubelet.set('pending', isValidator);
  const run = startJobs(small, '--image', IMAGE);
  await said(run, 'waiting for its pod to start');
  await cluster.restartApiServer();
  await cluster.kubelet.reset();
  expect((await run.done).code).toBe(0);
});
