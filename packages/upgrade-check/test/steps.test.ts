import { execFileSync } from 'node:child_process';
import { fillPlaceholders, stepsFor } from '@aicr/schema';
import { expect, it } from 'vitest';
import { helmRevision } from '../../../tools/stack/releases.ts';
import { catalogOf, compare, compareCluster, readerOf, rowOf, transition as t } from './fixtures.ts';

const COMMAND = 'helm upgrade {{release}} {{chart}} --version {{version}} -n {{namespace}} {{helmContext}}';
const upgrade = { stepsByDeployer: [{ steps: [{ id: 'upgrade', description: COMMAND }] }] };
const catalog = catalogOf({
  widget: { transitions: [t('1.0.x', '>=1.1.0 <=1.1.4', 'manual', upgrade), t('1.1.x', '1.2.x', 'manual', upgrade)] },
});
const commandsOf = ({ steps }) => steps.map(({ description }) => description);

it("name the release that was found, the target's mirror and the context", async () => {
  const reader = readerOf([
    helmRevision({ name: 'certs', namespace: 'security', version: '1.0.0', chart: { name: 'widget' } }),
  ]);
  const to = {
    widget: {
      version: 'v1.1.2',
      releaseName: 'certs',
      namespace: 'security',
      source: 'oci://mirror.example.com/charts',
    },
  };
  const row = rowOf(await compareCluster(catalog, reader, to));
  expect([row.verdict, ...commandsOf(row)]).toEqual([
    'manual',
    'helm upgrade certs oci://mirror.example.com/charts/widget --version v1.1.2 -n security --kube-context test',
  ]);
});

it('name the version of each hop of a route, and no context offline', async () => {
  const { route } = rowOf(await compare(catalog, { widget: '1.0.0' }, { widget: 'v1.2.3' }));
  expect(route.flatMap(commandsOf)).toEqual(
    ['v1.1.4', 'v1.2.3'].map(
      (version) => `helm upgrade widget widget --repo https://charts.example.com --version ${version} -n widget`,
    ),
  );
});

it.each(["it's", 'a b', '$(echo x)', '`echo x`', '$&', '{{release}}', '~', '*'])(
  'keep the context %s one word of the shell',
  (context) => {
    const command = fillPlaceholders('printf "%s|" {{kubectlContext}} {{.metadata.name}}', { context });
    expect(execFileSync('sh', ['-c', command], { encoding: 'utf8' })).toBe(`--context|${context}|{{.metadata.name}}|`);
  },
);

it.each([
  [{ service: 'aks', values: {} }, ['Act.']],
  [{ service: 'eks', values: {} }, []],
  [{ service: 'aks', values: { toolkit: false } }, []],
  [{ service: 'any', values: {} }, ['Only if the service is aks or gke: Act.']],
  [{}, ['Only if the service is aks or gke and toolkit is not false: Act.']],
])('apply a condition to %j', (target, expected) => {
  const when = { services: ['aks', 'gke'], values: [{ value: 'toolkit', notIn: [false] }] };
  const steps = stepsFor({ stepsByDeployer: [{ steps: [{ id: 'act', description: 'Act.', when }] }] }, 'helm', target);
  expect(commandsOf({ steps })).toEqual(expected);
});

it('name the release of the component that is replaced', async () => {
  const description = 'helm uninstall {{formerRelease}} -n {{formerNamespace}}, after {{release}}';
  const replaces = {
    component: 'gadget',
    verdict: 'manual',
    summary: 'A swap.',
    stepsByDeployer: [{ steps: [{ id: 'a', description }] }],
  };
  const from = { gadget: { version: '1.0.0', releaseName: 'mine', namespace: 'edge' } };
  const report = await compare(catalogOf({ widget: { replaces } }), from, { widget: '1.0.0' });
  expect(commandsOf(rowOf(report))).toEqual(['helm uninstall mine -n edge, after widget']);
});
