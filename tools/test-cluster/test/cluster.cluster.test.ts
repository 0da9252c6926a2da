import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { binary, listen, startCluster, type TestCluster, waitFor } from '../index.ts';

let cluster: TestCluster;
beforeAll(async () => {
  cluster = await startCluster({ controllers: true });
  await cluster.addNode({ name: 'node-1' });
});
afterAll(() => cluster?.stop());

const template = (name, restartPolicy) => ({
  metadata: { labels: { app: name } },
  spec: { restartPolicy, containers: [{ name, image: `example.com/${name}:1` }] },
});
const deployment = (name) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name },
  spec: { selector: { matchLabels: { app: name } }, template: template(name) },
});
const available = async (name) =>
  (await cluster.request('GET', `/apis/apps/v1/namespaces/default/deployments/${name}`)).status.availableReplicas;

it('makes pods ready, broken and ready again', async () => {
  await cluster.apply(deployment('web'));
  await waitFor(() => available('web'));
  for (const [state, shown] of [
    ['crash-looping', 'CrashLoopBackOff'],
    ['unpullable', 'ImagePullBackOff'],
    ['pending', 'ContainerCreating'],
  ]) {
    await cluster.kubelet.set(state, 'example.com/web');
    expect(await cluster.kubectl(['get', 'pods', '-l', 'app=web'])).toContain(shown);
  }
  await waitFor(async () => !(await available('web')));
  await cluster.kubelet.reset();
  await waitFor(() => available('web'));
  await cluster.kubectl(['delete', 'deployment', 'web', '--cascade=foreground']);
});

it('completes Jobs', async () => {
  const spec = { template: template('once', 'Never') };
  await cluster.apply({ apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'once' }, spec });
  expect(await cluster.kubectl(['wait', 'job/once', '--for=condition=Complete'])).toContain('condition met');
});

it("runs a pod's command with its ConfigMap and its own token, and serves the log", async () => {
  cluster.kubelet.addImage('example.com/shell:1', ['sh', '-c']);
  const script = `cat "$GREETING"; ${binary('kubectl')} auth whoami -o jsonpath={.status.userInfo.username}; exit 7`;
  await cluster.apply([
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'shell' } },
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'files' }, data: { greeting: 'hello ' } },
    {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'shell' },
      spec: {
        restartPolicy: 'Never',
        serviceAccountName: 'shell',
        volumes: [{ name: 'files', configMap: { name: 'files' } }],
        containers: [
          {
            name: 'shell',
            image: 'example.com/shell:1',
            args: [script],
            env: [{ name: 'GREETING', value: '/files/greeting' }],
            volumeMounts: [{ name: 'files', mountPath: '/files' }],
          },
        ],
      },
    },
  ]);
  await cluster.kubectl([
    'wait',
    'pod/shell',
    '--for=jsonpath={.status.containerStatuses[0].state.terminated.exitCode}=7',
  ]);
  expect(await cluster.kubectl(['logs', 'shell'])).toBe('hello system:serviceaccount:default:shell');
});

it.each([
  { identity: { user: 'viewer', groups: ['team'] }, username: 'viewer' },
  { identity: { serviceAccount: 'robot' }, username: 'system:serviceaccount:default:robot' },
])('signs in as $username, enforces RBAC and records the request', async ({ identity, username }) => {
  const kubeconfig = await cluster.kubeconfigFor(identity);
  const requests = await cluster.requestsDuring(() =>
    expect(cluster.kubectl(['--kubeconfig', kubeconfig, 'get', '--raw', '/api/v1/secrets'])).rejects.toThrow(
      'Forbidden',
    ),
  );
  expect(requests.filter((it) => it.objectRef)).toMatchObject([{ verb: 'list', user: { username } }]);
});

it('calls an admission webhook on loopback', async () => {
  const webhook = createServer(await cluster.issueCertificate(), async (request, response) => {
    const review = await json(request);
    const answer = { uid: review.request.uid, allowed: false, status: { message: 'not today' } };
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ ...review, response: answer }));
  });
  onTestFinished(() => void webhook.close());
  await cluster.apply({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name: 'refuse' },
    webhooks: [
      {
        name: 'refuse.example.com',
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        clientConfig: { url: `https://127.0.0.1:${await listen(webhook)}`, caBundle: btoa(cluster.ca) },
        rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['limitranges'] }],
      },
    ],
  });
  const create = () =>
    cluster.request('POST', '/api/v1/namespaces/default/limitranges?dryRun=All', { metadata: { name: 'a' } });
  await waitFor(() =>
    expect(create())
      .rejects.toThrow('not today')
      .then(() => true),
  );
});

it('keeps working after the API server restarts', async () => {
  await cluster.restartApiServer();
  await cluster.apply(deployment('later'));
  expect(await waitFor(() => available('later'))).toBe(1);
});
