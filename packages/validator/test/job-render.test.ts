import { isDnsLabel } from '@aicr/kube';
import { toYaml } from '@aicr/schema';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  mountedRecipe,
  plan,
  renderAccess,
  renderJob,
  renderJobFromPlan,
  renderRun,
  runObjects,
  selectValidators,
} from '../src/job/index.ts';

const image = 'registry.example.com/team/aicr:1';
const probe = { name: 'probe', phase: 'conformance', image: 'ghcr.io/example/probe:2' };
const catalogOf = (...validators) => ({ apiVersion: 'aicr.run/v1', kind: 'ValidatorCatalog', validators });
const catalog = catalogOf(probe, { ...probe, name: 'smi', phase: 'deployment' });
const recipe = { componentRefs: [{ name: 'shop', readiness: { namespace: 'shop' } }] };
const podOf = (job) => job.spec.template.spec;
const containerOf = (job) => podOf(job).containers[0];
const variables = (job) => Object.fromEntries(containerOf(job).env.map(({ name, value }) => [name, value]));
const probeJob = (entry, options = {}) =>
  renderJob({ validator: 'probe' }, catalogOf({ ...probe, ...entry }), undefined, 'recipe', options);

describe('renderJob', () => {
  it('is the rendering of the plan, which is the same for the same arguments', () => {
    const args = [{}, catalog, 'snapshot', 'recipe', { image }];
    expect(renderJob(...args)).toEqual(renderJobFromPlan(plan(...args)));
    expect(plan({}, catalog, 'snapshot', 'another', { image }).name).not.toBe(plan(...args).name);
  });

  it.each([
    [{ conformance: { checks: ['probe'] } }, 'probe'],
    [{ deployment: { checks: ['smi'] } }, 'smi'],
    [{ deployment: { checks: ['operator-health', 'expected-resources'] } }, 'readiness'],
    [{ deployment: { checks: ['smi'] }, conformance: { checks: ['probe'] }, phase: 'conformance' }, 'probe'],
    [{ deployment: { checks: ['smi'] }, conformance: { checks: ['probe'] }, validator: 'smi' }, 'smi'],
    [{ phase: 'conformance' }, 'probe'],
  ])('takes %j, and a catalog with no header, for the Job of %s', (config, name) => {
    expect(plan(config, { validators: catalog.validators }, null, 'recipe', { image }).validatorName).toBe(name);
  });

  it.each([
    [[catalog, 'recipe'], 'the required field "recipeConfigMap" is missing'],
    [[catalog, 'checks/snapshot', 'recipe'], 'snapshotConfigMap: found "checks/snapshot"'],
    [[undefined, undefined, 'recipe'], 'the required field "catalog" is missing'],
    [[catalogOf({ ...probe, timeout: '2 min' }), undefined, 'recipe'], 'catalog.validators[0].timeout: found "2 min"'],
    [[catalogOf({ ...probe, image: undefined }), undefined, 'recipe'], 'the required field "image" is missing'],
    [[catalogOf({ ...probe, env: [{ name: 'AICR_RECIPE_PATH', value: '/x' }] }), undefined, 'recipe'], 'set by aicr'],
  ])('names the fault in arguments %#', (rest, message) => {
    expect(() => renderJob({ validator: 'probe' }, ...rest)).toThrow(message);
  });

  it('mounts a snapshot, and names it, only if there is one', () => {
    const [withOne, without] = ['snap', undefined].map((name) => renderJob({}, catalog, name, 'recipe', { image }));
    expect(variables(withOne)).toMatchObject({
      AICR_RECIPE_PATH: '/data/recipe/recipe.yaml',
      AICR_SNAPSHOT_PATH: '/data/snapshot/snapshot.yaml',
    });
    expect(podOf(withOne).volumes.map(({ configMap }) => configMap.name)).toEqual(['recipe', 'snap']);
    expect(variables(without)).not.toHaveProperty('AICR_SNAPSHOT_PATH');
    expect(podOf(without).volumes).toHaveLength(1);
  });

  it('takes each option, and shares no object with its caller', () => {
    const placement = {
      serviceAccountName: 'robot',
      tolerations: [{ operator: 'Exists' }],
      nodeSelector: { pool: 'cpu' },
    };
    const job = probeJob({}, { ...placement, image, namespace: 'checks', runId: 'r1', imagePullSecrets: ['pull'] });
    expect(job.metadata).toMatchObject({ name: expect.stringMatching(/^aicr-probe-r1-\w{10}$/), namespace: 'checks' });
    expect(podOf(job)).toMatchObject({ ...placement, imagePullSecrets: [{ name: 'pull' }] });
    expect(containerOf(job).image).toBe(probe.image);
    expect(podOf(job).tolerations).not.toBe(placement.tolerations);
  });

  it('lets options win for the resources that they name, and keeps the GPUs', () => {
    const job = probeJob(
      { resources: { cpu: '4', 'nvidia.com/gpu': '8' } },
      { resources: { requests: { memory: '64Gi' } } },
    );
    expect(containerOf(job).resources).toEqual({
      requests: { cpu: '4', memory: '64Gi', 'nvidia.com/gpu': '8' },
      limits: { cpu: '4', 'nvidia.com/gpu': '8' },
    });
  });

  it('takes numbers for amounts, as a catalog file does', () => {
    expect(containerOf(probeJob({ resources: { 'nvidia.com/gpu': 8 } })).resources.limits['nvidia.com/gpu']).toBe(8);
  });

  it('tells validator a-b of run c from validator a of run b-c', () => {
    const both = catalogOf({ ...probe, name: 'a' }, { ...probe, name: 'a-b' });
    const nameOf = (validator, runId) => plan({ validator }, both, undefined, 'recipe', { runId }).name;
    expect(nameOf('a-b', 'c')).not.toBe(nameOf('a', 'b-c'));
  });

  it.each([
    ['readiness', undefined, undefined],
    ['readiness', 1000, 1000],
    ['probe', undefined, 65532],
    ['probe', 'none', undefined],
  ])('runs %s, given the user %s, as %s and never as root', (validator, runAsUser, expected) => {
    const { securityContext } = podOf(renderJob({ validator }, catalog, undefined, 'recipe', { image, runAsUser }));
    expect([securityContext.runAsUser, securityContext.runAsNonRoot]).toEqual([expected, true]);
  });

  it('adds the wait to the deadline', () => {
    const job = renderJob({ wait: { timeoutMs: 90_500, stableForMs: 5000 } }, catalog, undefined, 'recipe', { image });
    expect(job.spec.activeDeadlineSeconds).toBe(391);
    expect(containerOf(job).args).toEqual([
      'job',
      'run',
      '--wait',
      '--timeout=90.5s',
      '--stable-for=5s',
      '--pod-check=smi',
      '--pod-check=check-nvidia-smi',
    ]);
  });

  it.each([
    ['ghcr.io/example/probe:2', 'mirror.example.com:5000/cache/example/probe:2'],
    ['localhost/probe', 'mirror.example.com:5000/cache/probe'],
    ['example/probe', 'mirror.example.com:5000/cache/example/probe'],
    ['busybox:1.36', 'mirror.example.com:5000/cache/library/busybox:1.36'],
    ['docker.io/busybox:1.36', 'mirror.example.com:5000/cache/library/busybox:1.36'],
    ['mirror.example.com:5000/cache/aicr:1', 'mirror.example.com:5000/cache/aicr:1'],
    [`a.io/b@sha256:${'0'.repeat(64)}`, `mirror.example.com:5000/cache/b@sha256:${'0'.repeat(64)}`],
  ])('moves %s to a mirror', (image, mirrored) => {
    expect(containerOf(probeJob({ image }, { imageRegistry: 'mirror.example.com:5000/cache/' })).image).toBe(mirrored);
  });

  it.each([
    [{}, {}, 'no aicr image is published'],
    [{}, { image: 'https://example.com/aicr' }, 'expected a reference'],
    [{}, { image, namespace: 'Checks' }, 'options.namespace: found "Checks", expected a name of lower-case'],
    [{ name: 'probe' }, { image }, 'config.name: unknown field; expected one of validator, phase'],
    ['probe', { image }, 'config: found "probe", expected a map'],
    [{ phase: 'perfomance' }, { image }, 'config.phase: found "perfomance"'],
    [{ wait: {} }, { image }, 'config.wait: the required field "timeoutMs" is missing'],
    [{}, { image, serviceAccount: 'robot' }, 'options.serviceAccount: unknown field'],
    [{}, { image, imagePullSecrets: [{ name: 'pull' }] }, 'options.imagePullSecrets[0]: found a map, expected text'],
    [{}, { image, resources: { cpu: '2' } }, 'options.resources.cpu: unknown field; expected one of requests, limits'],
    [
      { validator: 'prboe' },
      {},
      'unknown validator "prboe"; expected one of readiness, probe, smi, check-nvidia-smi (did you mean probe?)',
    ],
    [
      { deployment: {}, conformance: { checks: ['probe'] } },
      { image },
      'set config.validator to one of readiness, probe',
    ],
    [{ conformance: { checks: [] } }, { image }, 'config names no conformance validator'],
    [{ validator: 'prboe', phase: 'conformance' }, {}, 'unknown conformance validator "prboe"; expected probe'],
    [{ validator: 'probe', phase: 'performance' }, {}, 'a validator of the conformance phase'],
    [{ phase: 'performance' }, {}, 'the catalog has no performance validator'],
  ])('refuses %j with %j', (config, options, message) => {
    expect(() => renderJob(config, catalog, undefined, 'recipe', options)).toThrow(message);
  });
});

describe('renderRun', () => {
  it('gives valid names and labels, distinct for distinct runs, whatever the text', () => {
    const text = fc.string({ minLength: 1, maxLength: 300, unit: fc.constantFrom(...'aZ9-._/ é'), size: 'max' });
    const property = fc.property(text, text, (name, runId) => {
      const config = {
        recipe: { ...recipe, validation: { conformance: { checks: [name] } } },
        catalog: catalogOf({ ...probe, name }),
        phase: 'conformance',
      };
      const [one, other] = [runId, `${runId}.`].map((id) => runObjects(renderRun(config, { runId: id })));
      const words = one.flatMap(({ metadata }) => [metadata.name, ...Object.values(metadata.labels)]);
      expect(words.filter((word) => !isDnsLabel(word))).toEqual([]);
      expect(one.filter(({ metadata }, index) => metadata.name === other[index].metadata.name)).toEqual([]);
    });
    fc.assert(property, { seed: 6, numRuns: 200 });
  });

  it('mounts no password, Helm value or unknown field, and keeps what checks read', () => {
    const env = { runtimeRequiredTaint: 'example.com/tuning:NoSchedule' };
    const switches = { enabled: 'true', nfd: { enabled: false } };
    const withSecret = (secret) => ({
      credentials: secret,
      metadata: { version: '1', annotations: { token: secret } },
      componentRefs: [
        {
          ...recipe.componentRefs[0],
          source: `https://robot:${secret}@charts.example.com/stable?token=${secret}`,
          password: secret,
          overrides: {
            ...switches,
            grafana: { adminPassword: secret, pin: 1234, users: [{ password: secret }] },
            controllerManager: { manager: { env: { ...env, token: secret } } },
          },
        },
      ],
    });
    const rendered = (secret) => runObjects(renderRun({ recipe: withSecret(secret), catalog }, { image }));
    // Not even a hash in a name depends on it.
    expect(rendered('hunter2')).toEqual(rendered('swordfish'));
    expect(mountedRecipe(withSecret('hunter2')).componentRefs).toEqual([
      {
        ...recipe.componentRefs[0],
        source: 'https://charts.example.com/stable',
        overrides: { ...switches, controllerManager: { manager: { env } } },
      },
    ]);
  });

  it.each([
    ['https://robot:ab/cd+e=@charts.example.com/stable', 'https://charts.example.com/stable'],
    ['oci://registry.example.com:5000/app@sha256:00', 'oci://registry.example.com:5000/app@sha256:00'],
    ['oci://[::1]:5000/app@sha256:00', 'oci://[::1]:5000/app@sha256:00'],
  ])('mounts the source %s as %s', (source, mounted) => {
    expect(mountedRecipe({ componentRefs: [{ name: 'app', source }] }).componentRefs[0].source).toBe(mounted);
  });

  describe('with a snapshot', () => {
    const probed = { ...recipe, validation: { conformance: { checks: ['probe'] } } };
    const objects = (snapshot) => runObjects(renderRun({ recipe: probed, catalog, phase: 'conformance', snapshot }));
    const mounted = (snapshot) => objects(snapshot).find(({ data }) => data?.['snapshot.yaml']).data['snapshot.yaml'];
    const labels = { 'example.com/auth': 'on' };
    const dump = (secret) => ({
      apiVersion: 'v1',
      kind: 'List',
      items: [
        {
          kind: 'Secret',
          metadata: { name: 'db', annotations: { 'kubectl.kubernetes.io/last-applied-configuration': secret } },
          data: { a: secret },
        },
        { kind: 'SecretList', items: [{ metadata: { name: 'raw' }, data: { a: secret } }] },
        {
          kind: 'Pod',
          metadata: { name: 'web', labels },
          spec: {
            containers: [{ env: [{ name: 'DB', value: secret }], args: ['--password', secret], image: 'web:1' }],
          },
        },
      ],
    });

    it.each([
      ['JSON', JSON.stringify],
      ['YAML', toYaml],
    ])('mounts a dump in %s without its credentials', (_, write) => {
      expect(objects(write(dump('hunter2')))).toEqual(objects(write(dump('swordfish'))));
    });

    it('keeps the rest, and the format', () => {
      const [secret, , pod] = JSON.parse(mounted(JSON.stringify(dump('hunter2')))).items;
      expect(secret.data).toEqual({ a: '' });
      expect(pod).toMatchObject({ metadata: { name: 'web', labels }, spec: { containers: [{ image: 'web:1' }] } });
    });

    it('keeps the text of a file that has none', () => {
      const text = '# From Go AICR\nkind: Snapshot\nmeasurements: [{type: GPU, data: {driver: 580.10}}]\n';
      expect(mounted(text)).toBe(text);
    });
  });

  it('gives a changed recipe a new Job under the same run id', () => {
    const nameFor = (recipe) => renderRun({ recipe, catalog }, { image, runId: 'nightly' }).jobs[0].job.metadata.name;
    expect(nameFor({ ...recipe, constraints: [{ name: 'K8s.server.version', value: '>= 9' }] })).not.toBe(
      nameFor(recipe),
    );
  });

  it('grants nothing for a component that was not chosen', () => {
    const other = { name: 'other', readiness: { namespace: 'other' }, crds: ['widgets.example.com'] };
    const constraints = [{ name: 'Deployment.other.version', value: '>= 1' }];
    const wider = { componentRefs: [...recipe.componentRefs, other], constraints };
    const { jobs } = renderRun({ recipe: wider, catalog, components: ['shop'] }, { image });
    expect(JSON.stringify(jobs[0].access)).not.toMatch(/other|widgets/);
  });

  it('makes no namespace or RBAC where the caller has its own', () => {
    const run = renderRun({ recipe, catalog }, { image, namespace: 'checks', serviceAccountName: 'robot' });
    expect(runObjects(run).map(({ kind }) => kind)).toEqual(['ConfigMap', 'Job']);
  });

  it.each([
    [{ phase: 'conformance' }, {}, 'names no validator'],
    [{ snapshot: '{}' }, {}, 'nothing would read the snapshot'],
    [{ components: ['shpo'] }, {}, 'not an enabled component'],
    [{ recipe: { ...recipe, metadata: { version: 'x'.repeat(2 ** 20) } } }, {}, 'a ConfigMap holds at most 1024 KiB'],
    [{}, { imagePullSecrets: ['pull'] }, 'cannot be in a new namespace'],
  ])('refuses case %#', (config, options, message) => {
    expect(() => renderRun({ recipe, catalog, ...config }, { image, ...options })).toThrow(message);
  });
});

it.each([
  ['deployment', undefined, ['readiness']],
  ['deployment', ['operator-health', 'check-nvidia-smi', 'readiness', 'smi'], ['readiness', 'check-nvidia-smi', 'smi']],
  ['conformance', undefined, []],
  ['conformance', ['probe', 'probe'], ['probe']],
])('the %s checks %j select %j', (phase, checks, names) => {
  const selected = selectValidators({ ...recipe, validation: { [phase]: { checks } } }, catalog, phase);
  expect(selected.map(({ name }) => name)).toEqual(names);
});

it.each([
  ['ghcr.io/nvidia/aicr-validators/deployment:latest', ['readiness']],
  ['example.com/our-own-health:1', ['readiness', 'operator-health']],
])('operator-health with the image %s selects %j', (image, names) => {
  const asking = { ...recipe, validation: { deployment: { checks: ['operator-health'] } } };
  const selected = selectValidators(
    asking,
    catalogOf({ name: 'operator-health', phase: 'deployment', image }),
    'deployment',
  );
  expect(selected.map(({ name }) => name)).toEqual(names);
});

it('allows only the named workloads, each under its own kind', () => {
  const workloads = [
    { kind: 'DaemonSet', name: 'agent' },
    { kind: 'Deployment', name: 'web' },
  ];
  const named = { componentRefs: [{ name: 'shop', readiness: { namespace: 'shop', workloads } }] };
  const objects = renderAccess({ name: 'readiness' }, named, { name: 'robot', namespace: 'checks' });
  expect(objects.find(({ kind }) => kind === 'Role').rules).toEqual([
    { apiGroups: ['apps'], resources: ['daemonsets'], resourceNames: ['agent'], verbs: ['get'] },
    { apiGroups: ['apps'], resources: ['deployments'], resourceNames: ['web'], verbs: ['get'] },
    { apiGroups: [''], resources: ['events', 'pods'], verbs: ['list'] },
  ]);
});
