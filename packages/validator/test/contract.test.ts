import { describe, expect, it } from 'vitest';
import { fleetStatus, validate } from '../src/index.ts';
import { aNamespace, aWorkload, check, IDLE, readerOf, recipeOf, troubles } from './fixtures.ts';

const labelled = (kind, name, changes) => aWorkload(kind, name, { metadata: { labels: { part: 'mine' } }, ...changes });
const broken = aWorkload('Deployment', 'neighbour', { status: { availableReplicas: 0 } });
const readiness = (rest) => ({ readiness: { namespace: 'app', ...rest } });
const judgedNames = ({ components: [{ findings }] }) =>
  findings
    .filter((finding) => finding.check === 'workload')
    .map(({ object }) => object.name)
    .sort();

describe('the workload set', () => {
  const objects = [labelled('Deployment', 'a'), labelled('DaemonSet', 'b'), aWorkload('StatefulSet', 'c'), broken];
  const named = [
    { kind: 'StatefulSet', name: 'c' },
    { kind: 'Deployment', name: 'a' },
  ];

  it.each([
    ['a namespace alone', {}, ['a', 'b', 'c', 'neighbour']],
    ['an empty list of workloads', { workloads: [] }, ['a', 'b', 'c', 'neighbour']],
    ['a label map', { selector: { part: 'mine' } }, ['a', 'b']],
    ['a selector as text', { selector: 'part = mine' }, ['a', 'b']],
    ['workloads alone', { workloads: named }, ['a', 'c']],
    ['both, each workload once', { selector: { part: 'mine' }, workloads: named }, ['a', 'b', 'c']],
    ['an empty selector and workloads', { selector: {}, workloads: named }, ['a', 'b', 'c', 'neighbour']],
  ])('given %s', async (_given, rest, names) => {
    const report = await check(readiness(rest), objects);
    expect(judgedNames(report)).toEqual(names);
    expect(report.status).toBe(names.includes('neighbour') ? 'not-ready' : 'ready');
  });

  it.each([[{ part: 'mine' }], [{}], [undefined]])(
    'requires each named workload beside the selector %j',
    async (selector) => {
      const report = await check(readiness({ selector, workloads: [{ kind: 'DaemonSet', name: 'a' }] }), [
        labelled('Deployment', 'a'),
      ]);
      expect(troubles(report)).toEqual(['failed workload a not-found']);
    },
  );

  it('fails when it is empty', async () => {
    expect(troubles(await check(readiness({ selector: { part: 'other' } }), objects))).toEqual([
      'failed workload no-workloads',
    ]);
  });

  it('looks only in the contract’s namespace', async () => {
    const elsewhere = aWorkload('Deployment', 'a', { metadata: { namespace: 'other' } });
    expect(troubles(await check(readiness({ workloads: [named[1]] }), [elsewhere]))).toEqual([
      'failed workload a not-found',
    ]);
  });
});

describe('optional workloads', () => {
  const optional = { kind: 'Deployment', name: 'neighbour', optional: true };
  const absent = 'skipped workload neighbour not-installed';

  it.each([[{ part: 'mine' }], [{}], [undefined]])(
    'are skipped if absent and judged if present, beside the selector %j',
    async (selector) => {
      const contract = readiness({ selector, workloads: [{ kind: 'Deployment', name: 'a' }, optional] });
      const healthy = labelled('Deployment', 'a');
      expect(troubles(await check(contract, [healthy]))).toEqual([absent]);
      expect((await check(contract, [healthy, broken])).status).toBe('not-ready');
      expect(troubles(await check(contract, []))).toContain('failed workload a not-found');
    },
  );

  it('do not excuse a selector that matches nothing', async () => {
    const report = await check(readiness({ selector: { part: 'mine' }, workloads: [optional] }), []);
    expect(troubles(report)).toEqual([absent, 'failed workload no-workloads']);
  });

  it('may be all that a contract names', async () => {
    expect(troubles(await check(readiness({ workloads: [optional] }), []))).toEqual([absent]);
  });
});

describe('idle DaemonSets', () => {
  const contract = readiness({ allowIdle: ['mps', 'monitor-*'] });
  const idle = (name) => aWorkload('DaemonSet', name, IDLE);

  it('are skipped by name or prefix, and fail otherwise', async () => {
    const report = await check(contract, [aWorkload('Deployment'), idle('monitor-3'), idle('mps'), idle('mps-other')]);
    expect(troubles(report)).toEqual([
      'skipped workload monitor-3 idle',
      'skipped workload mps idle',
      'failed workload mps-other no-matching-nodes',
    ]);
  });

  it('do not make a set non-empty', async () => {
    expect(troubles(await check(contract, [idle('mps')]))).toContain('failed workload no-workloads');
  });

  it('are judged once they want pods', async () => {
    const report = await check(contract, [aWorkload('DaemonSet', 'mps', { status: { numberReady: 1 } })]);
    expect(troubles(report)).toEqual(['failed workload mps pods-unready']);
  });

  it('still fail as expectedResources', async () => {
    const report = await check({ ...contract, expectedResources: [{ kind: 'DaemonSet', name: 'mps' }] }, [
      aWorkload('Deployment'),
      idle('mps'),
    ]);
    expect(troubles(report)).toContain('failed workload mps no-matching-nodes');
  });
});

describe('namespaces, CRDs and expected resources', () => {
  const aCrd = (name, status) => ({
    kind: 'CustomResourceDefinition',
    metadata: { name },
    status: { conditions: [{ type: 'Established', status }] },
  });

  it.each([
    [[], 'not-found'],
    [[aNamespace('app', 'Terminating')], 'not-active'],
  ])('needs an Active namespace', async (namespaces, reason) => {
    const report = await validate(recipeOf(readiness()), readerOf([...namespaces, aWorkload('Deployment')]));
    expect(troubles(report)).toEqual([`failed namespace app ${reason}`]);
  });

  it('needs each CRD to exist and be Established', async () => {
    const report = await check({ crds: ['a.x.io', 'b.x.io', 'c.x.io'] }, [
      aCrd('a.x.io', 'True'),
      aCrd('b.x.io', 'False'),
    ]);
    expect(troubles(report)).toEqual(['failed crd b.x.io not-established', 'failed crd c.x.io not-found']);
  });

  it('runs expectedResources with no other contract', async () => {
    const expectedResources = ['Deployment', 'Service', 'Secret'].map((kind) => ({
      kind,
      name: 'main',
      namespace: 'app',
    }));
    expect(troubles(await check({ expectedResources }, [aWorkload('Deployment')]))).toEqual([
      'failed workload main not-found',
      'error contract main unsupported-kind',
    ]);
  });
});

describe('a pass must be earned', () => {
  it.each(['forbidden', 'timeout', 'unreachable', 'not-captured'])('a read that is %s is an error', async (reason) => {
    const report = await check(readiness(), [aWorkload('Deployment')], { failing: { StatefulSet: reason } });
    expect(report.status).toBe('unknown');
    expect(troubles(report)).toEqual([`error workload ${reason}`]);
  });

  it('an unreadable set is not called empty', async () => {
    expect(troubles(await check(readiness(), [], { failing: { Deployment: 'forbidden' } }))).toEqual([
      'error workload forbidden',
    ]);
  });

  it('a definite failure beats an error', async () => {
    const report = await check(readiness(), [broken], { failing: { DaemonSet: 'forbidden' } });
    expect(report).toMatchObject({ status: 'not-ready', summary: { failed: 1, errors: 1 } });
  });

  it('a run with only skips is unknown', async () => {
    const report = await check({ namespace: undefined, customChecks: ['clusterPolicyReady'] }, [], {
      unserved: ['ClusterPolicy'],
    });
    expect(report).toMatchObject({ status: 'unknown', summary: { passed: 0, skipped: 1 } });
  });

  it('a component whose checks were all skipped is not ready, although its namespace exists', async () => {
    const skipped = { name: 'policy', namespace: 'app', customChecks: ['clusterPolicyReady'] };
    const constraints = [{ name: 'K8s.server.version', value: '>= 1.30' }];
    const reader = readerOf([aNamespace('app'), aWorkload('Deployment')], { unserved: ['ClusterPolicy'] });
    expect(await validate({ componentRefs: [skipped, { name: 'app', ...readiness() }] }, reader)).toMatchObject({
      status: 'ready',
      components: [{ status: 'skipped' }, { status: 'ready' }],
      summary: { components: 2, ready: 1, skippedComponents: 1 },
    });
    expect((await validate({ componentRefs: [skipped], constraints }, reader)).status).toBe('unknown');
  });

  it.each([
    [[], 'unknown'],
    [['ready', 'ready'], 'ready'],
    [['ready', 'unknown'], 'unknown'],
    [['unknown', 'not-ready'], 'not-ready'],
  ])('a fleet of %j is %s', (statuses, expected) => {
    expect(fleetStatus(statuses.map((status) => ({ status })))).toBe(expected);
  });

  it('a component with no contract points to hydrateRecipe', async () => {
    const report = await check({ crds: [], customChecks: [] }, []);
    expect(report.status).toBe('unknown');
    expect(report.components[0].findings.at(-1)).toMatchObject({
      check: 'contract',
      status: 'error',
      message: expect.stringContaining('hydrateRecipe'),
    });
  });

  it.each([false, 'false'])('a recipe whose only component has enabled: %j is bad input', async (enabled) => {
    await expect(check({ ...readiness(), overrides: { enabled } }, [])).rejects.toThrow(/no component is enabled/);
  });
});

describe('the scope of a run', () => {
  const reader = () => readerOf([aNamespace('app'), aWorkload('Deployment', 'main', { metadata: { generation: 3 } })]);
  const withChecks = (checks) => recipeOf(readiness(), { validation: { deployment: { checks } } });

  it('can leave rollouts out, and says so', async () => {
    expect(troubles(await validate(recipeOf(readiness()), reader()))).toEqual([
      'failed rollout main generation-not-observed',
    ]);
    expect(troubles(await validate(recipeOf(readiness()), reader(), { skipRollout: true }))).toEqual([
      'skipped rollout turned-off',
    ]);
  });

  it('skips checks that need a pod, by name', async () => {
    const report = await validate(withChecks(['operator-health', 'check-nvidia-smi', 'mine']), reader(), {
      podChecks: ['mine'],
    });
    expect(report.findings.map(({ status, object }) => [status, object.name])).toEqual([
      ['skipped', 'check-nvidia-smi'],
      ['skipped', 'mine'],
    ]);
  });

  it('refuses misspelt checks, naming each', async () => {
    await expect(validate(withChecks(['operator-helth', 'nonsense']), reader())).rejects.toThrow(
      /did you mean operator-health.*\n.*"nonsense"/,
    );
  });

  it('can be some of the components', async () => {
    const recipe = {
      componentRefs: [
        { name: 'app', ...readiness() },
        { name: 'other', crds: ['a.x.io'] },
      ],
      constraints: [{ name: 'OS.release.ID', value: 'ubuntu' }],
    };
    const cluster = reader();
    const report = await validate(recipe, cluster, { components: ['app'], skipRollout: true });
    expect(report).toMatchObject({ status: 'ready', components: [{ name: 'app' }] });
    expect([...cluster.kindsRead].sort()).toEqual(['DaemonSet', 'Deployment', 'Namespace', 'StatefulSet']);
    await expect(validate(recipe, cluster, { components: ['othr'] })).rejects.toThrow(/did you mean other/);
  });
});

describe('a workload in a dump that a person wrote', () => {
  it.each([
    ['nothing after spec', { spec: null, status: { observedGeneration: 2, availableReplicas: 1 } }, []],
    ['conditions that are no list', { status: { conditions: {} } }, ['failed workload main pods-unready']],
  ])('is judged rightly with %s', async (_what, parts, expected) => {
    const report = await check({ readiness: { namespace: 'app' } }, [{ ...aWorkload('Deployment'), ...parts }]);
    expect(troubles(report)).toEqual(expected);
  });
});
