import { formatDiagnostic } from '@aicr/schema';
import { expect, it } from 'vitest';
import { lintCatalog } from '../src/index.ts';
import { anEntry, catalogFolder } from './fixtures.ts';

function lint(content) {
  const data = catalogFolder({ components: [anEntry('a'), anEntry('b')], ...content });
  return lintCatalog({ data, standalone: true }).problems.map((problem) =>
    formatDiagnostic(problem).replaceAll(`${data}/`, ''),
  );
}
const entry = (rest) => ({ components: [anEntry('a', rest)] });
const readiness = (rest) => entry({ readiness: { namespace: 'a', ...rest } });
const inBase = (...componentRefs) => ({ overlays: { base: { componentRefs } } });
const deployment = { kind: 'Deployment', name: 'x' };

it.each([
  ['readiness', entry({})],
  ['customChecks alone', entry({ readiness: undefined, customChecks: ['clusterPolicyReady'] })],
  ['crds alone', entry({ readiness: undefined, crds: ['widgets.example.com'] })],
  ['named workloads in kube-system', readiness({ namespace: 'kube-system', workloads: [deployment] })],
  [
    'a base overlay of constraints only',
    { overlays: { base: {}, x: { criteria: { service: 'x' }, componentRefs: [{ name: 'a' }] } } },
  ],
  [
    'a namespace shared by components that never meet',
    {
      overlays: {
        x: { criteria: { service: 'x' }, componentRefs: [{ name: 'a' }] },
        y: { criteria: { service: 'y' }, componentRefs: [{ name: 'b', namespace: 'a' }] },
      },
    },
  ],
])('accepts %s', (_what, content) => {
  expect(lint(content)).toEqual([]);
});

it.each([
  ['no coverage', entry({ readiness: undefined }), /^registry.yaml:4:5: components\[0\]: a has no readiness coverage/],
  ['only empty lists', entry({ readiness: undefined, crds: [], customChecks: [] }), /no readiness coverage/],
  ['an unknown custom check', entry({ customChecks: ['mine'] }), /found "mine", expected one of clusterPolicyReady/],
  ['a wrong-case kind', readiness({ workloads: [{ kind: 'daemonset', name: 'x' }] }), /did you mean DaemonSet/],
  [
    'a namespace on a workload',
    readiness({ workloads: [{ ...deployment, namespace: 'b' }] }),
    /looked up in readiness.namespace/,
  ],
  ['an instance label', readiness({ selector: { 'app.kubernetes.io/instance': 'a' } }), /release-scoped/],
  ['a chart label, as text', readiness({ selector: 'k=v,helm.sh/chart=a-1' }), /helm.sh\/chart is release-scoped/],
  ['all of kube-system', readiness({ namespace: 'kube-system' }), /namespace-wide contract in kube-system/],
  [
    'all of kube-system by an empty selector',
    readiness({ namespace: 'kube-system', selector: {}, workloads: [deployment] }),
    /kube-system/,
  ],
  ['a placeholder CRD', entry({ crds: ['todo.example.com'] }), /placeholder/],
  ['prose for a CRD', entry({ crds: ['chart-owned CRD names'] }), /expected a CRD name/],
  ['a CRD twice', entry({ crds: ['a.x.io', 'a.x.io'] }), /crds\[1\]: "a.x.io" is listed twice/],
  ['a workload twice', readiness({ workloads: [deployment, deployment] }), /"Deployment\/x" is listed twice/],
  ['a component twice', { components: [anEntry('a'), anEntry('a')] }, /"a" is listed twice/],
  [
    'an overlay name twice',
    {
      overlays: { x: {} },
      files: { 'overlays/y.yaml': '{apiVersion: aicr.run/v1, kind: RecipeMetadata, metadata: {name: x}, spec: {}}' },
    },
    /also the name of overlays\/x.yaml/,
  ],
  [
    'a missing values file',
    inBase({ name: 'a', valuesFile: 'none.yaml' }),
    /^overlays\/base.yaml:8:19: .*none.yaml is not in the catalog/,
  ],
  ['a missing manifest', inBase({ name: 'a', manifestFiles: ['none.yaml'] }), /manifestFiles\[0\]: none.yaml/],
  [
    'a values file that is not YAML',
    { ...inBase({ name: 'a', valuesFile: 'v.yaml' }), files: { 'v.yaml': 'a: [' } },
    /^v.yaml:.*invalid YAML/,
  ],
  ['a missing base', { overlays: { x: { base: 'none' } } }, /no overlay named "none"/],
  ['a cycle of bases', { overlays: { x: { base: 'y' }, y: { base: 'x' } } }, /cycle: x -> y -> x/],
  ['a missing mixin', { overlays: { x: { mixins: ['none'] } } }, /no mixin named "none"/],
  ['a missing dependency', inBase({ name: 'a', dependencyRefs: ['b'] }), /a depends on b, which is not in the recipe/],
  [
    'a cycle of dependencies',
    inBase({ name: 'a', dependencyRefs: ['b'] }, { name: 'b', dependencyRefs: ['a'] }),
    /cannot be ordered: a, b/,
  ],
  ['an unregistered component', inBase({ name: 'c' }), /"c" is not in the registry/],
  [
    'an overlay that empties the contract',
    { ...entry({ readiness: undefined, crds: ['a.x.io'] }), ...inBase({ name: 'a', crds: [] }) },
    /^overlays.*no readiness coverage/,
  ],
  [
    'an overlay with a release label',
    inBase({ name: 'a', readiness: { namespace: 'a', selector: 'release=a' } }),
    /^overlays.*release-scoped/,
  ],
  [
    'an overlay that moves a whole-namespace contract to kube-system',
    inBase({ name: 'a', namespace: 'kube-system' }),
    /namespace-wide contract in kube-system/,
  ],
  [
    'a tuning check with nothing to check',
    { ...entry({ customChecks: ['skyhookReady'] }), ...inBase({ name: 'a' }) },
    /declare no Skyhook/,
  ],
  [
    'a whole-namespace contract that meets a neighbour only when two overlays match',
    {
      overlays: {
        x: { criteria: { service: 'x' }, componentRefs: [{ name: 'a' }] },
        y: { criteria: { os: 'y' }, componentRefs: [{ name: 'b', readiness: { namespace: 'a', selector: 'k=v' } }] },
      },
    },
    /a checks all of namespace a, which it shares with b/,
  ],
])('rejects %s', (_what, content, message) => {
  expect(lint(content)).toEqual([expect.stringMatching(message)]);
});

it('reports a malformed entry and an uncovered one together', () => {
  expect(lint({ components: [anEntry('a', { crds: ['x'] }), anEntry('b', { readiness: undefined })] })).toEqual([
    expect.stringMatching(/CRD name/),
    expect.stringMatching(/b has no readiness coverage/),
  ]);
});

it('reports a name given twice along with a misshapen entry', () => {
  const data = catalogFolder({ components: [anEntry('a'), anEntry('b', { crds: ['x'] }), anEntry('a')] });
  expect(lintCatalog({ data, standalone: true }).problems.map(({ field }) => field)).toEqual([
    'components[1].crds[0]',
    'components[2]',
  ]);
});

it('reports a values file that only an older pin reads', () => {
  const older = entry({ olderValues: [{ versions: '<1.0.0', file: 'components/a/old.yaml' }] });
  const pinned = inBase({ name: 'a', version: '0.9.0' });
  expect(lint({ ...older, ...pinned, files: { 'components/a/old.yaml': 'a: 1' } })).toEqual([]);
  expect(lint({ ...older, ...pinned, files: { 'components/a/old.yaml': '[' } })).toEqual([
    expect.stringMatching(/old\.yaml.*invalid YAML/),
  ]);
});

it.each([{ enabled: false }, { install: false }])('does not count a neighbour with the overrides %j', (off) => {
  const components = [anEntry('a'), anEntry('b', { readiness: { namespace: 'a', workloads: [deployment] } })];
  const beside = (overrides) => lint({ components, ...inBase({ name: 'a' }, { name: 'b', overrides }) });
  expect(beside({ replicas: 2 })).toEqual([expect.stringContaining('which it shares with b')]);
  expect(beside({ replicas: 2, ...off })).toEqual([]);
});
