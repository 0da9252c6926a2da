import { join } from 'node:path';
import { connect } from '@aicr/cluster';
import { followReadiness } from '@aicr/monitor';
import { ruleCrd } from '@aicr/node-readiness';
import { loadCatalog, resolveRecipe } from '@aicr/resolver';
import { mapConcurrent, mergeValues } from '@aicr/schema';
import { reportOf } from '@aicr/validator/job';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { startByteFaults } from '../../../tools/fault-proxy/bytes.ts';
import { FAULTS, faultProxies, faultsFor } from '../../../tools/fault-proxy/index.ts';
import { crd, gpuNode, standInStack } from '../../../tools/stack/index.ts';
import { helmRevision } from '../../../tools/stack/releases.ts';
import { startCluster, type TestCluster } from '../../../tools/test-cluster/index.ts';
import { serveCharts } from '../../bundler/test/helpers.ts';
import { COMMANDS as DECLARED } from '../src/commands/index.ts';
import { runDiff } from '../src/run/diff.ts';
import { runJobRun } from '../src/run/job-run.ts';
import { runPlan } from '../src/run/node-gate-plan.ts';
import { runStatus } from '../src/run/node-gate-status.ts';
import { runNodes } from '../src/run/nodes.ts';
import { readinessExitCode } from '../src/run/readiness.ts';
import { runRecipe } from '../src/run/recipe.ts';
import { runSnapshot } from '../src/run/snapshot.ts';
import { runUpgradeCheck } from '../src/run/upgrade-check.ts';
import { runUpgradePlan } from '../src/run/upgrade-plan.ts';
import { runValidate } from '../src/run/validate.ts';
import { aicr, folderWith, REPOSITORY } from './helpers.ts';

// Runs go side by side in this process, so what each prints is gathered by its own context.
const printed = await vi.hoisted(async () => new (await import('node:async_hooks')).AsyncLocalStorage());
vi.mock('../src/print/notice.ts', () => ({ notice: (line) => printed.getStore()?.notices.push(line) }));
vi.mock('../src/print/write.ts', async (original) => ({
  ...(await original()),
  writeResult: async (text) => Object.assign(printed.getStore(), { result: text }),
}));
// The commands of a Job take their cluster from the environment, which all runs share.
vi.mock('../src/run/clusters.ts', async (original) => {
  const clusters = await original();
  const withConnection = (flags, use) =>
    clusters.withConnection({ kubeconfig: printed.getStore().kubeconfig, ...flags }, use);
  return { ...clusters, withConnection };
});
process.setMaxListeners(0);

const CRITERIA = { service: 'eks', accelerator: 'h100', os: 'ubuntu', intent: 'inference', platform: 'dynamo' };
const resolved = resolveRecipe(loadCatalog({}), CRITERIA);

// An upgrade that passes, and needs each kind of read to do so: one component moves under Helm, with preconditions and
// objects at risk; one stays under Argo CD; and one is added.
const moved = resolved.componentRefs.find(({ name }) => name === 'cert-manager');
const kept = resolved.componentRefs.find(({ name }) => name === 'gpu-operator');
const added = { name: 'extra', namespace: 'extra', version: '1.0.0', readiness: { namespace: 'extra' } };
const transition = {
  from: '1.0.0',
  to: moved.version,
  verdict: 'safe',
  summary: 'Nothing changes.',
  verifiedBy: 'This test.',
  requires: [
    { group: 'nvidia.com', kind: 'ClusterPolicy', field: 'status.state', in: ['ready'] },
    { group: 'retired.example.com', kind: 'Widget', absent: true },
    { crd: 'issuers.cert-manager.io', notStored: 'v1alpha1' },
  ],
  affectedResources: [{ group: 'argoproj.io', kinds: ['Application'] }],
};
const folder = folderWith({
  'recipe.yaml': resolved,
  'target.yaml': { componentRefs: [moved, kept, added].map((ref) => ({ ...ref, dependencyRefs: undefined })) },
  'earlier.yaml': { componentRefs: [{ ...moved, version: '1.0.0' }, kept] },
  'data/upgrades/cert-manager.yaml': {
    apiVersion: 'aicr.run/v1beta1',
    kind: 'ComponentUpgrades',
    component: moved.name,
    transitions: [transition],
  },
});
const [recipe, target, installed, data] = ['recipe.yaml', 'target.yaml', 'installed.yaml', 'data'].map((name) =>
  join(folder, name),
);

/** The recipe that moves only that component, to a chart on loopback with a new object. */
let renderable: string;

const rule = join(REPOSITORY, 'examples/node-gate/gpu-ready.yaml');

const revision = { name: moved.name, namespace: moved.namespace, version: '1.0.0' };

const settings = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'settings', namespace: moved.namespace },
  data: { a: 'b' },
};

const RELEASES = [
  settings,
  helmRevision({ name: 'unrelated', namespace: 'default', version: '1.0.0' }),
  helmRevision({ ...revision, status: 'superseded' }),
  helmRevision({ ...revision, revision: 2, manifest: JSON.stringify(settings) }),
  crd('applications.argoproj.io', { kind: 'Application', version: 'v1alpha1', scope: 'Namespaced' }),
  {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: 'elsewhere', namespace: 'default' },
    spec: { destination: { server: 'https://other.example.com' } },
  },
  {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: kept.name, namespace: 'default' },
    spec: { destination: { name: 'in-cluster', namespace: kept.namespace } },
    status: {
      sync: { status: 'Synced' },
      history: [
        {
          id: 1,
          source: {
            chart: kept.name,
            targetRevision: kept.version,
            helm: { valuesObject: mergeValues(kept.values, kept.overrides ?? {}) },
          },
        },
      ],
    },
  },
];

/** The monitor's reports, until `isDone`. */
async function monitored(kubeconfig, subject, isDone = (_report) => true) {
  const connection = await connect({ kubeconfig });
  try {
    for await (const { report } of followReadiness(connection, subject, new AbortController().signal)) {
      if (isDone(report)) return report;
    }
  } finally {
    connection.close();
  }
}

// The commands run in this process, because a sweep is hundreds of runs. Between them, the two that are `thorough` make
// every shape of request.
const COMMANDS = [
  {
    name: 'validate',
    thorough: true,
    args: ['-r', recipe],
    run: (flags) => runValidate({ recipe, phase: 'deployment', ...flags }, '0'),
  },
  {
    name: 'upgrade-check',
    thorough: true,
    args: ['--from=cluster', '--to', target, '--data', data],
    run: (flags) => runUpgradeCheck({ from: 'cluster', to: target, data, ...flags }),
  },
  {
    name: 'upgrade-check --render',
    run: (flags) => runUpgradeCheck({ from: 'cluster', to: renderable, data, render: true, ...flags }),
  },
  {
    name: 'upgrade-check --scan-cluster',
    run: (flags) =>
      runUpgradeCheck({ from: join(folder, 'earlier.yaml'), to: target, data, 'scan-cluster': true, ...flags }),
  },
  { name: 'upgrade-check with no target', run: (flags) => runUpgradeCheck({ from: 'cluster', data, ...flags }) },
  {
    name: 'job run',
    async run({ timeout }) {
      const code = await runJobRun({ timeout, component: [kept.name] });
      const output = printed.getStore();
      output.result = JSON.stringify(reportOf({ exitCode: code, log: output.result }));
      return code;
    },
  },
  { name: 'nodes', args: [], run: (flags) => runNodes(flags, '0') },
  {
    name: 'monitor',
    async run({ kubeconfig }, { times }) {
      // A passing fault can break a watch, and the monitor rightly says unknown until that has resumed.
      const isDone = ({ status }) => !times || status === 'ready';
      const report = await monitored(kubeconfig, { recipe: resolved, components: [kept.name] }, isDone);
      printed.getStore().result = JSON.stringify(report);
      return readinessExitCode([report], true);
    },
  },
  {
    name: 'snapshot',
    args: ['-r', target],
    run: (flags) => runSnapshot({ recipe: target, inventory: true, rules: [rule], ...flags }),
  },
  {
    name: 'upgrade-plan',
    args: ['--from=cluster', '--to', target, '--data', data, '-o', join(folder, 'plan'), '--force'],
    run: (flags) => runUpgradePlan({ from: 'cluster', to: target, data, ...flags, output: join(folderWith(), 'plan') }),
  },
  {
    name: 'upgrade-plan with no target',
    run: (flags) => runUpgradePlan({ from: 'cluster', data, ...flags, output: join(folderWith(), 'plan') }),
  },
  {
    name: 'diff',
    args: ['--from=cluster', '--to', installed],
    run: (flags) => runDiff({ from: 'cluster', to: installed, ...flags }),
  },
  { name: 'recipe', args: ['--from=cluster'], run: (flags) => runRecipe({ from: 'cluster', ...flags }, '0') },
  { name: 'node-gate plan', args: ['-f', rule], run: (flags) => runPlan({ file: [rule], ...flags }) },
  { name: 'node-gate status', args: [], run: (flags) => runStatus(flags) },
];

const STALL_DEADLINE_MS = 2500;

let cluster: TestCluster;
let charts;
let startProxy: Awaited<ReturnType<typeof faultProxies>>;

beforeAll(async () => {
  cluster = await startCluster({ controllers: true });
  await Promise.all(['gpu-1', 'gpu-2'].map((name) => cluster.addNode(gpuNode(name))));
  await cluster.apply([...standInStack(resolved), ...RELEASES, ruleCrd()]);
  const { code, stdout } = await aicr(['validate', '-r', recipe, '-k', cluster.kubeconfig, '--wait', '--timeout=2m']);
  expect(code, stdout).toBe(0);
  await cluster.kubectl(['apply', '-f', rule]);
  await aicr(['recipe', '--from=cluster', '--with-values', '-k', cluster.kubeconfig, '-o', installed]);
  startProxy = await faultProxies(cluster);
  charts = await serveCharts({
    'Chart.yaml': { apiVersion: 'v2', name: moved.chart, version: moved.version },
    'templates/settings.yaml': settings,
    'templates/more.yaml': { ...settings, metadata: { name: 'more' } },
  });
  const { name, namespace, chart, version } = moved;
  const componentRefs = [{ name, namespace, chart, version }, kept].map((ref) => ({ ...ref, source: charts.url }));
  renderable = join(folderWith({ 'recipe.yaml': { componentRefs } }), 'recipe.yaml');
  vi.stubEnv('AICR_RECIPE_PATH', recipe);
  for (const [variable, value] of Object.entries(cluster.env))
    if (/^(PATH|HELM_.*)$/.test(variable)) vi.stubEnv(variable, value);
});
afterAll(async () => {
  vi.unstubAllEnvs();
  charts?.stop();
  await cluster?.stop();
});

it('sweeps every command that reads a cluster', () => {
  // These write too. Their faults are in in-cluster.cluster.test.ts, nvidia-smi.cluster.test.ts and the node gate's tests.
  const elsewhere = ['job nvidia-smi', 'node-gate run'];
  const reading = Object.entries(DECLARED).filter(([id, { flags }]) => flags?.kubeconfig || /^job:(?!render)/.test(id));
  expect([...COMMANDS.map(({ name }) => name), ...elsewhere]).toEqual(
    expect.arrayContaining(reading.map(([id]) => id.replace(':', ' '))),
  );
});

/** Breaks connections below TLS. */
async function startRelay(plan) {
  const relay = await startByteFaults(cluster.port, plan);
  return { ...relay, kubeconfig: cluster.kubeconfigVia(relay.port) };
}

async function runThrough(command, plan = {}, stallDeadlineMs = STALL_DEADLINE_MS) {
  const proxy = await (plan.afterReads ? startRelay : startProxy)(plan);
  const timeout = plan.fault?.startsWith('stall') ? stallDeadlineMs : 60_000;
  const flags = { kubeconfig: proxy.kubeconfig, format: 'json', timeout, 'fail-on-error': true };
  const { requests, injected } = proxy;
  const output = { result: '', notices: [], kubeconfig: proxy.kubeconfig };
  try {
    const code = await printed.run(output, () => command.run(flags, plan));
    return {
      code,
      requests,
      injected,
      said: code === 0 ? output.result : [...output.notices, output.result].join('\n'),
    };
  } catch (error) {
    if (error.name !== 'ClusterError') throw error;
    return { code: 3, requests, injected, said: error.message };
  } finally {
    proxy.close();
  }
}

/** A result without what differs between two good runs: the time, scratch files' names, and whether a list or a GET fetched an object. */
const essence = (said) =>
  JSON.stringify(JSON.parse(said.replace(/case-\w+|kubeconfig-[-\w]+/g, '')), (key, value) => {
    if (key === 'objects') return value.map(({ metadata }) => metadata?.name);
    return ['capturedAt', 'evaluatedAt', 'checkedAt'].includes(key) ? undefined : value;
  });

const WHOLE_HELM_LIST = /^GET \/api\/v1\/secrets\?labelSelector=owner=helm,status!=superseded&limit/;

/** The requests that a command can do without, and why. */
function isDispensable({ at, fault }, requests, askedInstead, command) {
  // The index of discovery, and a prefetched page, only spare other requests.
  if (at === 'GET /apis (index)' || /\?limit=(1[5-9]\d|2[0-4]\d)$/.test(at)) return true;
  // So do the releases that are asked for by name, and the cache's list of them, provided that the whole list is read.
  if (/superseded(,name in|&resourceVersion)/.test(at))
    return [...requests].some((request) => WHOLE_HELM_LIST.test(request));
  // This cluster does not serve Flux's kinds, as discovery then shows.
  if (fault === '403' && at.includes('/helm.toolkit.fluxcd.io/')) return true;
  // A render passes over an API that is down. If the chart needs it, it cannot check: see render.cluster.test.ts.
  if (command.name.endsWith('--render') && fault === '503' && /^GET \/apis\/[^/?]+\/[^/?]+$/.test(at)) return true;
  // A 404 of unknown origin gives way to the index of groups, and a refused list to narrower reads.
  if (askedInstead.length > 0 && ['403', "a proxy's 404"].includes(fault)) return true;
  // The monitor's sign of life, and a group's versions, go out beside the reads in case those fail.
  return (command.name === 'monitor' && at === 'GET /version') || /^GET \/apis\/[^/?]+$/.test(at);
}

/** Requests that differ only in a namespace, an API group or an object's name take the same path through the code. */
const shapeOf = (request) =>
  request
    .replace(/\/(namespaces|customresourcedefinitions|secrets)\/[^/?]+/g, '/$1/*')
    .replace(
      /^GET \/apis\/(?!apps\/|apiextensions)[^/?]+(\/[^/?]+)?(\/[^/?]+)?/,
      (_, ...parts) => parts.slice(0, 2).filter(Boolean).length,
    );

/** Each request gets one of its plans, in turn. The first of each shape also gets a 403, or all of them if `thorough`. */
function spread(requests, plansFor, { thorough }) {
  const seen = new Set();
  return requests.flatMap((request, index) => {
    const isFirst = !seen.has(shapeOf(request));
    seen.add(shapeOf(request));
    return plansFor(request).filter(
      ({ fault }, turn, { length }) => turn === index % length || (isFirst && (thorough || fault === '403')),
    );
  });
}

describe.each(COMMANDS)('$name', { timeout: 600_000 }, (command) => {
  /** Runs each plan that `plansFor` makes of a good run's requests, and returns those whose outcome `judge` objects to. */
  async function sweep(plansFor, judge, base = {}) {
    const good = await runThrough(command, base);
    expect(good.code, good.said).toBe(0);
    const plans = spread([...good.requests].filter((at) => !at.includes('watch=')).sort(), plansFor, command);
    expect(plans).not.toEqual([]);
    const objections = await mapConcurrent(plans, 12, async (plan) => {
      let run = await runThrough(command, { ...base, ...plan });
      // On a slow machine the short deadline of a stall can pass before the request is made, which proves nothing.
      if (run.injected() === 0) run = await runThrough(command, { ...base, ...plan }, 4 * STALL_DEADLINE_MS);
      const objection = run.injected() === 0 ? 'the request was never made' : judge(plan, run, good);
      return objection ? [`${plan.fault} at ${plan.at}: ${objection}`] : [];
    });
    return objections.flat();
  }

  function judgeLasting(plan, { code, said, requests }, good) {
    if (code === 3)
      return FAULTS[plan.fault].cause.test(said) ? undefined : `the cause is not named: ${said.slice(0, 300)}`;
    if (code !== 0) return `exit ${code}`;
    // The scan for objects at risk is advice, so it may be denied, provided that the report says so.
    if (plan.fault === '403' && /403/.test(JSON.parse(said).atRisk?.reason)) return undefined;
    // So may Flux's HelmReleases, since the labels in each release then show whether Flux manages it.
    if (plan.fault === '403' && /HelmReleases is forbidden/.test(said)) return undefined;
    const askedInstead = [...requests].filter((request) => !good.requests.has(request));
    if (!isDispensable(plan, requests, askedInstead, command)) return 'passed without it';
    return essence(said) === essence(good.said) ? undefined : 'passed with another result';
  }

  const everyFault = (at) => faultsFor(at).map((fault) => ({ at, fault }));

  it('never passes without a request that it needs, and names the cause', async () => {
    expect(await sweep(everyFault, judgeLasting)).toEqual([]);
  });

  it('never passes on part of a list', async () => {
    const laterPages = (at) =>
      at.includes('continue') ? ['expired continue token', '500', 'cut body'].map((fault) => ({ at, fault })) : [];
    expect(await sweep(laterPages, judgeLasting, { pageSize: 1 })).toEqual([]);
  });

  it('gives the same result after a passing fault', async () => {
    const once = (at) => ['429', '503', 'reset', 'cut body'].map((fault) => ({ at, fault, times: 1 }));
    const judge = (_plan, { code, said }, good) =>
      (code !== 0 || essence(said) !== essence(good.said)) && `exit ${code}`;
    expect(await sweep(once, judge)).toEqual([]);
  });

  it('gives the same result after one connection breaks, wherever it does', async () => {
    const good = await runThrough(command);
    const plans = ['reset', 'close'].flatMap((fault) =>
      [1, 2, 3, 4].map((afterReads) => ({ fault, afterReads, times: 1 })),
    );
    const runs = await mapConcurrent(plans, 4, (plan) => runThrough(command, plan));
    expect(runs.filter(({ injected }) => injected() > 0).length).toBeGreaterThan(3);
    for (const { code, said } of runs) expect([code, code ? said : essence(said)]).toEqual([0, essence(good.said)]);
  });
});

describe.each(COMMANDS.filter(({ args }) => args))('$name as a process', (command) => {
  async function runWith({ kubeconfig, close }, ...flags) {
    onTestFinished(close);
    const { code, stdout, stderr } = await aicr([
      ...command.name.split(' '),
      ...command.args,
      '-k',
      kubeconfig,
      ...flags,
    ]);
    expect(stderr).not.toMatch(/^\s+at |fault in aicr/m);
    return { code, said: stdout + stderr };
  }

  it('passes or names the cause when every connection breaks, and exits 3 after a stall', async () => {
    const at = [...(await runThrough(command)).requests].sort().find((request) => /\/(secrets|nodes)\?/.test(request));
    const proxy = await startProxy({ at, fault: command.thorough ? 'stalled body' : 'stall' });
    const plans = [
      { fault: 'reset', afterReads: 2 },
      { fault: 'reset', afterReads: 3 },
      { fault: 'garble', afterReads: 3 },
    ];
    const [stalled, broken] = await Promise.all([
      runWith(proxy, '--timeout=3s'),
      mapConcurrent(plans, 1, async (plan) => runWith(await startRelay(plan))),
    ]);
    expect([stalled.code, proxy.injected() > 0]).toEqual([3, true]);
    expect(stalled.said).toMatch(/deadline\s+passed/);
    for (const { code, said } of broken) {
      expect([0, 3], said).toContain(code);
      expect(said).toMatch(code === 0 ? /\w/ : /connection\s+failed|is\s+unreachable/);
    }
  });
});

it.each(['401', '500', "a proxy's 200", 'reset'])('the monitor says unknown when a watch gets a %s', async (fault) => {
  const at = 'GET /api/v1/nodes?watch=true&allowWatchBookmarks=true&resourceVersion&timeoutSeconds';
  const proxy = await startProxy({ at, fault });
  onTestFinished(proxy.close);
  const { findings } = await monitored(proxy.kubeconfig, {}, ({ status }) => status === 'unknown');
  expect(findings[0].message).toMatch(fault === "a proxy's 200" ? /not a stream of events/ : FAULTS[fault].cause);
});
