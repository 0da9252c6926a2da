import { loadCatalog } from '@aicr/resolver';
import { checkUpgrade, recipeStack } from '@aicr/upgrade-check';
import { crd, workload } from '../../../tools/stack/index.ts';

export const catalog = loadCatalog();

/** `{ a: { b: value } }` for `a.b`. */
const at = (path, value) => path.split('.').reduceRight((inner, key) => ({ [key]: inner }), value);

const object = (apiVersion, kind, fields = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name: 'subject', namespace: 'default', ...metadata },
  ...fields,
});
const node = (labels, nodeInfo = {}) =>
  object('v1', 'Node', { status: { nodeInfo } }, { namespace: undefined, labels });
const gpuNode = (nodeInfo, labels = {}) => node({ 'nvidia.com/gpu.present': 'true', ...labels }, nodeInfo);
const pod = (metadata, phase) =>
  object('v1', 'Pod', { spec: { containers: [{ name: 'main', image: 'job' }] }, status: { phase } }, metadata);

function deployment(labels, name, image) {
  const manifest = workload('Deployment', 'default', 'subject', { labels });
  manifest.spec.template.spec.containers = [{ name, image }];
  return manifest;
}

function annotatedCrd(name, kind, annotations) {
  const definition = crd(name, { kind, scope: 'Namespaced' });
  Object.assign(definition.metadata.annotations, annotations);
  return definition;
}

const issuer = (spec) => object('cert-manager.io/v1', 'Issuer', { spec });
const solvers = (...ingresses) => issuer({ acme: { solvers: ingresses.map((ingress) => ({ http01: { ingress } })) } });
const NGINX = { 'app.kubernetes.io/name': 'ingress-nginx', 'app.kubernetes.io/component': 'controller' };
const nginx = (tag) =>
  deployment(NGINX, 'controller', `10.1.2.3:5000/ingress-nginx/controller:${tag}@sha256:${'0'.repeat(64)}`);
const vault = (name) => issuer(at('vault.auth.kubernetes.serviceAccountRef', { name }));
const tokenRole = (labels) =>
  object(
    'rbac.authorization.k8s.io/v1',
    'Role',
    { rules: [{ apiGroups: [''], resources: ['serviceaccounts/token'], verbs: ['create'] }] },
    { labels },
  );
const certificate = object('cert-manager.io/v1', 'Certificate');
const certificateCrd = (policy, syncOptions = '') =>
  annotatedCrd('certificates.cert-manager.io', 'Certificate', {
    'helm.sh/resource-policy': policy,
    'argocd.argoproj.io/sync-options': syncOptions,
  });
const gatewayApi = (version) =>
  annotatedCrd('gateways.gateway.networking.k8s.io', 'Gateway', {
    'gateway.networking.k8s.io/bundle-version': version,
  });
const guard = (provider, auth) =>
  object(
    'agentgateway.dev/v1',
    'AgentgatewayPolicy',
    at('spec.backend.ai.promptGuard.request', [{ [provider]: { policies: { auth } } }]),
  );
const parameters = (tag) => object('agentgateway.dev/v1', 'AgentgatewayParameters', at('spec.image', { tag }));
const model = (...env) =>
  object(
    'nvidia.com/v1',
    'DynamoGraphDeployment',
    at('spec.services.worker.extraPodSpec.mainContainer.env', [{ name: 'HF', value: 'hunter2' }, ...env]),
  );
const NATS = { name: 'DYN_EVENT_PLANE', value: 'nats' };
const TCPXO = { annotations: { 'devices.gke.io/container.tcpxo-daemon': '- path: /dev/nvidia0' } };

function claim(deviceClassName, { driver = deviceClassName, isHeld = false } = {}) {
  const results = [{ request: 'gpu', driver, pool: 'node', device: 'gpu-0' }];
  const status = { allocation: { devices: { results } }, reservedFor: [{ resource: 'pods', name: 'job', uid: '1' }] };
  const spec = { devices: { requests: [{ name: 'gpu', exactly: { deviceClassName } }] } };
  return object('resource.k8s.io/v1', 'ResourceClaim', { spec, ...(isHeld && { status }) });
}

const cliqueSet = (progress) => object('grove.io/v1', 'PodCliqueSet', at('status.rollingUpdateProgress', progress));
const nim = (spec) => object('apps.nvidia.com/v1', 'NIMService', { spec });
const selectors = (...items) =>
  nim({ draResources: [{ claimCreationSpec: { devices: [{ attributeSelectors: items }] } }] });
const scaling = (minReplicas, ...types) =>
  nim(at('scale.hpa', { minReplicas, metrics: types.map((type) => ({ type })) }));
const podGroup = (name) => object('scheduling.run.ai/v1', 'PodGroup', at('spec.subGroups', [{ name: 'a' }, { name }]));
const jobSet = (schedulerName, status = {}) =>
  object('jobset.x-k8s.io/v1', 'JobSet', {
    spec: { replicatedJobs: [at('template.spec.template.spec', { schedulerName })] },
    status,
  });
const monitoring = (kind, spec) => object('monitoring.coreos.com/v1', kind, { spec });
const trainJob = (spec = {}, metadata = {}, status = {}) =>
  object('trainer.kubeflow.org/v1', 'TrainJob', { spec: { suspend: false, ...spec }, status }, metadata);
const queuedJob = trainJob({}, { labels: { 'kueue.x-k8s.io/queue-name': 'team' } });
const trainJobCrd = (annotations) =>
  annotatedCrd('trainjobs.trainer.kubeflow.org', 'TrainJob', {
    'helm.sh/resource-policy': '',
    'argocd.argoproj.io/sync-options': '',
    ...annotations,
  });
const kueue = (tag) =>
  deployment({ 'app.kubernetes.io/name': 'kueue', 'control-plane': 'controller-manager' }, 'manager', `kueue:${tag}`);
const queued = (fields, metadata) => object('kueue.x-k8s.io/v1', 'Workload', fields, metadata);
const FINISHED = at('status.conditions', [{ type: 'Finished', status: 'True' }]);
const WORKLOAD_REF = at('spec.podSets', [at('template.spec.workloadRef', { name: 'gang' })]);
const gates = (map) =>
  at(
    'controllerManager.featureGates',
    Object.entries(map).map(([name, enabled]) => ({ name, enabled })),
  );
const config = (text) => at('managerConfig.controllerManagerConfigYaml', text);
const configGates = (map) => config(`featureGates: ${JSON.stringify(map)}`);
const queueMetrics = (expression, enable = true) =>
  config(
    JSON.stringify(at('metrics.localQueueMetrics', { enable, localQueueSelector: { matchExpressions: [expression] } })),
  );
const off = (names) => Object.fromEntries(names.split(' ').map((name) => [name, false]));
const TAS =
  'TopologyAwareScheduling TASProfileMixed TASFailedNodeReplacement TASFailedNodeReplacementFailFast ' +
  'TASReplaceNodeOnPodTermination TASReplaceNodeOnNodeTaints TASHandleOverlappingFlavors TASRecomputeAssignmentWithinSchedulingCycle';
const nicPolicy = (spec) => object('mellanox.com/v1', 'NicClusterPolicy', { spec, status: { state: 'ready' } });
const sriovPolicy = (name) => object('sriovnetwork.openshift.io/v1', 'SriovNetworkNodePolicy', {}, { name });
const nvConfig = (names) =>
  object(
    'configuration.net.nvidia.com/v1',
    'NicConfigurationTemplate',
    at(
      'spec.template.rawNvConfig',
      names.map((name) => ({ name })),
    ),
  );
const docaNode = (state) => node({ 'nvidia.com/ofed-driver-upgrade-state': state });
const requestor = at('operator.maintenanceOperator.useRequestor', true);
const skyhook = (status) => object('skyhook.nvidia.com/v1', 'Skyhook', { status: { status } });
const tuning = (version, name = 'tuning') =>
  object(
    'nodewright.nvidia.com/v1',
    'NodeWright',
    {
      spec: at('packages.nvidia-setup-kernel', { version, configMap: { a: 'hunter2' } }),
      status: { status: 'complete' },
    },
    { name },
  );
const setup = (version, cluster, service = 'eks') =>
  beside('nodewright-operator', 'v0.20.0', values({ service, packages: { 'nvidia-setup': version } }, cluster));
const taint = (text) => at('controllerManager.manager.env.runtimeRequiredTaint', text);
const FROM_FILE = at('toolkit.env', [
  { name: 'A', value: 'b' },
  { name: 'RUNTIME_CONFIG_SOURCE', value: 'file' },
]);
const gke = (kubeletVersion) => gpuNode({ kubeletVersion }, { 'cloud.google.com/gke-nodepool': 'gpus' });
const aks = (containerRuntimeVersion) => gpuNode({ containerRuntimeVersion }, { 'kubernetes.azure.com/cluster': 'c' });
const runtime = (containerRuntimeVersion) => gpuNode({ containerRuntimeVersion });
const strategy = (value) => at('devicePlugin.env', [{ name: 'DEVICE_LIST_STRATEGY', value }]);
const mpiJobSet = (suspend, name = 'mpi-hostfile') =>
  object(
    'jobset.x-k8s.io/v1',
    'JobSet',
    { spec: { suspend, replicatedJobs: [at('template.spec.template.spec.volumes', [{ name }])] } },
    { ownerReferences: [{ apiVersion: 'trainer.kubeflow.org/v1', kind: 'TrainJob', name: 'job', uid: '1' }] },
  );
const dynamoOnKai = (enabled, period) => ({
  beside: {
    'dynamo-platform': { version: '1.4.2', values: at('global.kai-scheduler.enabled', enabled) },
    'kai-scheduler': { version: 'v0.17.0', values: at('scheduler.args.default-staleness-grace-period', period) },
  },
});
const NO_GPUS = at('resources.gpus.enabled', false);
const BY_LABEL = at('kubeletPlugin.nodeSelector', { 'nvidia.com/gpu.deploy.client': 'true' });

/** A state: objects in the cluster, the target's values, `beside` for other components, and `to` for another version. */
const having = (...objects) => ({ objects });
const values = (given, ...objects) => ({ values: given, objects });
const beside = (name, version, more = {}) => ({ ...more, beside: { [name]: { version, values: more.theirs } } });

/** Each is a change, the words that name its fault, the state that has the fault, and then states like it that pass. */
const cases = (change, ...rows) => rows.map(([cause, faulty, ...healthy]) => ({ ...change, cause, faulty, healthy }));
const move = (component, from, to) => ({ component, from, to });
const edit = (component, version, before) => ({ component, from: version, to: version, before });

const prometheus = [
  [
    'tokenUrl',
    having(monitoring('ServiceMonitor', { endpoints: [{ oauth2: { tokenUrl: 'idp/token' } }] })),
    having(monitoring('ServiceMonitor', { endpoints: [{ oauth2: { tokenUrl: 'https://idp/token' } }, {}] })),
  ],
  [
    'remoteRead',
    having(monitoring('Prometheus', { remoteRead: [{ url: 'thanos' }] })),
    having(monitoring('Prometheus', { remoteRead: [{ url: 'http://thanos' }] })),
  ],
  ['(-1)', having(monitoring('PodMonitor', { labelLimit: -1 })), having(monitoring('PodMonitor', { labelLimit: 0 }))],
  [
    'more than one of',
    having(monitoring('ScrapeConfig', { basicAuth: {}, authorization: {} })),
    having(monitoring('ScrapeConfig', { basicAuth: {} })),
  ],
];
const tasGates = (...rows) =>
  [gates, configGates].flatMap((form) =>
    rows.map(([missing, others = '']) => [
      missing,
      values(form(off(`${TAS}${others}`))),
      values(form(off(`${TAS}${others} ${missing}`))),
      values(form({ TopologyAwareScheduling: true })),
    ]),
  );

export const CASES = [
  ...cases(move('grove', 'v0.1.0-alpha.12', 'v0.1.0-alpha.13'), [
    'staleness',
    dynamoOnKai(true, '-1'),
    dynamoOnKai(true, '-1s'),
    dynamoOnKai(false, '60s'),
    {},
  ]),
  ...cases(move('agentgateway', 'v1.4.1', 'v1.5.0'), [
    'MODEL_CATALOG_PATHS',
    ...['MODEL_CATALOG_PATHS', 'OTHER'].map((name) =>
      having(object('agentgateway.dev/v1', 'AgentgatewayParameters', at('spec.env', [{ name, value: 'hunter2' }]))),
    ),
  ]),
  ...cases(
    move('gpu-operator', 'v26.7.1', 'v26.7.3'),
    [
      'DEVICE_LIST_STRATEGY',
      values(strategy('volume-mounts')),
      values(strategy('envvar,cdi-cri')),
      values({ ...strategy('envvar'), cdi: { enabled: false } }),
    ],
    [
      'driver.manager.version',
      beside('nvidia-dra-driver-gpu', '0.5.0'),
      beside('nvidia-dra-driver-gpu', '0.5.0', values(at('driver.manager.version', 'v0.12.2'))),
      {},
    ],
  ),
  ...cases(edit('gpu-operator', 'v26.7.3', at('nfd.enabled', false)), ['nfd.enabled', beside('nfd', '0.19.0'), {}]),
  ...cases(move('grove', 'v0.1.0-alpha.12', 'v0.1.0-alpha.13'), [
    'would be at v0.14.1',
    ...['v0.14.1', 'v0.15.0', 'v0.16.9'].map((version) => beside('kai-scheduler', version)),
  ]),
  ...cases(
    move('kubeflow-trainer', '2.3.0', '2.4.0'),
    ['JobSet default/subject', having(mpiJobSet(true)), having(mpiJobSet(false)), having(mpiJobSet(true, 'data'))],
    [
      'replicatedJobs',
      ...[21, 20].map((length) =>
        having(
          object(
            'trainer.kubeflow.org/v1',
            'TrainingRuntime',
            at('spec.template.spec.replicatedJobs', [{ name: 'a'.repeat(length) }]),
          ),
        ),
      ),
    ],
  ),
  ...cases(move('agentgateway-crds', 'v1.3.1', 'v1.4.1'), [
    'googleModelArmor.policies.auth.key',
    having(guard('googleModelArmor', { key: 'hunter2' })),
    having(guard('openAIModeration', { key: 'hunter2' })),
  ]),
  ...cases(
    move('agentgateway', 'v1.3.1', 'v1.4.1'),
    ['(v1.3.0)', having(gatewayApi('v1.3.0')), having(gatewayApi('v1.4.0'))],
    ['proxy.image.tag', values(at('proxy.image.tag', 'v1.4.1-musl')), values(at('proxy.image.tag', 'v1.4.1'))],
    ['(v1.3.1-musl)', having(parameters('v1.3.1-musl')), having(parameters('v1.4.1'))],
  ),
  ...cases({ ...move('agentgateway', 'v2.0.0', 'v1.4.1'), former: 'kgateway' }, [
    '(v1.2.1)',
    having(gatewayApi('v1.2.1')),
    having(gatewayApi('v1.6.0')),
  ]),
  ...cases(move('aws-ebs-csi-driver', '2.55.0', '2.64.0'), [
    'image.tag',
    values(at('image.tag', 'v1.64.0-fips')),
    values({ fips: true, image: { tag: 'v1.64.0' } }),
  ]),
  ...cases(move('aws-efa', 'v0.5.3', 'v0.5.30'), [
    '(v0.5.3)',
    values(at('image.tag', 'v0.5.3')),
    values(at('image.tag', 'v0.5.20')),
  ]),
  ...cases(edit('cert-manager', 'v1.21.1', at('crds.enabled', true)), [
    'resource-policy',
    having(certificateCrd(''), certificate),
    having(certificateCrd('keep'), certificate),
    having(certificateCrd('', 'Prune=false'), certificate),
    having(certificateCrd('')),
  ]),
  ...cases(move('cert-manager', 'v1.17.2', 'v1.18.6'), [
    'containers[name=controller].image',
    having(nginx('v1.12.3'), solvers({ class: 'nginx' })),
    having(nginx('v1.12.6'), solvers({ class: 'nginx' })),
    having(nginx('v1.12.3'), issuer({ acme: { solvers: [{ dns01: {} }] } })),
    having(
      nginx('v1.12.3'),
      solvers({}),
      object(
        'v1',
        'ConfigMap',
        { data: { 'strict-validate-path-type': 'false', other: 'hunter2' } },
        { labels: NGINX },
      ),
    ),
    values(at('config.featureGates.ACMEHTTP01IngressPathTypeExact', false), nginx('v1.12.3'), solvers({})),
  ]),
  ...cases(move('cert-manager', 'v1.18.6', 'v1.19.6'), [
    'more than one of',
    having(solvers({ class: 'a' }, { class: 'a', name: 'b' })),
    having(solvers({ class: 'a' }, { name: 'b' })),
  ]),
  ...cases(
    move('cert-manager', 'v1.19.6', 'v1.20.3'),
    [
      'config.featureGates',
      ...[false, true].map((on) => values(at('config.featureGates.DefaultPrivateKeyRotationPolicyAlways', on))),
    ],
    [
      'featureGates',
      ...[false, true].map((on) => values({ featureGates: `A=false,DefaultPrivateKeyRotationPolicyAlways=${on}` })),
    ],
  ),
  ...cases(move('cert-manager', 'v1.20.3', 'v1.21.1'), [
    'serviceAccountRef',
    having(vault('cert-manager'), tokenRole({ 'app.kubernetes.io/component': 'controller' })),
    having(vault('cert-manager'), tokenRole({})),
    having(vault('vault')),
  ]),
  ...cases(
    move('dynamo-crds', '0.9.0'),
    ['would be at 0.9.0', beside('dynamo-platform', '0.9.0'), beside('dynamo-platform', '1.4.2')],
    [
      'upgradeCRD',
      ...[false, true].map((on) =>
        beside('dynamo-platform', '1.4.2', { theirs: at('dynamo-operator.upgradeCRD', on) }),
      ),
    ],
  ),
  ...cases(
    move('dynamo-platform', '1.3.0', '1.4.2'),
    [
      'DYN_EVENT_PLANE',
      having(model(NATS)),
      having(model({ ...NATS, value: 'zmq' })),
      having(model(NATS, { name: 'NATS_SERVER', value: 'nats://me:hunter2@nats' })),
      values(at('global.nats.install', true), model(NATS)),
      values(at('dynamo-operator.natsAddr', 'nats://nats'), model(NATS)),
    ],
    ['grove would be at', beside('grove', 'v0.1.0-alpha.8'), beside('grove', 'v0.1.0-alpha.12-rc1')],
    [
      'kai-scheduler would be at',
      ...['v0.13.0', 'v0.13.4'].map((version) =>
        beside('kai-scheduler', version, values(at('global.kai-scheduler.enabled', true))),
      ),
      beside('kai-scheduler', 'v0.13.0'),
    ],
  ),
  ...cases(move('gke-nccl-tcpxo', '0.0.0', '1.0.0'), [
    'Pod default/subject',
    having(pod(TCPXO, 'Running')),
    having(pod(TCPXO, 'Succeeded')),
    having(pod({}, 'Running')),
  ]),
  ...cases(move('gpu-operator', 'v25.3.4', 'v25.10.1'), [
    '(v1.33.0-gke.1)',
    having(gke('v1.33.0-gke.1')),
    having(gke('v1.32.9-gke.1')),
    values(FROM_FILE, gke('v1.33.0-gke.1')),
    values(at('toolkit.enabled', false), gke('v1.33.0-gke.1')),
    having(aks('containerd://2.3.2-1')),
  ]),
  ...cases(move('gpu-operator', 'v25.10.1', 'v26.3.3'), [
    'ResourceClaim default/subject',
    having(claim('gpu.nvidia.com', { isHeld: true })),
    having(claim('gpu.nvidia.com')),
    having(claim('nic.example.com', { isHeld: true })),
    values(at('driver.enabled', false), claim('gpu.nvidia.com', { isHeld: true })),
    values(at('driver.upgradePolicy.autoUpgrade', false), claim('gpu.nvidia.com', { isHeld: true })),
  ]),
  ...cases(move('gpu-operator', 'v26.3.3', 'v26.7.1'), [
    '(containerd://1.7.27)',
    having(runtime('containerd://1.7.27')),
    having(runtime('containerd://1.7.30-k3s1')),
    having(runtime('cri-o://1.6.0')),
    having(node({}, { containerRuntimeVersion: 'containerd://1.7.27' })),
  ]),
  ...cases(
    move('grove', 'v0.1.0-alpha.8', 'v0.1.0-alpha.12'),
    ['would be at 1.3.0', beside('dynamo-platform', '1.3.0'), beside('dynamo-platform', '1.4.0'), {}],
    [
      'updateEndedAt',
      having(cliqueSet({ updateStartedAt: 'then' })),
      having(cliqueSet({ updateStartedAt: 'then', updateEndedAt: 'now' })),
      having(cliqueSet({})),
    ],
  ),
  ...cases(
    move('k8s-nim-operator', '3.1.0', '3.1.4'),
    [
      'attributeSelectors',
      having(selectors({ value: {} }, { key: 'a' })),
      having(selectors({ value: {} })),
      { ...having(selectors({ key: 'a' })), to: '3.1.2' },
    ],
    ['metrics[5]', ...[6, 5].map((count) => having(scaling(1, ...Array(count).fill('Pods'))))],
    ['minReplicas', having(scaling(0, 'Pods')), having(scaling(0, 'Pods', 'External'))],
    [
      'openshift.enabled',
      having(node({ 'node.openshift.io/os_id': 'rhcos' })),
      values(at('openshift.enabled', true), node({ 'node.openshift.io/os_id': 'rhcos' })),
      having(node({})),
    ],
  ),
  ...cases(edit('kai-scheduler', 'v0.17.0', at('global.gpuSharing', true)), [
    'Pod default/subject',
    ...['kai-resource-reservation', 'other'].map((app) => having(pod({ labels: { app } }, 'Running'))),
  ]),
  ...cases(
    move('kai-scheduler', 'v0.14.1', 'v0.17.0'),
    ['(Workers)', having(podGroup('Workers')), having(podGroup('workers-1'))],
    [
      'JobSet default/subject',
      having(jobSet('kai-scheduler')),
      having(jobSet('kai-scheduler', { terminalState: 'Failed' })),
      having(jobSet('default-scheduler')),
      { ...having(jobSet('kai-scheduler')), from: 'v0.16.8' },
    ],
  ),
  ...cases(move('prometheus-operator-crds', '28.0.1', '31.0.1'), ...prometheus),
  ...cases(move('kube-prometheus-stack', '82.8.0', '88.5.3'), ...prometheus, [
    'would be at 28.0.1',
    ...['28.0.1', '31.0.1'].map((version) => beside('prometheus-operator-crds', version)),
  ]),
  ...cases(
    edit('kubeflow-trainer', '2.3.0', {}),
    [
      'resource-policy',
      ...[
        {},
        { 'helm.sh/resource-policy': 'keep' },
        { 'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false' },
      ].map((annotations) => values(at('crds.enabled', false), trainJobCrd(annotations), trainJob())),
    ],
    [
      'TrainJob default/subject',
      ...['False', 'True'].map((status) =>
        values(at('jobset.install', false), trainJob({}, {}, { conditions: [{ type: 'Failed', status }] })),
      ),
    ],
  ),
  ...cases(
    move('kubeflow-trainer', '2.1.0', '2.3.0'),
    ['spec.suspend', having(trainJob({ suspend: true })), having(trainJob())],
    ['(auto)', ...['auto', 8].map((count) => having(trainJob(at('trainer.numProcPerNode', count))))],
    [
      'kueue would be at',
      ...['0.16.4', '0.17.0'].map((version) => beside('kueue', version, having(queuedJob))),
      beside('kueue', '0.16.4', having(trainJob())),
    ],
    [
      '(kueue:v0.16.4)',
      having(kueue('v0.16.4'), queuedJob),
      having(kueue('v0.17.0'), queuedJob),
      having(kueue('v0.16.4'), trainJob()),
    ],
  ),
  ...cases(
    move('kueue', '0.17.1', '0.18.6'),
    [
      'Workload kube-system/subject',
      having(queued({}, { namespace: 'kube-system' })),
      having(queued(FINISHED, { namespace: 'kube-system' })),
      having(queued()),
    ],
    ['workloadRef', having(queued(WORKLOAD_REF)), having(queued({ ...WORKLOAD_REF, ...FINISHED }))],
    ...tasGates(['TASReplaceNodeDueToNotReadyOverFixedTime']),
  ),
  ...cases(
    move('kueue', '0.18.6', '0.19.14'),
    [
      'name=LendingLimit',
      values(gates({ PartialAdmission: true, LendingLimit: false })),
      values(gates({ PartialAdmission: true })),
    ],
    [
      'featureGates.LendingLimit',
      values(config('featureGates:\n  LendingLimit: true')),
      values(config('featureGates:\n  # LendingLimit: true')),
    ],
    [
      'matchExpressions[].operator',
      values(queueMetrics({ key: 'team', operator: 'Equals', values: ['a'] })),
      values(queueMetrics({ key: 'team', operator: 'In', values: ['a'] })),
      values(queueMetrics({ key: 'team', operator: 'Equals', values: ['a'] }, false)),
      { ...values(queueMetrics({ key: 'team', operator: 'Equals', values: ['a'] })), to: '0.19.8' },
    ],
    [
      'operator=Exists',
      ...[['a'], []].map((list) => values(queueMetrics({ key: 'team', operator: 'Exists', values: list }))),
    ],
    ['InsecureKubeconfigs', ...[true, false].map((on) => values(gates({ MultiKueueAllowInsecureKubeconfigs: on })))],
    ...tasGates(['TASMultiLayerTopology', ' TASPartialSlices'], ['TASPartialSlices', ' TASMultiLayerTopology']),
    ...['PyTorchJob', 'TFJob', 'PaddleJob', 'XGBoostJob', 'JAXJob'].map((kind) => [
      'Workload default/subject',
      ...['#', ''].map((comment) =>
        values(
          config(`integrations:\n  frameworks:\n  ${comment}- kubeflow.org/${kind.toLowerCase()}`),
          queued({}, { ownerReferences: [{ apiVersion: 'kubeflow.org/v1', kind, name: 'job', uid: '1' }] }),
        ),
      ),
    ]),
  ),
  ...cases(edit('network-operator', '26.7.0', at('sriovNetworkOperator.enabled', true)), [
    'default/rdma',
    having(sriovPolicy('rdma')),
    having(sriovPolicy('default')),
  ]),
  ...cases(
    move('network-operator', '25.4.0', '25.7.0'),
    [
      'sriovObjNamespace',
      having(nicPolicy(at('spectrumXOperator.sriovObjNamespace', 'a'))),
      having(nicPolicy(at('spectrumXOperator.image', 'a'))),
    ],
    [
      '(5.6-1.0.3.3)',
      ...['5.6-1.0.3.3', '5.7-0.1.2.0', '25.04-0.6.1.0-2'].map((version) =>
        having(nicPolicy({ ofedDriver: { version } })),
      ),
    ],
  ),
  ...cases(move('network-operator', '26.1.2', '26.4.1'), [
    '(drain-required)',
    values(requestor, docaNode('drain-required')),
    values(requestor, docaNode('upgrade-done')),
    having(docaNode('drain-required')),
  ]),
  ...cases(
    move('network-operator', '26.4.1', '26.7.0'),
    ['(A[0..3])', having(nvConfig(['A[0..3]'])), having(nvConfig(['A[0]']))],
    ['rawNvConfig[128]', ...[129, 128].map((count) => having(nvConfig(Array(count).fill('A'))))],
  ),
  ...cases(move('nodewright-customizations', '0.0.0', '2.0.0'), [
    '(0.10.0)',
    setup('0.8.0', tuning('0.10.0')),
    setup('0.8.0', tuning('0.8.0')),
    setup('0.10.0', tuning('0.10.0')),
    setup('0.8.0', tuning('0.10.0', 'our-own')),
    setup('0.8.0', tuning('0.10.0'), 'gke'),
  ]),
  ...cases(move('nodewright-customizations', '1.0.0', '2.0.0'), [
    'skyhook-operator would be at',
    beside('skyhook-operator', 'v0.14.0'),
    beside('nodewright-operator', 'v0.18.0'),
  ]),
  ...cases(
    move('nodewright-operator', 'v0.17.0', 'v0.20.0'),
    ['(in_progress)', having(skyhook('in_progress')), having(skyhook('paused'))],
    ['image.tag', ...['v0.17.0', 'v0.18.0', ''].map((tag) => values(at('controllerManager.manager.image.tag', tag)))],
    [
      'runtimeRequiredTaint',
      values(taint('example.com/new=yes:NoSchedule')),
      values(taint('example.com=a/b:NoSchedule')),
      { ...values(taint('example.com/new:NoSchedule')), to: 'v0.19.0' },
    ],
    ['runtimeRequiredTaint', ...[54, 53].map((length) => values(taint(`${'a'.repeat(length)}:NoSchedule`)))],
  ),
  ...cases(
    move('nvidia-dra-driver-gpu', '0.4.1', '0.5.0'),
    [
      '(mig.nvidia.com)',
      values(NO_GPUS, claim('mig.nvidia.com')),
      values(NO_GPUS, claim('compute-domain-default-channel.nvidia.com')),
      having(claim('mig.nvidia.com')),
      beside('gpu-operator', 'v26.7.1', {
        ...values(NO_GPUS, claim('mig.nvidia.com')),
        theirs: at('gpuCluster.deployCR', true),
      }),
    ],
    [
      'would be at v26.3.3',
      ...['v26.3.3', 'v26.7.0'].map((version) => beside('gpu-operator', version, values(BY_LABEL))),
      beside('gpu-operator', 'v26.3.3'),
    ],
  ),
];

export const recipeWith = (components) => ({
  componentRefs: Object.entries(components).map(([name, { version, values = {} }]) => ({
    name,
    type: 'Helm',
    source: 'https://charts.example.com',
    version,
    values,
  })),
});

/** The row of a case's component, with a cluster in one of its states. */
export async function rowIn(state, testCase, reader) {
  const { component, former = component, from, to, values, before = values, beside } = { ...testCase, ...state };
  const side = (components) => ({
    name: 'side',
    stack: recipeStack(recipeWith({ ...beside, ...components }), catalog),
  });
  const report = await checkUpgrade({
    catalog,
    from: { ...side({ [former]: { version: from, values: before } }), context: 'test' },
    to: side(to && { [component]: { version: to, values } }),
    deployer: 'helm',
    reader,
  });
  return report.components.find((row) => row.component === component);
}

/** What a row's preconditions found, apart from those that are met. */
export const faultsOf = ({ requires }) =>
  requires.filter(({ status }) => status !== 'met').map(({ status, message }) => `${status}: ${message}`);
