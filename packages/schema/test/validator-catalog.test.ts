import { expect, it } from 'vitest';
import { loadDocument, VALIDATOR_CATALOG } from '../src/index.ts';

const load = (entries, apiVersion = 'aicr.run/v1') =>
  loadDocument(VALIDATOR_CATALOG, {
    name: 'catalog.yaml',
    text: `apiVersion: ${apiVersion}\nkind: ValidatorCatalog\nvalidators:\n${entries.map((entry) => `  - {${entry}}\n`).join('')}`,
  });
const probe = (more) => `name: probe, phase: conformance, image: example.com/probe:1, ${more}`;

it("reads Go AICR's version, and keeps unquoted numbers as text", () => {
  const entry = probe('args: [--min, 1.10], env: [{name: GPUS, value: 8}], resources: {cpu: 2, nvidia.com/gpu: 1}');
  expect(load([entry], 'aicr.nvidia.com/v1').validators).toMatchObject([
    { args: ['--min', '1.10'], env: [{ name: 'GPUS', value: '8' }], resources: { cpu: '2', 'nvidia.com/gpu': '1' } },
  ]);
});

const rule = (more) => probe(`rules: [{apiGroups: [""], resources: [pods], verbs: [get], ${more}}]`);

it.each([
  [['name: probe, phase: conformance'], /catalog.yaml:4:\d+: validators\[0\]: the required field "image" is missing/],
  [[probe(''), probe('')], '"probe" is listed twice'],
  [['name: probe, phase: perfomance, image: a'], 'did you mean performance?'],
  [[probe('timeout: 0s')], 'expected a duration above zero'],
  [[probe('timeuot: 5m')], 'did you mean timeout?'],
  [[probe('resources: {memory: 1GB}')], 'expected a quantity'],
  [[probe('env: [{name: AICR_RECIPE_PATH, value: /x}]')], 'AICR_RECIPE_PATH is set by aicr'],
  [[rule('namespace: one')], 'unknown field'],
  [[rule('namespaces: []')], 'at least 1 entry'],
  [[rule('resourceNames: []')], 'at least 1 entry'],
  [['name: readiness, phase: deployment, args: [x]'], 'takes no args'],
  [['name: readiness, phase: conformance'], 'of the deployment phase'],
])('refuses %j', (entries, message) => {
  expect(() => load(entries)).toThrow(message);
});
